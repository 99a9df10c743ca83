void fragment() {
	vec4 color = fan_color(UV, COLOR.a);
	ALBEDO = color.rgb;
	ALPHA *= opacity(color.a);
}
