shader_type spatial;
render_mode unshaded, depth_test_disabled, cull_disabled, fog_disabled;

#include "indicator.gdshaderinc"

void vertex() {
	// Faces the camera, and keeps the node's scale.
	VERTEX *= length(MODEL_MATRIX[0].xyz);
	MODELVIEW_MATRIX = VIEW_MATRIX * mat4(INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
}

void fragment() {
	vec4 color = badge(UV);
	ALBEDO = color.rgb;
	ALPHA = color.a;
}
