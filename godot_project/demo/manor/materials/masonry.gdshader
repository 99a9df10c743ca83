shader_type spatial;
// Bricks, flagstones or planks, laid out in world space so that boxes of any size need no UVs.

uniform vec3 color : source_color = vec3(0.5);
uniform vec2 block_size = vec2(1.0, 0.4);
uniform float joint_darkness : hint_range(0.0, 1.0) = 0.35;
uniform float variation : hint_range(0.0, 1.0) = 0.18;

varying vec3 world_position;
varying vec3 world_normal;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	world_normal = abs(mat3(MODEL_MATRIX) * NORMAL);
}

void fragment() {
	vec2 side = world_normal.x > world_normal.z ? world_position.zy : world_position.xy;
	vec2 grid = (world_normal.y > 0.7 ? world_position.xz : side) / block_size;
	grid.x += 0.5 * floor(grid.y);
	vec2 to_joint = (0.5 - abs(fract(grid) - 0.5)) * block_size;
	float joint = 1.0 - smoothstep(0.0, 0.045, min(to_joint.x, to_joint.y));
	float shade = fract(sin(dot(floor(grid), vec2(17.31, 59.73))) * 911.37) - 0.5;
	ALBEDO = color * (1.0 + variation * shade) * (1.0 - joint_darkness * joint);
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
