extends "res://tests/rendered/cone_picture.gd"


func variants() -> Array:
	return ["3d"]


func test_no_part_of_a_ramp_or_of_stairs_hides_it() -> void:
	add_ground(Vector3(-2, 0, -5), Vector3(3, 0.2, 10)).rotation.x = 0.2
	for step in 6:
		add_ground(Vector3(2, 0.09 * (step + 1), -8 - 0.15 * step), Vector3(3, 0.18 * (step + 1), 6 - 0.3 * step))
	add_cone()
	await ticks(4)
	var image := await picture()
	for x: float in [-2.0, 2.0]:
		check_eq(range(32, 76).filter(func(z): return not is_lit(image, x, -z / 8.0)), [], "dark places at x = %s" % x)


func test_a_volume_lights_where_it_points() -> void:
	var cone: Node = add_cone({"shape": FovMesh3D.SHAPE_CONE, "view_angle": 40}, Vector3(0, 6, 0))
	cone.rotation_degrees.x = -45
	var image := await picture()
	check_eq([is_lit(image, 0, -6), is_lit(image, 6, -6), is_lit(image, 0, -14)], [true, false, false])
