extends "res://tests/support/stage.gd"

const AHEAD := Vector3(0, 0, -6)


func variants():
	return ["3d", "2d"]


func test_a_setting_out_of_range_is_clamped_with_one_message_that_names_it():
	expect_message("Sentry: view_distance is -3, but must be from 0 to 1000000. Using 0.")
	expect_message("Sentry: view_angle is NaN, but must be from 0 to 360. Using 90.")
	expect_message("Sentry: detection_rate is inf")
	var guard = make("StealthGuard", {"view_distance": -3})
	guard.name = "Sentry"
	place(guard, EYE)
	for i in 3:
		guard.view_angle = NAN
		guard.detection_rate = INF
	check_eq([guard.view_distance, guard.view_angle, guard.detection_rate], [0.0, 90.0, 1e6])


func test_a_guard_with_no_scale_warns_once_and_others_go_on():
	expect_message("is not finite or has a scale of zero")
	var broken = add_guard()
	var sound = add_guard()
	var lost = record(broken.target_lost)
	var player = add_character(AHEAD)
	await settle()
	var transform = broken.transform
	broken.transform = transform.scaled_local(at(Vector3.ZERO))
	await ticks(5)
	check_eq([lost.size(), sound.can_see(player)], [1, true])
	broken.transform = transform
	await ticks(2)
	check(broken.can_see(player), "mended")


func test_a_target_at_nan_warns_once_and_others_are_seen():
	expect_message("its global transform is not finite")
	var guard = add_guard()
	var player = add_character(AHEAD)
	var ghost = place(make("Marker"), Vector3(NAN, 0, 0))
	mark(ghost)
	await ticks(5)
	check_eq(guard.get_visible_targets(), [player])


func test_absurd_arguments_give_messages():
	expect_message("report got position")
	expect_message("the noise's position is")
	expect_message("the noise's radius is -1")
	expect_message("emit_at: source is null")
	expect_message("it is not in the tree")
	add_character(Vector3(0, 0, 45))
	var guard = add_guard()
	var meter = add_meter(guard)
	await settle()
	var emitter = make("NoiseEmitter")
	guard.report(at(Vector3.INF), 50)
	emitter.emit_at(self, at(Vector3.INF), 5, 1, "")
	emitter.emit_at(self, at(EYE), -1, 1, "")
	emitter.emit_at(null, at(EYE))
	emitter.emit_noise()
	emitter.free()
	await ticks(2)
	check_eq([meter.suspicion, guard.can_see(null), guard.can_see_point(at(Vector3.INF))], [0.0, false, false])


func test_too_many_zones_and_sight_points_are_refused_with_a_message():
	expect_message("extra_zones has 17 zones")
	expect_message("it has 33 sight points")
	var guard = add_guard()
	guard.extra_zones = range(17).map(func(_i): return StealthVisionZone.new())
	var player = add_character(AHEAD)
	mark(player, {}, range(33).map(func(_i): return EYE))
	await settle()
	check_eq(StealthServer.get_stats().rays, 32)


func test_a_guard_that_never_entered_the_tree_answers_queries():
	var guard = make("StealthGuard")
	var player = add_character(AHEAD)
	guard.reset()
	guard.report(at(EYE), 10)
	check_eq([guard.can_see(player), guard.explain(player).reason, guard.get_focus_target()], [false, "disabled", null])
	guard.free()


func test_a_freed_node_in_a_typed_variable_counts_as_null():
	expect_message("emit_at: source is null or freed")
	expect_message("was given 5 where it needs a node")
	var guard: StealthGuard = StealthGuard.new()
	var ghost: Node3D = Node3D.new()
	add_child(guard)
	ghost.free()
	check(not guard.can_see(ghost) and not guard.can_see(5))
	check_eq([guard.get_last_known_position(ghost), guard.explain(ghost).reason], [Vector3.INF, "not_a_target"])
	guard.report(Vector3.ZERO, 10, ghost)
	NoiseEmitter.emit_at(ghost, Vector3.ZERO)
	check_eq(guard.get_focus_target(), null)
	var behavior: StealthBehavior = StealthBehavior.new()
	behavior.route = self
	guard.eye = guard
	guard.body = guard
	behavior.set_route(ghost)
	guard.set_eye(ghost)
	guard.set_body(ghost)
	check_eq([guard.eye, guard.body, behavior.route], [null, null, null])
	behavior.free()


func test_an_eye_of_the_wrong_class_is_refused_with_a_message():
	expect_message("eye must be a Node%s, but" % variant.to_upper())
	var guard = add_guard()
	var head = place(make("Marker"), EYE)
	guard.eye = head
	guard.set_eye(add_meter(guard))
	check_eq(guard.eye, head)
