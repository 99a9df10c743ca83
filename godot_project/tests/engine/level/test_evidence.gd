extends "house.gd"


func variants() -> Array:
	return ["3d physics", "2d physics"]


func test_the_finder_walks_up_and_reached_fires_once() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 6))
	var body := add_evidence(1, -3)
	var reached := record(body.reached)
	check(await until(func(): return not reached.is_empty(), 8.0))
	check(where(sentry).distance_to(Vector2(1, -3)) < 1.3, "it stands at it")
	await seconds(40.0)
	check_eq([reached, sentry.guard.is_wary()], [[[sentry.guard]], false])


func test_a_finder_that_is_drawn_away_comes_back() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 6))
	var lamp := add_evidence(0, -6, {"suspicion": 30.0})
	var reached := record(lamp.reached)
	await seconds(1.0)
	make_noise(5, 9, 0.3)
	await seconds(1.0)
	var text := StealthServer.save_state(level)
	sentry.guard.reset()
	check_eq(StealthServer.load_state(level, text), OK)
	await seconds(4.0)
	check_eq(reached, [])
	check(await until(func(): return not reached.is_empty(), 30.0), "states: %s" % [sentry.states])


func test_a_body_leaves_its_finder_wary() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 6))
	add_evidence(1, -3, {"is_body": true})
	await enters(sentry, &"search", 1.0)
	await until(func(): return sentry.meter.suspicion == 0.0, 60.0)
	var text := StealthServer.save_state(level)
	check_eq(sentry.guard.explain(add_intruder(30, 0)).reason, "not_a_target")
	await ticks(2)
	check_eq(sentry.guard.explain(level.get_child(-1)).searching, 1.5)
	sentry.guard.reset()
	check(not sentry.guard.is_wary())
	StealthServer.load_state(level, text)
	check(sentry.guard.is_wary())


func test_a_bump_is_felt() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 0))
	sentry.guard.close_distance = 0.0
	var intruder := add_intruder(0, 0.8, {"crouching": true})
	await seconds(1.0)
	check_eq(sentry.meter.suspicion, 0.0, "by default")
	sentry.guard.touch_distance = 0.9 * metre
	move(intruder, 0, 1.0)
	await seconds(1.0)
	check_eq(sentry.meter.suspicion, 0.0, "out of reach")
	var wall: Node = add_wall(Vector3(0, 1, 0.42), Vector3(4, 4, 0.02))
	move(intruder, 0, 0.85)
	await seconds(1.0)
	check_eq(sentry.meter.suspicion, 0.0, "through a wall")
	wall.free()
	await ticks(3)
	check_eq([sentry.guard.can_see(intruder), sentry.guard.explain(intruder).reason], [true, "visible"])
	check(await enters(sentry, &"chase", 1.0))
