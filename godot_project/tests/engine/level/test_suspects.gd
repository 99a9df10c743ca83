extends "house.gd"


func variants() -> Array:
	return ["3d physics", "2d physics"]


func test_each_target_is_suspected_apart() -> void:
	var guard: Node = add_guard({"catch_distance": 5 * metre}, EYE, level)
	var meter := add_meter(guard, {"per_target": true, "decay_delay": 30.0})
	var caught := record(meter.target_caught)
	var first := add_intruder(0, -7)
	var second := add_intruder(0, 9)
	await until(func(): return meter.state == SuspicionMeter.CHASE, 5.0)
	move(first, 3, 9)
	move(second, 0, -4)
	await seconds(0.5)
	check_near(guard.get_suspicion_of(second), 22.0, 3.0)
	check_eq(second.get_child(-1).get_highest_suspicion(), guard.get_suspicion_of(second))
	check_eq([guard.get_suspicion_of(first), guard.get_focus_target(), caught], [meter.suspicion, first, []])
	var text := StealthServer.save_state(level)
	var saved: Array = [first, second].map(guard.get_suspicion_of)
	check(await until(func(): return not caught.is_empty(), 3.0))
	check_eq([caught, guard.get_focus_target()], [[[second]], second])
	StealthServer.load_state(level, text)
	check_eq([first, second].map(guard.get_suspicion_of), saved)
	meter.per_target = false
	check_eq([first, second].map(guard.get_suspicion_of), [meter.suspicion, 0.0])


func test_a_report_names_one_and_noise_counts_for_all() -> void:
	var guard: Node = add_guard({}, EYE, level)
	var meter := add_meter(guard, {"per_target": true})
	var both := [add_intruder(-3, 9), add_intruder(3, 9)]
	await settle()
	guard.report(spot(0, 9), 40.0, both[0])
	meter.add_suspicion(10.0)
	check_eq(both.map(guard.get_suspicion_of), [50.0, 10.0])
	await seconds(4.0)
	check_near(guard.get_suspicion_of(both[0]), 30.0, 0.5)
	check_eq([guard.get_suspicion_of(both[1]), meter.suspicion], [0.0, guard.get_suspicion_of(both[0])])


func test_a_disguise_works_outside_restricted_areas() -> void:
	var guard: Node = add_guard({"accepted_disguises": [&"cook", &"maid"]}, EYE, level)
	var meter := add_meter(guard)
	var intruder := add_intruder(0, -4, {"disguise": &"cook"})
	var target := intruder.get_child(-1)
	var area: Node = add_wall(Vector3(0, 1, -8), Vector3(4, 2, 3), 2, "StealthRestrictedArea")
	area.allowed_disguises = ["maid"]
	await seconds(1.0)
	check_eq([guard.get_visible_targets(), meter.suspicion], [[intruder], 0.0])
	move(intruder, 0, -8)
	check(guard.explain(intruder).rate > 0.0 or await until(func(): return meter.suspicion > 0.0, 0.1), "trespassing")
	target.disguise = &"maid"
	check(await until(func(): return guard.explain(intruder).rate == 0.0, 0.1), "allowed")
	target.disguise = &"clown"
	check(await until(func(): return guard.explain(intruder).rate > 0.0, 0.1), "not accepted")


func test_a_disguise_that_is_found_out_stays_so() -> void:
	var guard: Node = add_guard({"accepted_disguises": ["cook", "maid", "priest"]}, EYE, level)
	var meter := add_meter(guard)
	var intruder := add_intruder(0, -4, {"disguise": &"cook"})
	var target := intruder.get_child(-1)
	await settle()
	guard.report(intruder.global_position, 100.0, intruder)
	await ticks(3)
	target.disguise = &"maid"
	await ticks(3)
	move(intruder, 0, 9)
	await ticks(3)
	target.disguise = &"priest"
	await until(func(): return meter.suspicion == 0.0, 20.0)
	var text := StealthServer.save_state(level)
	guard.reset()
	StealthServer.load_state(level, text)
	move(intruder, 0, -4)
	var works := {}
	for disguise in [&"priest", &"maid", &"cook"]:
		target.disguise = disguise
		await ticks(3)
		works[disguise] = guard.explain(intruder).rate == 0.0
	check_eq(works, {&"priest": true, &"maid": false, &"cook": false})


func test_a_disguise_excuses_footsteps_and_no_other_noise() -> void:
	var guard: Node = add_guard({"accepted_disguises": ["cook"]}, EYE, level)
	var heard := record(guard.noise_heard)
	var intruder := add_intruder(0, 4, {"disguise": &"cook"})
	var feet: Node = place(make("NoiseEmitter", {"step_distance": metre}), Vector3.ZERO, intruder)
	var gun: Node = place(make("NoiseEmitter"), Vector3.ZERO, intruder)
	await settle()
	feet.emit_noise()
	gun.emit_noise()
	await ticks(2)
	intruder.get_child(1).disguise = &""
	feet.emit_noise()
	await ticks(2)
	check_eq(heard.map(func(noise): return noise[3]), [gun, feet])


func test_a_civilian_runs_to_the_nearest_guard() -> void:
	await lay_out_hall(60.0)
	var servant := add_walker(Vector2(0, 0), [], {"role": StealthBehavior.ROLE_CIVILIAN})
	var near := add_walker(Vector2(14, 10), [], {"squad": &"watch"})
	var far := add_walker(Vector2(28, 10), [], {"squad": &"watch"})
	face(near.body, 180)
	var caught := record(servant.meter.target_caught)
	var intruder := add_intruder(0, -1)
	check(await enters(servant, &"flee", 3.0))
	await seconds(1.0)
	check_eq(near.states, [], "it does not call")
	check(await enters(near, &"chase", 8.0), "told, with the servant at %s" % where(servant))
	check(where(servant).distance_to(where(near)) < 2.2)
	check_eq([near.guard.get_focus_target(), caught], [intruder, []])
	check(await enters(far, &"chase", 1.5), "the guard calls it in")
	intruder.free()
	check(await enters(servant, &"patrol", 50.0), "states: %s" % [servant.states])
	check(not "chase" in servant.states and not "search" in servant.states)


func test_a_civilian_with_no_guard_runs_away_from_a_body() -> void:
	await lay_out_hall()
	var servant := add_walker(Vector2(0, 0), [], {"role": StealthBehavior.ROLE_CIVILIAN})
	add_evidence(0, -4)
	await seconds(1.0)
	var text := StealthServer.save_state(level)
	servant.guard.reset()
	check_eq(StealthServer.load_state(level, text), OK)
	await seconds(4.0)
	check_eq(servant.behavior.state, &"flee")
	check(where(servant).y > 9.0, "at %s" % where(servant))
