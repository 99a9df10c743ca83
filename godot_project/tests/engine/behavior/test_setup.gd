extends "yard.gd"


func warnings(node: Node) -> String:
	return "\n".join(node.get_setup_warnings())


func test_without_navigation_there_is_one_message_and_guards_still_turn() -> void:
	add_floor()
	var pair := [add_sentry(0, 0), add_sentry(0, 2)]
	expect_message("no navigation mesh")
	await settle()
	make_noise(5, 0)
	await seconds(4.0)
	check(degrees_off(pair[0], 5, 0) <= 1.0 and degrees_off(pair[1], 5, 0) <= 1.0)
	check_near(where(pair[0]), Vector2.ZERO, 0.01)
	check(await enters(pair[0], &"patrol", 3.0))


func test_without_a_meter_there_is_one_message_and_the_guard_still_looks() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	sentry.meter.free()
	expect_message("has no SuspicionMeter")
	await seconds(0.5)
	make_noise(5, 0)
	await seconds(0.8)
	check(degrees_off(sentry, 5, 0) <= 1.0)


func test_bad_arguments_get_one_message_and_change_nothing() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	send(sentry, 0, -3)
	expect_message("must be finite")
	expect_message('no state "dance"')
	expect_message("walk_speed is NaN")
	for _time in 3:
		sentry.behavior.set_destination(spot(NAN, 0))
		sentry.behavior.investigate(spot(INF, 0))
		sentry.behavior.set_speed(-1)
		sentry.behavior.turn_toward(spot(1, 1), NAN)
		sentry.behavior.change_state(&"dance")
		sentry.behavior.walk_speed = NAN
	check(await arrives(sentry, 1.5))


func test_a_behaviour_outside_a_guard_says_so_and_takes_any_call() -> void:
	var behavior: Node = make("StealthBehavior")
	behavior.change_state(&"idle")
	behavior.set_destination(spot(1, 1))
	check(not behavior.is_at_destination() and not behavior.turn_toward(spot(1, 1), 90))
	expect_message("directly under a StealthGuard")
	add_child(behavior)
	await ticks(3)
	check_eq(behavior.state, &"idle")
	check(warnings(behavior).contains("Its parent is not a StealthGuard"))


func test_configuration_warnings_name_what_is_missing() -> void:
	var sentry := add_sentry(0, 0)
	check(warnings(sentry.behavior).contains("no navigation mesh"))
	await lay_out()
	check_eq(warnings(sentry.behavior), "")
	sentry.behavior.route = add_route([])
	check(warnings(sentry.behavior).contains("The route is empty"))
	sentry.behavior.route = add_route([Vector2.ONE])
	check_eq(warnings(sentry.behavior), "")
	sentry.behavior.route.reparent(sentry.body)
	check(warnings(sentry.behavior).contains("moves with the guard"))
	sentry.behavior.route.top_level = true
	check_eq(warnings(sentry.behavior), "")
	sentry.meter.free()
	check(warnings(sentry.behavior).contains("no SuspicionMeter"))

	var second: Node = make("StealthBehavior")
	sentry.guard.add_child(second)
	check(warnings(second).contains("another behavior"))
	var state := StealthState.new()
	add_child(state)
	check(warnings(state).contains("not a StealthBehavior") and warnings(state).contains("no script"))
	var waypoint: Node = place(make("StealthWaypoint"), Vector3.ZERO, place(make("Path"), Vector3.ZERO))
	check(warnings(waypoint).contains("this waypoint is ignored"))
	sentry.body.free()
