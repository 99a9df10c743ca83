uniform vec4 idle_color : source_color = vec4(0.25, 0.9, 0.62, 1.0);
uniform vec4 suspicious_color : source_color = vec4(1.0, 0.76, 0.16, 1.0);
uniform vec4 detected_color : source_color = vec4(1.0, 0.2, 0.16, 1.0);
// The meter's value, from 0 to 1.
uniform float suspicion = 0.0;
// The place between the three colours at no suspicion.
uniform float alarm = 0.0;

vec4 color_at(float level) {
	vec4 rising = mix(idle_color, suspicious_color, smoothstep(0.0, 0.5, level));
	return mix(rising, detected_color, smoothstep(0.5, 1.0, level));
}

// Lays the fill, which grows from the eye with suspicion, over a zone's own strength.
// `along` is the share of the way to the zone's end, and `pixel` is a pixel's size in the same measure.
vec4 with_fill(float strength, float along, float pixel) {
	float behind_front = suspicion * (1.0 + 2.0 * pixel) - along;
	float filled = smoothstep(0.0, 1.5 * pixel, behind_front);
	float front = (1.0 - smoothstep(0.0, 0.12, behind_front)) * (1.0 - smoothstep(0.9, 1.0, suspicion));
	vec4 unfilled = color_at(mix(alarm, 1.0, suspicion * suspicion));
	vec4 color = mix(unfilled, color_at(0.5 + 0.5 * max(suspicion, alarm * alarm)), filled);
	return vec4(color.rgb, color.a * (strength + filled * (0.14 + 0.16 * front)));
}
