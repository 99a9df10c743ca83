extends "res://tests/support/stage.gd"
## What only 3D has.


func variants():
	return ["3d"]


func test_a_vertical_angle_flattens_the_view():
	var guard = add_guard({"view_angle": 160, "vertical_angle": 20})
	var wide = add_point_target(Vector3(6, 0, -2))
	var high = add_point_target(Vector3(0, 2, -6))
	var raised = add_point_target(Vector3(0, 6 * tan(deg_to_rad(5)), -6))
	await settle()
	check_eq(guard.get_visible_targets(), [wide, raised])
	check_eq(guard.explain(high).reason, "outside_cone")
	check_near(guard.explain(raised).angle_factor, 0.75, 0.001)


func test_a_model_looks_along_plus_z():
	var guard = add_guard({"use_model_front": true})
	var player = add_character(Vector3(0, 0, 6))
	await settle()
	check(guard.can_see(player))


func test_a_target_with_no_shape_is_seen_at_its_origin_on_the_floor():
	add_floor()
	var guard = add_guard()
	var ghost = place(Node3D.new(), Vector3(0, 0, -12))
	mark(ghost)
	await settle()
	check_eq(guard.get_exposure(ghost), 1.0)


func test_a_target_with_no_shape_is_seen_where_its_mark_is():
	var guard = add_guard()
	add_wall(Vector3(0, 0.5, -5), Vector3(6, 1, 0.2))
	var ghost = place(Node3D.new(), Vector3(0, 0, -6))
	mark(ghost, {"position": EYE})
	await settle()
	check(guard.can_see(ghost))


func test_an_eye_on_the_floor_warns_once():
	expect_message("the eye is on the floor")
	add_floor()
	add_character(Vector3(0, 0, -6))
	var guard = add_guard({}, Vector3.ZERO, add_character(Vector3.ZERO, 1))
	add_guard({}, Vector3(3, 0, 0))
	await seconds(0.5)
	check("floor height" in guard.get_setup_warnings()[0])


func test_a_target_on_another_floor_is_not_caught():
	var guard = add_guard({"view_angle": 360}, EYE, add_character(Vector3.ZERO, 1))
	var caught = record(add_meter(guard, {"suspicion": 100}).target_caught)
	var player = add_character(Vector3(0, 2.5, -1))
	await settle()
	check_eq(caught, [])
	player.position.y = 0.5
	await ticks(1)
	check_eq(caught, [[player]])
