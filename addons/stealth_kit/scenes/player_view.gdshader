shader_type canvas_item;
render_mode unshaded;

// The group's own picture: red where the player sees, and green where it has seen.
uniform sampler2D mask : hint_screen_texture, repeat_disable, filter_nearest;
// Clear until the game runs, so that the editor shows the level.
uniform vec4 unseen : source_color = vec4(0.0);
uniform vec4 explored : source_color = vec4(0.0);

void fragment() {
	vec2 seen = textureLod(mask, SCREEN_UV, 0.0).rg;
	COLOR = mix(unseen, explored, seen.g);
	COLOR.a *= 1.0 - seen.r;
}
