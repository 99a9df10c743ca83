extends "house.gd"


func variants() -> Array:
	return ["3d physics", "2d physics"]


## It opens toward +Z.
func add_spot(x: float, z: float, chance: float) -> Node:
	var locker: Node = place(make("StealthHidingSpot", {"check_chance": chance}), Vector3(x, 0, z))
	face(locker, 180)
	return locker


func test_a_witness_pulls_the_occupant_out() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 8))
	var locker := add_spot(0, -3, 0.0)
	var intruder := add_intruder(0.5, -2)
	var found := record(locker.occupant_found)
	var caught := record(sentry.meter.target_caught)
	await until(func(): return sentry.guard.can_see(intruder), 1.0)
	check(locker.enter(intruder))
	check_eq([locker.get_occupant(), sentry.guard.explain(intruder).reason], [intruder, "concealed"])
	check(not locker.enter(add_intruder(15, 15)), "it is taken")
	await seconds(1.0)
	make_noise(6, 9)
	check(await until(func(): return not found.is_empty(), 12.0), "found, with the guard at %s" % where(sentry))
	check_eq([found, locker.get_occupant()], [[[sentry.guard, intruder]], null])
	check_near(on_plan(intruder.position), Vector2(0, -2.3), 0.01)
	check(await until(func(): return not caught.is_empty(), 2.0), "and caught")


func test_searchers_check_by_chance() -> void:
	await lay_out_hall(16.0)
	var sentry := add_walker(Vector2(0, 6))
	var lockers := [add_spot(-3, -6, 1.0), add_spot(0, -6, 0.0), add_spot(3, -6, 1.0)]
	var checks := lockers.map(func(locker): return record(locker.checked))
	var intruder := add_intruder(30, 0)
	sentry.guard.touch_distance = 3 * metre
	lockers[1].enter(intruder)
	await seconds(1.0)
	check_eq(sentry.states, [], "nobody saw it go in")
	sentry.guard.report(spot(0, -2), 70.0)
	check(await enters(sentry, &"return", 40.0))
	check_eq(checks, [[[sentry.guard]], [], [[sentry.guard]]])
	check_eq(lockers[1].get_occupant(), intruder)
	lockers[1].check_chance = 1.0
	sentry.guard.report(spot(0, -2), 70.0)
	check(await enters(sentry, &"chase", 40.0), "the next search finds it")


func test_a_save_keeps_the_occupant_and_the_witness() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 8))
	var locker := add_spot(0, -3, 0.0)
	var intruder := add_intruder(0, -2)
	await until(func(): return sentry.guard.can_see(intruder), 1.0)
	locker.enter(intruder)
	await seconds(1.0)
	var text := StealthServer.save_state(level)
	sentry.guard.reset()
	locker.occupant_path = ^""
	check_eq(StealthServer.load_state(level, text), OK)
	check_eq(locker.get_node(locker.occupant_path), intruder)
	var found := record(locker.occupant_found)
	check(await until(func(): return not found.is_empty(), 12.0))


func darken() -> void:
	if is_2d:
		level.add_child(make("CanvasModulate", {"color": Color(0.01, 0.01, 0.01)}))
	else:
		var environment := Environment.new()
		environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
		level.add_child(make("WorldEnvironment", {"environment": environment}))


## A room 8 m by 6 m, whose doorway is at the origin, with a guard who has heard something there.
func search_a_room() -> Sentry:
	add_ground(Rect2(-4, -6, 8, 9))
	add_block(Rect2(-4, -0.1, 3.4, 0.2))
	add_block(Rect2(0.6, -0.1, 3.4, 0.2))
	await bake_level(0.4, FINE_CELL)
	var sentry := add_walker(Vector2(0, 2), [], {"search_time": 60.0})
	await ticks(5)
	sentry.guard.report(spot(0, -0.5), 70.0)
	return sentry


func test_a_dark_room_is_not_cleared_from_its_door() -> void:
	darken()
	var intruder := add_intruder(1.5, -5.3, {"use_light": true})
	var sentry := await search_a_room()
	check(await until(func(): return sentry.guard.can_see(intruder), 60.0), "states: %s" % [sentry.states])
	check_eq(sentry.states, ["search"])


func test_tall_grass_is_walked_through() -> void:
	add_wall(Vector3(0, 0.5, -4.5), Vector3(8, 1, 3), 1, "StealthCover").crouch_only = true
	var intruder := add_intruder(1.5, -5.0, {"crouching": true})
	var sentry := await search_a_room()
	sentry.guard.touch_distance = 1.3 * metre
	check(await until(func(): return sentry.guard.can_see(intruder), 60.0), "states: %s" % [sentry.states])
	check_eq(sentry.states, ["search"])


func test_light_and_observers_at_a_place() -> void:
	var guard: Node = add_guard({}, EYE, level)
	var near = at(Vector3(0, 1, -6))
	darken()
	await settle()
	check(StealthServer.get_light_at(level, near) < 0.05)
	check_eq(StealthServer.get_observers_at(level, near), [guard], "no target uses light")
	check_eq(StealthServer.get_observers_at(level, at(Vector3(0, 1, 6))), [], "behind it")
	var intruder := add_intruder(0, -6, {"use_light": true})
	await ticks(2)
	check_eq(StealthServer.get_observers_at(level, near), [], "in the dark")
	level.add_child(make("DirectionalLight"))
	check(StealthServer.get_light_at(level, near) > 0.9, "a light counts at once")
	check_eq(StealthServer.get_observers_at(level, near), [guard])
	await ticks(2)
	check_near(StealthServer.get_light_at(level, near), intruder.get_child(-1).get_light_level(), 0.01)
	check_eq(StealthServer.get_guards(level), [guard])
	expect_message("needs a node in the tree, and a finite")
	check_eq(StealthServer.get_light_at(level, 3), 0.0)
