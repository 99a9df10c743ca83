extends "scripted_case.gd"


func before_each() -> void:
	await super()
	await lay_out_hall(60.0)


func add_brain() -> Sentry:
	var script := sample("behavior-trees.md", "func take_cover")
	return add_scripted_walker(script, Vector2.ZERO, [Vector2(0, -12), Vector2(-8, -12)])


func test_a_noise_sends_it_to_cover_until_it_has_calmed() -> void:
	var sentry := add_brain()
	sentry.meter.decay_delay = 5.0
	check(await comes_to(sentry, 0, -10, 8.0), "it patrols")
	make_noise(3, -10)
	check(await comes_to(sentry, 0, 0, 4.5), "it runs back: at %s" % where(sentry))
	await seconds(1.5)
	check(degrees_off(sentry, 3, -10) < 5.0, "it watches the place")
	check_eq([sentry.states, sentry.guard.get_focus_cause()], [["idle"], &"noise"])
	check(await enters(sentry, &"patrol", 10.0) and await comes_to(sentry, 0, -12, 10.0), "it patrols again")


func test_it_chases_only_what_it_sees() -> void:
	var sentry := add_brain()
	var caught := record(sentry.meter.target_caught)
	var player := add_intruder(0, -8)
	check(await until(func() -> bool: return not caught.is_empty(), 10.0), "states: %s" % [sentry.states])
	check_eq(sentry.behavior.state, &"chase")
	move(player, 100, 0)
	check(await comes_to(sentry, 0, 0, 4.0) and await enters(sentry, &"patrol", 15.0))
	check_eq(sentry.states, ["idle", "chase", "idle", "patrol"])


func test_a_search_that_has_run_its_course_stays_and_lets_suspicion_fall() -> void:
	var sentry := add_walker(Vector2.ZERO, [], {"auto_transitions": false, "search_time": 8.0})
	await settle()
	sentry.guard.report(spot(0, -3), 70.0)
	sentry.behavior.state = &"search"
	await seconds(7.0)
	check_eq(sentry.meter.suspicion, 70.0, "while it searches")
	await seconds(10.0)
	var place := where(sentry)
	await seconds(5.0)
	check_eq([sentry.states, where(sentry), sentry.meter.suspicion], [["search"], place, 0.0])
