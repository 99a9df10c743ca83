extends "res://tests/support/stage.gd"
## A meter under a guard.


func test_a_target_in_plain_sight_is_found_out_and_caught_once():
	var guard = add_guard()
	var meter = add_meter(guard)
	var player = add_character(Vector3(0, 0, -4))
	var states = record(meter.state_changed)
	var detected = record(meter.target_detected)
	var caught = record(meter.target_caught)
	await seconds(2.5)
	check_eq([states, detected, caught], [[[0, 1], [1, 2], [2, 3]], [[player]], []])
	for distance in [1.1, 1.25, 1.1, 1.25, 1.1]:
		player.position = at(Vector3(0, 0, -distance))
		await ticks(2)
	check_eq(caught, [[player]], "jitter at the edge is one catch")


func test_suspicion_rises_at_the_same_rate_with_an_interval():
	var meters = [0.0, 0.4].map(func(interval): return add_meter(add_guard({"update_interval": interval})))
	var player = add_character(Vector3(0, 0, 50))
	await seconds(0.3)
	player.position = at(Vector3(0, 0, -10))
	await seconds(0.5)
	var before = meters.map(func(meter): return meter.suspicion)
	await seconds(1)
	check(before[1] > 0)
	check_near(meters[1].suspicion - before[1], meters[0].suspicion - before[0], 0.001)


func test_time_scale_is_honoured():
	var guard = add_guard()
	var meter = add_meter(guard)
	var player = add_point_target(Vector3(0, 0, -5))
	Engine.time_scale = 0.25
	await settle()
	var before = meter.suspicion
	await ticks(60)
	check_near(meter.suspicion - before, guard.explain(player).rate / 4, 0.001)


func test_a_second_meter_is_not_fed():
	expect_message("Its guard already has a meter")
	var guard = add_guard()
	var meters = [add_meter(guard), add_meter(guard)]
	add_character(Vector3(0, 0, -4))
	await settle()
	check(meters[0].suspicion > 0 and meters[1].suspicion == 0)


func test_a_meter_may_be_replaced():
	var guard = add_guard()
	add_meter(guard).queue_free()
	var meter = add_meter(guard)
	add_character(Vector3(0, 0, -4))
	await seconds(0.2)
	check(meter.suspicion > 0)


func test_a_meter_with_processing_disabled_stands_still():
	var meter = add_meter(add_guard(), {"process_mode": PROCESS_MODE_DISABLED})
	add_character(Vector3(0, 0, -4))
	await seconds(0.2)
	check_eq(meter.suspicion, 0.0)
	meter.process_mode = PROCESS_MODE_INHERIT
	await ticks(1)
	check(meter.suspicion > 0)


func test_a_guard_that_a_handler_knocks_out_catches_nobody():
	var guard = add_guard()
	var caught = record(add_meter(guard, {"suspicion": 84.9}).target_caught)
	guard.target_spotted.connect(func(_target): guard.enabled = false)
	add_character(Vector3(0, 0, -1))
	await seconds(0.2)
	check_eq([guard.enabled, caught], [false, []])


func test_reset_and_report_work_before_a_guard_enters_the_tree():
	add_character(Vector3(0, 0, 45))
	var guard = make("StealthGuard")
	var meter = add_meter(guard, {"suspicion": 90})
	guard.reset()
	guard.report(at(EYE), 70)
	place(guard, EYE)
	await ticks(2)
	check_eq([meter.suspicion, guard.get_focus_cause()], [70.0, &"report"])


func test_each_target_in_reach_is_caught_once():
	var guard = add_guard()
	var caught = record(add_meter(guard, {"suspicion": 100}).target_caught)
	var players = [-0.3, 0.3].map(func(x): return add_character(Vector3(x, 0, -1)))
	await seconds(0.3)
	check_eq(caught, [[players[0]], [players[1]]])


func test_a_body_too_wide_to_catch_has_a_warning():
	var body = add_character(Vector3.ZERO, 1)
	var guard = add_guard({}, EYE, body)
	add_character(Vector3(0, 0, -4))
	check_eq(guard.get_setup_warnings().size(), 0)
	body.get_child(0).shape.radius = 0.75 * metre
	check("less than the body's width" in guard.get_setup_warnings()[0])
