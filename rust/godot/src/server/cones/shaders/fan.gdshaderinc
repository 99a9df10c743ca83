// Each is a piece of a zone: from and to in radians to the right, its share of the reach, and its strength.
uniform vec4 zones[20];
uniform int zone_count = 0;
// The reach in metres.
uniform float reach = 15.0;

vec4 fan_color(vec2 uv, float band) {
	vec2 offset = 2.0 * uv - 1.0;
	float radius = length(offset);
	float angle = atan(offset.x, -offset.y + 1e-7);
	float pixel = max(0.5 * length(fwidth(offset)), 1e-5);
	float line_width = max(0.035 / reach, pixel);

	float strength = 0.0;
	float outline = 0.0;
	float along = 1.0;
	float longest = 1e-5;
	for (int i = 0; i < zone_count; i++) {
		vec4 zone = zones[i];
		float from_side = zone.y - zone.x > 6.28 ? 2.0 : min(angle - zone.x, zone.y - angle);
		float depth = min(zone.z - radius, from_side > 1.5 ? 1.0 : radius * sin(max(from_side, -1.5)));
		float inside = smoothstep(-1.5 * pixel, 0.0, depth);
		float share = min(radius / zone.z, 1.0);
		float own = inside * zone.w * mix(0.4, 0.14, sqrt(share));
		strength = max(strength, own) + 0.35 * min(strength, own);
		float line = inside * (1.0 - smoothstep(line_width, line_width + 1.5 * pixel, depth));
		float glow = inside * exp(-max(depth, 0.0) * reach * 4.0);
		outline = max(outline, zone.w * (0.42 * line + 0.08 * glow));
		if (inside > 0.0 && zone.z > longest) {
			longest = zone.z;
			along = share;
		}
	}

	vec4 color = with_fill(max(strength, 0.04) + outline, along, pixel / longest);
	if (band < 0.75) {
		float stripe = abs(fract(radius * reach * 2.5) - 0.5) * 2.0;
		float blur = min(pixel * reach * 5.0, 0.5);
		color.a *= mix(0.12 + 2.0 * outline, 1.1, smoothstep(0.55 - blur, 0.55 + blur, stripe));
	}
	return vec4(color.rgb, min(color.a, 1.0));
}
