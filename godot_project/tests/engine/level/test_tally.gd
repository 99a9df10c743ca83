extends "house.gd"

var _tally: StealthTally


func variants() -> Array:
	return ["3d physics", "2d physics"]


func before_each() -> void:
	await super()
	await lay_out_hall()
	_tally = make("StealthTally", {"name": "Tally"})
	level.add_child(_tally)


func _counts(tally := _tally) -> Array:
	return [tally.times_seen, tally.chases, tally.searches, tally.alarms, tally.bodies_found]


func test_what_a_squad_does_together_counts_once_and_a_second_time_twice() -> void:
	var sentries := [-2, 0, 2].map(func(x): return add_sentry(x, 0, {"squad": &"a", "search_time": 4.0}))
	var player := add_intruder(100, 0)
	for round_index in [1, 2]:
		move(player, 0, -8)
		check(await enters(sentries[1], &"chase", 15.0))
		check_eq(_counts(), [round_index, round_index, round_index - 1, 0, 0], "a search in plain view is none")
		move(player, 100, 0)
		var is_calm := func(sentry): return sentry.behavior.state == &"patrol" and sentry.meter.suspicion == 0.0
		check(await until(func(): return sentries.all(is_calm), 60.0))
		check_eq(_counts(), [round_index, round_index, round_index, 0, 0])
		await seconds(2.0)
	sentries.map(func(sentry): sentry.body.free())
	await ticks(2)
	check_eq(_counts(), [2, 2, 2, 0, 0], "it outlives the guards")


func test_a_glimpse_and_a_disguise_are_not_being_seen_and_a_flicker_is_one_time() -> void:
	var guard: Node = add_guard({"accepted_disguises": ["cook"]})
	var meter := add_meter(guard)
	var player := add_intruder(0, -6, {"disguise": &"cook"})
	await seconds(3.0)
	player.get_child(-1).disguise = &""
	await until(func(): return meter.suspicion > 10.0, 5.0)
	check_eq(_counts(), [0, 0, 0, 0, 0])
	for away in [1.0, 1.0, 3.5, 0.0]:
		meter.suspicion = 30.0
		move(player, 0, -6)
		await seconds(0.3)
		move(player, 0, 50)
		await seconds(away)
	check_eq(_counts(), [2, 0, 0, 0, 0])


func test_a_pause_is_no_time_unseen() -> void:
	add_guard()
	var player := add_intruder(0, -6)
	await seconds(0.5)
	move(player, 0, 50)
	await seconds(1.0)
	get_tree().paused = true
	await seconds(5.0)
	get_tree().paused = false
	move(player, 0, -6)
	await seconds(0.5)
	check_eq(_tally.times_seen, 1)


func test_alarms_and_bodies_count_and_other_evidence_does_not() -> void:
	var changes := record(_tally.changed)
	var alarm: StealthAlarm = make("StealthAlarm", {"evasion_time": 1.0})
	level.add_child(alarm)
	add_meter(add_guard())
	add_evidence(1, -5, {"is_body": true})
	add_evidence(-1, -5, {"calls_squad": false})
	await seconds(1.0)
	alarm.raise(spot(0, 0))
	await seconds(1.0)
	check_eq([_counts(), changes.size()], [[0, 0, 0, 1, 1], 1])
	await until(func(): return alarm.phase == StealthAlarm.PHASE_CAUTION, 10.0)
	alarm.raise(spot(0, 0))
	check_eq(_tally.alarms, 2, "at once")
	await ticks(2)
	check_eq(_tally.alarms, 2)
	alarm.reset()
	_tally.reset()
	check_eq([_counts(), changes.size()], [[0, 0, 0, 0, 0], 3])


func test_it_counts_only_under_its_parent_and_before_a_handler_ends_the_level() -> void:
	var wing: Node = place(make("Node"), Vector3.ZERO)
	var other := StealthTally.new()
	wing.add_child(other)
	var seen := []
	add_meter(add_guard()).target_detected.connect(func(_target): seen.append(_counts()))
	add_intruder(0, -3)
	await seconds(4.0)
	check_eq([seen, _counts(other)], [[[1, 1, 0, 0, 0]], [0, 0, 0, 0, 0]])


func test_a_load_puts_it_back_and_does_not_count_the_same_chase_again() -> void:
	var sentry := add_sentry(0, 0)
	var player := add_intruder(0, -9)
	var calm := StealthServer.save_state(level)
	await enters(sentry, &"chase", 15.0)
	var chasing := JSON.stringify(JSON.parse_string(StealthServer.save_state(level)))
	var changes := record(_tally.changed)
	check_eq(StealthServer.load_state(level, calm), OK)
	check_eq([_counts(), changes.size()], [[0, 0, 0, 0, 0], 1])
	check_eq(StealthServer.load_state(level, chasing), OK)
	await seconds(1.0)
	check(sentry.guard.can_see(player))
	check_eq(_counts(), [1, 1, 0, 0, 0])


func test_a_count_can_be_set_but_not_below_zero() -> void:
	var tally := StealthTally.new()
	tally.searches = 4
	level.add_child(tally)
	expect_message("alarms is -1, but must be from 0")
	tally.alarms = -1
	await ticks(2)
	check_eq(_counts(tally), [0, 0, 4, 0, 0])
