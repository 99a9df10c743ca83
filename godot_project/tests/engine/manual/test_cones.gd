extends "sample_case.gd"


func test_a_cone_under_a_guard_needs_no_settings() -> void:
	add_ground()
	add_wall(Vector3(0, 2, -4), Vector3(2, 4, 0.4))
	var guard: Node = add_guard({"view_distance": 10.0})
	var cone: Node = place(make("FovMesh"), Vector3.ZERO, guard)
	var entered := record(cone.target_entered)
	var player := add_intruder(4, -6)
	await settle()
	var outline := PackedVector2Array(Array(cone.get_outline()).map(on_plan))
	check(Geometry2D.is_point_in_polygon(Vector2(5, -8), outline), "in the open")
	check(not Geometry2D.is_point_in_polygon(Vector2(6, -9), outline), "beyond the guard's range")
	check(not Geometry2D.is_point_in_polygon(Vector2(0, -6), outline), "behind the wall")
	check(cone.mesh.get_surface_count() > 0, "it is drawn")
	check_eq(entered, [[player]], "entered")


func test_the_sensor_is_lit_while_somebody_is_in_view() -> void:
	var cone: Node = sample("cones.md", "extends FovMesh3D").new()
	cone.add_child(SpotLight3D.new(), true)
	place(cone, EYE)
	var first: Node = add_character(Vector3(0, 0, -9))
	var second: Node = add_character(Vector3(4, 0, -5))
	await settle()
	check(not cone.light.visible, "one is too far, and one too wide")
	move(first, 0, -7)
	move(second, 2, -5)
	await settle()
	check(cone.light.visible, "both in view")
	move(first, 0, 5)
	await settle()
	check(cone.light.visible, "one in view")
	second.free()
	await settle()
	check(not cone.light.visible, "nobody in view")


func test_a_guard_trips_a_lone_cone_only_with_a_stealth_target() -> void:
	var cone: Node = place(make("FovMesh"), EYE)
	var entered := record(cone.target_entered)
	var enemy: Node = add_character(Vector3(0, 0, -5), cone.target_mask)
	add_guard({}, EYE, enemy)
	await seconds(1.0)
	check_eq(entered, [], "on target_mask alone")
	mark(enemy)
	await settle()
	check_eq(entered, [[enemy]], "with a StealthTarget")


func test_a_body_that_carries_only_a_lone_cone_trips_another() -> void:
	var cone: Node = place(make("FovMesh"), EYE)
	var entered := record(cone.target_entered)
	var carrier: Node = add_character(Vector3(0, 0, -5), cone.target_mask)
	var entered_its_own := record(place(make("FovMesh"), EYE, carrier).target_entered)
	await seconds(1.0)
	check_eq(entered, [[carrier]], "the other cone")
	check_eq(entered_its_own, [], "its own cone")
