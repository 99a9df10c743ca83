extends "yard.gd"


func test_a_chase_is_called_in_and_the_squad_splits_up() -> void:
	await lay_out()
	var caller := add_sentry(0, 0, {"squad": &"a", "call_distance": 14 * metre})
	var mates := [add_sentry(-2, 5, {"squad": &"a"}), add_sentry(2, 5, {"squad": &"a"})]
	var others := [add_sentry(12, 12, {"squad": &"a"}), add_sentry(5, 5, {"squad": &"b"}), add_sentry(-5, 5)]
	for sentry: Sentry in mates + others:
		sentry.guard.view_distance = 3 * metre
	var starts := record(caller.behavior.call_started)
	var calls := record(caller.behavior.squad_called)
	var player: Node = add_character(Vector3(0, 0, -6))
	await enters(caller, &"chase", 4.0)
	player.position = spot(40, 40)
	await seconds(0.8)
	check(starts.size() == 1 and calls.is_empty() and mates[0].states.is_empty(), "during the delay")
	await seconds(0.4)
	check_eq(calls, [[spot(0, -6)]])
	for mate: Sentry in mates:
		check_eq(mate.states, ["chase"])
		check(mate.guard.get_focus_target() == player and mate.guard.get_focus_position() == spot(0, -6))
	await seconds(5.0)
	var goals := ([caller] + mates).map(func(it: Sentry) -> Vector2: return on_plan(it.behavior.get_destination()))
	for index in 3:
		check(goals[index].distance_to(goals[index - 1]) > 3.0, "goals %s" % [goals])
	check(others.all(func(sentry: Sentry) -> bool: return sentry.states.is_empty()))


func test_a_guard_that_is_knocked_out_or_freed_in_time_tells_nobody() -> void:
	await lay_out()
	var mate := add_sentry(8, 8, {"squad": &"a"})
	var player: Node = add_character(Vector3(40, 0, 40))
	for is_freed: bool in [false, true]:
		var caller := add_sentry(0, 4 if is_freed else 0, {"squad": &"a"})
		var starts := record(caller.behavior.call_started)
		await settle()
		caller.guard.report(spot(0, -9), 100.0, player)
		await seconds(0.5)
		if is_freed:
			caller.body.free()
		else:
			caller.guard.enabled = false
		await seconds(1.5)
		check(starts.size() == 1 and mate.states.is_empty())


func test_one_guard_walks_over_to_evidence_and_then_tells_the_squad() -> void:
	await lay_out()
	var finder := add_sentry(0, 0, {"squad": &"a"})
	var mate := add_sentry(3, 3, {"squad": &"a"})
	var calls := record(finder.behavior.squad_called)
	place(make("StealthEvidence"), Vector3(0, 0.2, -8))
	check(await comes_to(finder, 0, -6.5, 4.0))
	check(mate.states.is_empty() and calls.is_empty(), "on the way")
	check(await enters(mate, &"search", 2.0))
	check_eq(calls.size(), 1)
	check_near(on_plan(mate.guard.get_focus_position()), Vector2(0, -8), 0.01)


func test_a_noise_in_the_same_tick_does_not_make_the_finder_forget_the_evidence() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"squad": &"a"})
	var calls := record(sentry.behavior.squad_called)
	await settle()
	place(make("StealthEvidence"), Vector3(0, 0, -9))
	make_noise(3, 3, 0.05)
	check(await until(func() -> bool: return not calls.is_empty(), 8.0))
	check(where(sentry).distance_to(Vector2(0, -9)) < 3.0)


func test_evidence_worth_no_suspicion_gives_only_its_signal() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"squad": &"a"})
	var found := record(sentry.guard.evidence_found)
	place(make("StealthEvidence", {"suspicion": 0}), Vector3(0, 0, -5))
	await seconds(1.0)
	check_eq([found.size(), sentry.states], [1, []])


func test_a_late_call_does_not_start_the_chase_again() -> void:
	await lay_out()
	var pair := [add_sentry(-0.6, 0, {"squad": &"a"}), add_sentry(0.6, 0, {"squad": &"a"})]
	var far := add_sentry(0, 12, {"squad": &"a"})
	far.guard.view_distance = metre
	var player: Node = add_character(Vector3(0, 0, -2))
	check(await enters(pair[0], &"chase", 10.0) and await enters(pair[1], &"chase", 1.0))
	player.position = spot(400, 400)
	await seconds(4.0)
	for sentry: Sentry in pair:
		check_eq(sentry.states.slice(sentry.states.find("chase")), ["chase", "search"])
	check_eq(far.states.count("chase"), 1, "to one who saw nothing, the call is news")
