void fragment() {
	float pixel = max(fwidth(UV.y), 0.004);
	float lit = smoothstep(0.5, 1.0, COLOR.a);
	float from_edge = (1.0 - UV.x) / max(fwidth(UV.x), 1e-5);
	float ring = lit * (1.0 - smoothstep(1.5, 3.5, from_edge));
	vec4 color = with_fill(mix(0.62, 0.26, sqrt(UV.y)) + 0.4 * ring, UV.y, pixel);
	ALBEDO = color.rgb;
	// The far end is seen through the sides, so all but its edge is faint.
	ALPHA *= opacity(min(color.a, 1.0) * COLOR.a * mix(1.0, 0.3, lit - ring));
}
