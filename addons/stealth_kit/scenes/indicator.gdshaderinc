// The overhead badge: a ring that fills with suspicion, around a question mark or an exclamation mark.

uniform float fill : hint_range(0.0, 1.0) = 0.6;
uniform bool exclaims = false;
uniform vec4 tint : source_color = vec4(1.0, 0.82, 0.25, 1.0);
uniform vec4 backdrop : source_color = vec4(0.04, 0.05, 0.09, 0.85);

float distance_to_stroke(vec2 point, float top, float bottom) {
	return distance(point, vec2(0.0, clamp(point.y, bottom, top)));
}

// Three quarters of a circle, open at the lower left, on a short stem.
float distance_to_hook(vec2 point) {
	const float RADIUS = 0.2;
	vec2 offset = point - vec2(0.0, 0.2);
	float arc = offset.x < 0.0 && offset.y < 0.0 ? distance(offset, vec2(-RADIUS, 0.0)) : abs(length(offset) - RADIUS);
	return min(arc, distance_to_stroke(point, 0.0, -0.1));
}

float coverage(float signed_distance, float pixel) {
	return 1.0 - smoothstep(-pixel, pixel, signed_distance);
}

vec4 badge(vec2 uv) {
	vec2 point = vec2(uv.x, 1.0 - uv.y) * 2.0 - 1.0;
	float pixel = fwidth(point.x) * 0.7;
	float stem = exclaims ? distance_to_stroke(point, 0.4, -0.08) : distance_to_hook(point);
	float glyph = coverage(min(stem, distance(point, vec2(0.0, -0.4)) - 0.02) - 0.085, pixel);
	float ring = coverage(abs(length(point) - 0.78) - 0.1, pixel);
	float turn = fract(atan(point.x, point.y) / TAU);
	float ink = max(glyph, ring * (turn <= fill ? 1.0 : 0.12));
	vec4 color = mix(backdrop, tint, ink);
	return vec4(color.rgb, color.a * coverage(length(point) - 0.96, pixel));
}
