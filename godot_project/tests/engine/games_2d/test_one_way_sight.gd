extends "platform_case.gd"

const ROWS := ["", "", "  b", "-------------------------###", "", "", "", "  a", "############################"]


func variants() -> Array:
	return ["2d", "2d mirrored"]


func test_sight_and_cones_pass_one_way_tiles_and_shapes_only_with_the_setting() -> void:
	await build(ROWS)
	var mixed: Node = add_wall(Vector3.ZERO, Vector3(0.2, 1, 2))
	mixed.position = feet(2, 5)
	mixed.get_child(0).one_way_collision = true
	var solid := box_shape(Vector3(0.2, 1, 1))
	solid.position = Vector2(-48, 0)
	mixed.add_child(solid)
	var guard: Node = add_guard({"view_angle": 360.0})
	guard.position = feet(2, 6)
	var cone: Node = place(make("FovMesh"), Vector3.ZERO, guard)
	var places := [feet(2, 1), feet(12, 1), feet(-7, 3), feet(29, 2.5)]
	for passes: bool in [false, true, false]:
		StealthServer.see_through_one_way = passes
		await settle()
		await seconds(1.0)
		var expected := [passes, passes, false, false]
		check_eq(places.map(guard.can_see_point), expected)
		check_eq(places.map(Geometry2D.is_point_in_polygon.bind(cone.get_outline())), expected, "the cone")


func test_guards_still_stand_on_what_they_see_through() -> void:
	StealthServer.see_through_one_way = true
	check_eq(await trips(ROWS, {"jump_height": 80.0, "max_drop": 80.0}), [true, true])
