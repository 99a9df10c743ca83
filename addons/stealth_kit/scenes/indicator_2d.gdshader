shader_type canvas_item;
render_mode unshaded, skip_vertex_transform;

#include "indicator.gdshaderinc"

// Pixels from the node to the badge's centre, up the screen.
uniform float lift = 28.0;

void vertex() {
	// Stays upright and above the guard, however the guard turns or flips.
	VERTEX = MODEL_MATRIX[3].xy + VERTEX * length(MODEL_MATRIX[0].xy) - vec2(0.0, lift);
}

void fragment() {
	// A QuadMesh is made for 3D, where y points up.
	COLOR = badge(vec2(UV.x, 1.0 - UV.y));
}
