extends "res://tests/rendered/cone_picture.gd"


func variants() -> Array:
	return ["2d"]


func test_modulate_fades_and_tints_it_without_stripes() -> void:
	var cone: Node = add_cone()
	var full := await picture()
	cone.modulate = Color(1, 1, 0, 0.5)
	var faded := await picture()
	for step in 8:
		var z := -4.0 - step / PIXELS_PER_METRE
		check_near(pixel(faded, 0, z).g, pixel(full, 0, z).g / 2, 0.01)
		check_eq(pixel(faded, 0, z).b, 0.0)
