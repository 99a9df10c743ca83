varying flat float band;

void vertex() {
	// COLOR arrives multiplied by the node's modulation, so the band is told by the lowest bit of U.
	band = (floatBitsToUint(UV.x) & 1u) == 1u ? 0.5 : 1.0;
}

void fragment() {
	COLOR = fan_color(UV, band) * vec4(COLOR.rgb, COLOR.a / band);
}
