shader_type spatial;
render_mode cull_disabled, specular_disabled;
// A blade of tall grass that sways in the wind. Its mesh is 1 m tall and centred on its origin.

uniform vec3 root_color : source_color = vec3(0.1, 0.27, 0.17);
uniform vec3 tip_color : source_color = vec3(0.5, 0.8, 0.4);

varying float height;

void vertex() {
	height = VERTEX.y + 0.5;
	VERTEX.y = height;
	VERTEX.z += 0.1 * height * height * sin(TIME * 1.6 + MODEL_MATRIX[3].x + MODEL_MATRIX[3].z);
}

void fragment() {
	ALBEDO = mix(root_color, tip_color, height);
	// Lit like the ground, so that no blade is black for facing away.
	NORMAL = VIEW_MATRIX[1].xyz;
}
