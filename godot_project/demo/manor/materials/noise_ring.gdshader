shader_type spatial;
render_mode unshaded, depth_draw_never;

uniform vec4 color : source_color = vec4(0.6, 0.9, 1.0, 0.8);
uniform float progress : hint_range(0.0, 1.0) = 0.0;

varying float radius;

void vertex() {
	radius = length(MODEL_MATRIX[0].xyz);
}

void fragment() {
	float front = 1.0 - pow(1.0 - progress, 2.0);
	float metres_behind = (front - length(UV * 2.0 - 1.0)) * radius;
	float band = smoothstep(0.0, 0.04, metres_behind) * exp(-6.0 * max(metres_behind, 0.0));
	ALBEDO = color.rgb;
	ALPHA = color.a * band * (1.0 - progress * progress);
}
