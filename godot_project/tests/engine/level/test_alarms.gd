extends "house.gd"

var alarm: StealthAlarm
var phases: Array


func variants() -> Array:
	return ["3d physics", "2d physics"]


func before_each() -> void:
	await super()
	await lay_out_hall(60.0)
	alarm = make("StealthAlarm", {"evasion_time": 10.0, "caution_time": 20.0})
	level.add_child(alarm)
	phases = record(alarm.phase_changed)


func reaches(phase: int, duration: float) -> bool:
	return await until(func(): return alarm.phase == phase, duration)


func test_it_runs_down_on_its_timers() -> void:
	var requests := record(alarm.reinforcements_requested)
	alarm.raise(spot(3, 4))
	check_eq([phases, requests, alarm.get_position()], [[[0, 1]], [[spot(3, 4)]], spot(3, 4)])
	await seconds(5.0)
	check_eq(alarm.phase, StealthAlarm.PHASE_EVASION)
	check_near(alarm.get_time_left(), 7.0, 0.1)
	get_tree().paused = true
	level.process_mode = PROCESS_MODE_PAUSABLE
	await seconds(5.0)
	get_tree().paused = false
	check_near(alarm.get_time_left(), 7.0, 0.1, "in a pause")
	await seconds(27.2)
	check_eq([phases, requests.size(), alarm.get_time_left()], [[[0, 1], [1, 2], [2, 3], [3, 0]], 1, 0.0])
	expect_message("raise was given no position")
	alarm.raise("there")
	check_eq(alarm.phase, StealthAlarm.PHASE_CALM)


func test_a_camera_raises_it_at_once_and_holds_it() -> void:
	var camera := add_meter(add_guard({}, EYE, level))
	var stranger := add_meter(add_guard({}, Vector3(40, 1.6, 0), get_parent()))
	var intruder := add_intruder(40, -4)
	await until(func(): return stranger.state == SuspicionMeter.CHASE, 5.0)
	await ticks(2)
	stranger.get_parent().free()
	check_eq(phases, [], "a camera that is not under its parent")
	move(intruder, 0, -4)
	await until(func(): return camera.state == SuspicionMeter.CHASE, 5.0)
	check_eq(phases, [[0, 1]])
	await seconds(6.0)
	check_eq(phases, [[0, 1]], "while the target is seen")
	move(intruder, 0, 9)
	check(await reaches(StealthAlarm.PHASE_EVASION, 2.2))


func test_a_guard_raises_it_after_its_call_delay() -> void:
	var sentry := add_walker(Vector2(0, 0), [], {"call_delay": 2.0})
	add_intruder(0, -9)
	await enters(sentry, &"chase", 8.0)
	await seconds(1.8)
	sentry.guard.enabled = false
	await seconds(1.0)
	check_eq(phases, [], "knocked out in time")
	sentry.guard.enabled = true
	check(await reaches(StealthAlarm.PHASE_ALERT, 2.5))


func test_some_go_and_others_hold_or_watch_the_exits() -> void:
	alarm.exits = add_route([Vector2(20, 25)])
	var sentries := []
	for x in [-4, 4, -12, 14]:
		sentries.append(add_walker(Vector2(x, 10), [Vector2(x, 10), Vector2(x, 20)], {"squad": &"watch"}))
	await seconds(1.0)
	alarm.raise(spot(0, -8), add_intruder(0, -29, {"invisible": true}))
	await seconds(1.0)
	var held := where(sentries[2])
	var nearest := [INF, INF]
	for tick in 480:
		await ticks(1)
		nearest = [0, 1].map(func(at): return minf(nearest[at], where(sentries[at]).distance_to(Vector2(0, -8))))
	check(nearest.min() < 1.0 and nearest.max() < 7.0, "two go there: %s" % [nearest])
	check_near(where(sentries[2]), held, 0.05, "one holds")
	check_near(where(sentries[3]), Vector2(20, 25), 1.0, "one watches the exit")
	check_eq([sentries[2].meter.suspicion, sentries[3].meter.suspicion], [0.0, 0.0])
	await reaches(StealthAlarm.PHASE_CAUTION, 5.0)
	await seconds(15.0)
	for sentry: Sentry in sentries:
		check_eq(sentry.meter.suspicion, 0.0, "no badge in caution")
		check_eq(sentry.guard.explain(level.get_child(-1)).searching, 1.5)
	check(await until(func(): return sentries[2].behavior.get_desired_velocity().length() > 2.5 * metre, 3.0), "faster")
	alarm.free()
	await seconds(1.0)
	check_eq(sentries[2].guard.explain(level.get_child(-1)).searching, 1.0)
	check(sentries[2].behavior.get_desired_velocity().length() < 2.01 * metre)


func test_a_body_raises_it_and_a_lamp_does_not() -> void:
	add_walker(Vector2(0, 0))
	add_evidence(0, -4, {"suspicion": 35.0, "calls_squad": false})
	await seconds(15.0)
	check_eq(phases, [])
	add_evidence(0, -4)
	check(await reaches(StealthAlarm.PHASE_ALERT, 6.0))
	check(await reaches(StealthAlarm.PHASE_CALM, 33.0))


func test_reinforcements_go_to_the_place() -> void:
	var added := []
	alarm.reinforcements_requested.connect(func(_place): added.append(add_walker(Vector2(0, 12))))
	add_walker(Vector2(25, 25))
	await ticks(5)
	alarm.raise(spot(0, 0))
	check(await comes_to(added[0], 0, 0, 10.0), "at %s" % where(added[0]))


func test_a_save_in_evasion() -> void:
	var sentries := [add_walker(Vector2(0, 5)), add_walker(Vector2(20, 20), [Vector2(20, 20), Vector2(20, 5)])]
	await seconds(0.5)
	alarm.raise(spot(0, 0))
	await seconds(4.0)
	var text := StealthServer.save_state(level)
	var places := sentries.map(func(sentry): return sentry.body.transform)
	alarm.reset()
	await seconds(3.0)
	var requests := record(alarm.reinforcements_requested)
	for index in 2:
		sentries[index].body.transform = places[index]
	check_eq(StealthServer.load_state(level, text), OK)
	check_eq([phases[-1], requests, StealthServer.save_state(level) == text], [[0, 2], [], true])
	check_near(alarm.get_time_left(), 8.0, 0.1)
	await seconds(5.0)
	check_near(where(sentries[1]), on_plan(places[1].origin), 0.05, "it goes on holding")
