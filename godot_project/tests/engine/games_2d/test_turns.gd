extends "../behavior/yard.gd"
## Grid and turn-based games: `sense_now()` and `facing_steps`.


func variants() -> Array:
	return ["2d physics", "3d physics", "2d physics mirrored"]


func _pause() -> void:
	process_mode = PROCESS_MODE_PAUSABLE
	get_tree().paused = true


func after_each() -> void:
	get_tree().paused = false
	super()


func test_sense_now_signals_before_it_returns_even_in_a_game_that_began_paused() -> void:
	_pause()
	add_wall(Vector3(5, 1, -4), Vector3(5, 4, 0.4))
	var guard: Node = add_guard({"lose_delay": 5.0, "update_interval": 10.0})
	var target: Node = add_character(Vector3(0, 0, 8))
	var cone: Node = place(make("FovMesh"), EYE)
	var signals := [guard.target_spotted, guard.target_lost, cone.target_entered, cone.target_exited].map(record)
	await settle()
	for turn: Array in [[0, 8, [0, 0, 0, 0]], [0, -8, [1, 0, 1, 0]], [1, -8, [1, 0, 1, 0]], [6, -7, [1, 1, 1, 1]]]:
		target.position = spot(turn[0], turn[1])
		StealthServer.sense_now()
		check_eq(signals.map(func(each): return each.size()), turn[2], str(turn))
	target.position = spot(0, -8)
	await ticks(5)
	check(not guard.can_see(target), "it is paused again")
	check_eq(StealthServer.get_observers_at(self, spot(0, -8)), [guard])


func test_sense_now_fills_meters_by_its_seconds_and_delivers_noises() -> void:
	var guard: Node = add_guard()
	var meter := add_meter(guard)
	var heard := record(guard.noise_heard)
	var target: Node = add_character(Vector3(0, 0, 8))
	await settle()
	_pause()
	target.position = spot(0, -8)
	StealthServer.sense_now()
	check_eq(meter.suspicion, 0.0)
	StealthServer.sense_now(0.5)
	check_near(meter.suspicion, 0.5 * guard.explain(target).rate, 0.01)
	check(meter.suspicion > 1.0)
	make_noise(3, 0)
	StealthServer.sense_now()
	check_eq(heard.size(), 1)


func test_a_door_that_is_worked_in_a_pause_moves_with_the_turn() -> void:
	var scene := "res://addons/stealth_kit/scenes/door%s.tscn" % ("_2d" if is_2d else "")
	var door: Node = place(load(scene).instantiate(), Vector3(0, 0, -3))
	var guard: Node = add_guard()
	var target: Node = add_point_target(Vector3(0, 0, -8))
	await settle()
	await seconds(0.2)
	_pause()
	for is_open: bool in [false, true, false, true]:
		door.is_open = is_open
		StealthServer.sense_now(1.0)
		check_eq(guard.can_see(target), is_open)
	get_tree().paused = false
	await ticks(5)
	check(guard.can_see(target), "after the pause")


func test_sense_now_heeds_no_ray_budget_and_wakes_no_guard_that_is_off() -> void:
	StealthServer.max_rays_per_tick = 1
	var guards := range(4).map(func(index): return add_guard({}, EYE + Vector3(index, 0, 0)))
	guards[0].enabled = false
	guards[1].process_mode = PROCESS_MODE_DISABLED
	var target: Node = add_character(Vector3(0, 0, 8))
	await settle()
	target.position = spot(0, -8)
	StealthServer.sense_now()
	check_eq(guards.map(func(guard): return guard.can_see(target)), [false, false, true, true])


func test_sense_now_from_a_signal_of_sight_is_refused() -> void:
	expect_message("sense_now was called while guards were looking")
	var guard: Node = add_guard()
	guard.target_spotted.connect(func(_target): StealthServer.sense_now())
	add_character(Vector3(0, 0, -8))
	await settle()


func test_a_guard_with_facing_steps_faces_no_other_way_and_still_arrives() -> void:
	if not is_2d:
		check("facing_steps" not in ClassDB.class_get_property_list("StealthBehavior").map(func(it): return it.name))
		return
	await lay_out()
	for steps: int in [4, 8]:
		var route := add_route([Vector2(3, -1), Vector2(3, 3), Vector2(-1, -1), Vector2(-4, 1)])
		var sentry := add_sentry(0, 0, {"facing_steps": steps, "route": route})
		var faced := {}
		var changes := 0
		var last := 0.0
		while sentry.waypoints.size() < 5 and changes < 100 and faced.get("ticks", 0) < 1800:
			await ticks(1)
			var step: float = sentry.guard.global_rotation / TAU * steps
			faced[posmod(roundi(step * 100), steps * 100)] = true
			faced["ticks"] = faced.get("ticks", 0) + 1
			changes += int(absf(step - last) > 0.01)
			last = step
		faced.erase("ticks")
		check_eq(sentry.waypoints, [0, 1, 2, 3, 0])
		check(faced.size() == steps and faced.keys().all(func(step): return step % 100 == 0), str(faced))
		check(changes <= 3 * steps, "%d changes" % changes)
		sentry.body.free()
