extends "yard.gd"

var calls := []


class Logged:
	extends StealthState
	var calls: Array
	var on_enter := func() -> void: pass
	var on_tick := func() -> void: pass
	var elapsed := 0.0

	func _enter() -> void:
		calls.append("enter " + name)
		on_enter.call()

	func _tick(delta: float) -> void:
		elapsed += delta
		on_tick.call()

	func _exit() -> void:
		calls.append("exit " + name)
		behavior.stop()


func add_state(sentry: Sentry, node_name: String) -> Logged:
	var state := Logged.new()
	state.name = node_name
	state.calls = calls
	sentry.behavior.add_child(state)
	return state


func test_an_added_state_runs_moves_the_guard_and_holds_until_resumed() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"search_time": 1.0})
	var state := add_state(sentry, "TakeCover")
	check(state.behavior == sentry.behavior and state.guard == sentry.guard and state.body == sentry.body)
	state.on_enter = func() -> void:
		state.behavior.set_speed(4 * metre)
		state.behavior.set_destination(spot(4, 0))
	sentry.behavior.change_state(&"take_cover")
	check_eq(calls, ["enter TakeCover"])
	sentry.meter.add_suspicion(30)
	await seconds(1.5)
	check(sentry.behavior.is_at_destination() and sentry.behavior.is_near(spot(4, 0), 0.6 * metre))
	check_near(state.elapsed, 1.5, 0.04)
	sentry.meter.reset()
	sentry.behavior.resume()
	check(await enters(sentry, &"patrol", 3.0), "stop() in _exit does not hold up the next state")
	check_eq(sentry.states, ["take_cover", "return", "patrol"])
	check_eq(calls, ["enter TakeCover", "exit TakeCover"])


func test_replaced_states_exit_before_the_next_enters() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"route": add_route([Vector2(0, -9)])})
	add_state(sentry, "Patrol")
	add_state(sentry, "Alert")
	await settle()
	make_noise(5, 0)
	await seconds(1.0)
	check_eq(calls, ["enter Patrol", "exit Patrol", "enter Alert"])
	check_near(where(sentry), Vector2.ZERO, 0.01)
	sentry.behavior.resume()
	await ticks(2)
	check_eq(sentry.states, ["alert", "return", "patrol"])


func test_a_state_may_be_renamed_or_freed_while_it_runs() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	var state := add_state(sentry, "Nap")
	state.name = "Sleep"
	sentry.behavior.state = &"sleep"
	await ticks(2)
	state.free()
	await ticks(2)
	check_eq(sentry.states, ["sleep", "patrol"])


func test_a_behaviour_tree_keeps_the_senses_and_chooses_the_states() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"auto_transitions": false})
	add_character(Vector3(0, 0, -6))
	await seconds(3.0)
	check(sentry.meter.state == SuspicionMeter.CHASE and sentry.states.is_empty())
	var catches := record(sentry.meter.target_caught)
	sentry.behavior.change_state(&"chase")
	check(await until(func() -> bool: return not catches.is_empty(), 2.0))


func test_handlers_and_states_may_change_and_free_things() -> void:
	await lay_out()
	var first := add_sentry(0, 0, {"route": add_route([Vector2(0, -1), Vector2(0, -5)])})
	var second := add_sentry(3, 0, {"route": first.behavior.route})
	var third := add_sentry(6, 0)
	var state := add_state(first, "Quit")
	state.on_tick = func() -> void:
		third.body.free()
		first.guard.reset()
		first.body.queue_free()
	first.behavior.waypoint_reached.connect(
		func(_index: int) -> void:
			second.body.free()
			first.behavior.route.free()
			add_sentry(-3, 0)
			first.behavior.change_state(&"quit")
	)
	await seconds(1.0)
	check_eq(first.states, ["quit", "patrol"])
	check(not is_instance_valid(first.body) and not is_instance_valid(third.body))


func test_states_that_switch_to_each_other_for_ever_do_not_hang_the_game() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	add_state(sentry, "Ping").on_enter = sentry.behavior.change_state.bind(&"pong")
	add_state(sentry, "Pong").on_enter = sentry.behavior.change_state.bind(&"ping")
	expect_message("keep changing its state")
	sentry.behavior.change_state(&"ping")
	await ticks(5)
	check(calls.size() > 20 and calls.size() < 400)


func test_an_added_state_can_be_chosen_out_of_the_tree_and_obeys_its_process_mode() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	remove_child(sentry.body)
	var state := add_state(sentry, "Sleep")
	state.process_mode = PROCESS_MODE_DISABLED
	sentry.behavior.change_state(&"sleep")
	add_child(sentry.body)
	await ticks(5)
	check(sentry.behavior.state == &"sleep" and state.elapsed == 0.0)
	state.process_mode = PROCESS_MODE_INHERIT
	await ticks(2)
	check(state.elapsed > 0.0)
