void fragment() {
	COLOR = fan_color(UV, COLOR.a);
}
