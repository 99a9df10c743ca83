extends "res://tests/support/test_case.gd"
## A meter on its own.

var meter: SuspicionMeter


func before_each():
	meter = SuspicionMeter.new()
	meter.name = "Meter"
	add_child(meter)


func _wait(duration: float) -> void:
	meter.tick(duration, 0, 0, false, 0, false)


func test_states_have_hysteresis():
	var states = []
	for value in [24.9, 25, 15, 14.9, 60, 50, 49.9, 85, 75, 74.9, 0]:
		meter.suspicion = value
		states.append(meter.state)
	check_eq(states, [0, 1, 1, 0, 2, 2, 1, 3, 3, 2, 0])


func test_one_step_across_all_thresholds_emits_once_before_returning():
	var values = record(meter.suspicion_changed)
	var states = record(meter.state_changed)
	var detected = record(meter.target_detected)
	meter.add_suspicion(500)
	check_eq([values, states, detected], [[[100.0]], [[0, 3]], [[null]]])
	check_eq(meter.get_normalized(), 1.0)
	meter.reset()
	check_eq(states, [[0, 3], [3, 0]])


func test_an_assignment_emits_by_the_next_tick():
	var states = record(meter.state_changed)
	await ticks(1)
	meter.suspicion = 70
	check_eq([meter.state, states], [SuspicionMeter.SEARCHING, []])
	await ticks(1)
	check_eq(states, [[0, 2]])


func test_decay_waits_for_the_delay_after_any_rise():
	meter.tick(1, 50, 0, true, 0, false)
	_wait(1.5)
	meter.tick(0.1, 0, 5, false, 0, false)
	_wait(2)
	check_eq(meter.suspicion, 55.0)
	_wait(1.5)
	check_eq(meter.suspicion, 40.0)


func test_the_floor_lifts_and_holds():
	meter.suspicion_floor = 30
	check_eq([meter.suspicion, meter.state], [30.0, SuspicionMeter.ALERT])
	meter.add_suspicion(20)
	_wait(100)
	meter.reset()
	check_eq(meter.suspicion, 30.0)
	meter.suspicion_floor = 0
	_wait(100)
	check_eq(meter.suspicion, 0.0)


func test_a_catch_needs_a_chase_and_comes_once():
	var caught = record(meter.target_caught)
	meter.tick(0.5, 0, 0, true, 100, true)
	check_eq(caught.size(), 0)
	for in_reach in [true, true, true, false, true]:
		meter.tick(0.5, 0, 0, true, 100, in_reach)
	check_eq(caught.size(), 2)


func test_thresholds_out_of_order_give_one_message():
	expect_message("Meter: alert_revert_threshold (30) is above alert_threshold (25), so the state would flicker")
	meter.alert_revert_threshold = 30
	meter.add_suspicion(26)
	await ticks(3)
	check_eq(meter.state, SuspicionMeter.ALERT)


func test_thresholds_may_be_set_in_any_order():
	meter.alert_revert_threshold = 40
	meter.alert_threshold = 45
	await ticks(3)
	meter.suspicion = 44
	check_eq(meter.state, SuspicionMeter.UNAWARE)


func test_the_authority_cannot_set_the_state():
	expect_message("can be set only on a peer that is not the multiplayer authority")
	meter.state = SuspicionMeter.CHASE
	check_eq(meter.state, SuspicionMeter.UNAWARE)


func test_nan_changes_nothing():
	expect_message("is NaN", 3)
	meter.suspicion = 40
	meter.suspicion = NAN
	meter.add_suspicion(NAN)
	meter.tick(NAN, 10, 0, true, 0, false)
	check_eq(meter.suspicion, 40.0)


func test_a_handler_that_changes_the_meter_keeps_the_chain_of_states():
	var states = record(meter.state_changed)
	meter.suspicion_changed.connect(func(_value): meter.add_suspicion(1))
	meter.add_suspicion(1)
	await until(func(): return meter.suspicion == 100, 1)
	check_eq(meter.suspicion, 100.0)
	check_eq(states[-1][1], SuspicionMeter.CHASE)
	for i in range(1, states.size()):
		check_eq(states[i][0], states[i - 1][1])
