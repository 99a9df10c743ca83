extends "yard.gd"

const TRIANGLE := [Vector2(0, -2), Vector2(3, -2), Vector2(3, 1)]


func test_a_route_loops_or_ping_pongs() -> void:
	await lay_out()
	var route := add_route(TRIANGLE)
	for mode: int in [StealthBehavior.ROUTE_LOOP, StealthBehavior.ROUTE_PING_PONG]:
		var sentry := add_sentry(0, 0, {"route": route, "route_mode": mode})
		await until(func() -> bool: return sentry.waypoints.size() == 5, 10.0)
		check_eq(sentry.waypoints, [0, 1, 2, 1, 0] if mode else [0, 1, 2, 0, 1])
		sentry.body.free()


func test_a_path_is_a_route_wherever_it_stands() -> void:
	await lay_out()
	var curve: Resource = make("Curve")
	for point: Vector2 in TRIANGLE:
		curve.add_point(spot(point.x, point.y))
	var sentry := add_sentry(0, 0, {"route": place(make("Path", {"curve": curve}), Vector3(2, 0, 0))})
	check(await comes_to(sentry, 5, 1, 5.0))
	await seconds(0.2)
	check_eq(sentry.waypoints, [0, 1, 2])


func test_a_waypoint_adds_a_wait_and_a_look() -> void:
	await lay_out()
	var route := add_route([])
	var waypoint: Node = place(make("StealthWaypoint"), Vector3(0, 0, -2), route)
	waypoint.wait_time = 1.5
	face(waypoint, 90)
	route.add_child(Timer.new())
	place(make("Marker"), Vector3(0, 0, -6), route)
	var sentry := add_sentry(0, 0, {"route": route})
	await arrives(sentry, 2.0)
	await seconds(0.2)
	var stood := where(sentry)
	await seconds(1.2)
	check_near(where(sentry), stood, 0.01)
	check_near(facing(sentry.guard), Vector2.LEFT, 0.02)
	await until(func() -> bool: return sentry.waypoints.size() == 2, 3.0)
	check_eq(sentry.waypoints, [0, 2], "a child that is nowhere is skipped")


func test_waypoints_may_move_and_the_route_may_be_replaced_or_freed() -> void:
	await lay_out()
	var route := add_route([Vector2(0, -8), Vector2(0, 0)])
	var sentry := add_sentry(0, 0, {"route": route})
	await seconds(0.5)
	route.get_child(0).position = spot(4, -1)
	check(await comes_to(sentry, 4, -1, 2.5))
	await seconds(0.3)
	sentry.behavior.route = add_route([Vector2(4, 3), Vector2(9, 3)])
	check(await comes_to(sentry, 4, 3, 2.5))
	await seconds(0.5)
	sentry.behavior.route.free()
	await seconds(0.2)
	var stood := where(sentry)
	await seconds(1.0)
	check_eq(sentry.behavior.route, null)
	check_near(where(sentry), stood, 0.1)


func test_without_a_route_it_scans_or_wanders() -> void:
	await lay_out()
	var scanner := add_sentry(-8, 0, {"post_mode": StealthBehavior.POST_SCAN, "random_seed": 3})
	var wanderer := add_sentry(5, 0, {"post_mode": StealthBehavior.POST_WANDER, "wander_distance": 4 * metre})
	var widest := 0.0
	var furthest := 0.0
	for _second in 20:
		await seconds(1.0)
		widest = maxf(widest, degrees_off(scanner, -8, -5))
		furthest = maxf(furthest, where(wanderer).distance_to(Vector2(5, 0)))
	check(widest > 20 and widest <= 90.1, "scanned %s degrees" % widest)
	check_near(where(scanner), Vector2(-8, 0), 0.01)
	check(furthest > 1 and furthest <= 4, "wandered %s m" % furthest)


func test_a_guard_that_is_disabled_paused_or_not_the_authority_stands_still() -> void:
	await lay_out()
	var sentry := add_sentry(0, 12, {"route": add_route([Vector2(0, -12)]), "acceleration": 0.0})
	await seconds(0.3)
	for switch: Array in [
		[sentry.guard, "enabled", false, true],
		[get_tree(), "paused", true, false],
		[sentry.behavior, "process_mode", PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT],
		[sentry.body, "process_mode", PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT],
		[sentry.guard, "process_mode", PROCESS_MODE_DISABLED, PROCESS_MODE_ALWAYS],
		[sentry.body, "process_mode", PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT],
	]:
		switch[0].set(switch[1], switch[2])
		var stood := where(sentry)
		await seconds(0.3)
		check_eq(where(sentry), stood, switch[1])
		check_eq(sentry.behavior.get_desired_velocity().length(), 0.0, switch[1])
		check(not sentry.body.can_process() or on_plan(sentry.body.velocity) == Vector2.ZERO, "the body's velocity")
		switch[0].set(switch[1], switch[3])
		await seconds(0.3)
		check_near(where(sentry).distance_to(stood), 0.6, 0.08, "after " + switch[1])
	if not needs("SceneMultiplayer"):
		return
	sentry.body.set_multiplayer_authority(2)
	var last := where(sentry)
	await seconds(1.0)
	check_eq(where(sentry), last, "as a puppet")


func test_time_scale_and_speed_count_at_once() -> void:
	await lay_out()
	var sentry := add_sentry(0, 12, {"route": add_route([Vector2(0, -12)]), "acceleration": 0.0})
	await seconds(0.3)
	Engine.time_scale = 0.5
	sentry.behavior.walk_speed = 3 * metre
	await ticks(2)
	var from := where(sentry)
	await ticks(60)
	check_near(where(sentry).distance_to(from), 1.5, 0.02)


func test_state_and_progress_survive_reparenting() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"route": add_route(TRIANGLE)})
	await until(func() -> bool: return sentry.waypoints.size() == 2, 4.0)
	sentry.behavior.investigate(spot(6, -2))
	await seconds(0.5)
	sentry.body.reparent(place(make("Node"), Vector3(3, 0, 3)))
	await until(func() -> bool: return sentry.waypoints.size() == 3, 12.0)
	check_eq(sentry.states, ["alert", "return", "patrol"])
	check_eq(sentry.waypoints, [0, 1, 2])
