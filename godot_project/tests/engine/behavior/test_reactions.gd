extends "yard.gd"


func test_it_faces_the_stone_and_not_the_thrower_then_walks_over_and_returns() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	add_character(Vector3(-5, 0, 0))
	add_block(Rect2(-4, -2, 0.5, 4))
	await settle()
	make_noise(5, 0)
	await seconds(0.6)
	check(degrees_off(sentry, 5, 0) <= 1.0, "faces the stone")
	check(await comes_to(sentry, 5, 0, 3.0))
	check(await enters(sentry, &"patrol", 7.0))
	check_eq(sentry.states, ["alert", "return", "patrol"])
	await seconds(1.0)
	check_near(where(sentry), Vector2.ZERO, 0.51)
	check_near(facing(sentry.guard), Vector2.UP, 0.02)


func test_a_faint_noise_gets_a_glance() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	await settle()
	make_noise(5, 0, 0.1)
	await seconds(0.8)
	check(degrees_off(sentry, 5, 0) <= 1.0 and sentry.states.is_empty())


func test_it_chases_and_catches_a_target_that_walks_away() -> void:
	await lay_out()
	var sentry := add_sentry(0, 8)
	var player: Node = add_character(Vector3(1, 0, 3))
	var catches := record(sentry.meter.target_caught)
	check(await enters(sentry, &"chase", 4.0))
	for _tick in 240:
		player.position += spot(0.02, -0.03)
		await ticks(1)
	check_eq(sentry.states, ["alert", "search", "chase"])
	check_eq(catches, [[player]])
	check(sentry.blocks.is_empty())


func test_suspicion_holds_through_chase_and_search_and_then_decays() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"search_time": 4.0})
	var player: Node = add_character(Vector3(0, 0, -6))
	await enters(sentry, &"chase", 4.0)
	player.free()
	var suspicion := sentry.meter.suspicion
	check(await enters(sentry, &"search", 2.0) and where(sentry).distance_to(Vector2(0, -6)) <= 0.51)
	check(await enters(sentry, &"return", 4.1))
	check_near(sentry.meter.suspicion, suspicion, 0.2)
	check(await until(func() -> bool: return sentry.meter.suspicion == 0.0, 12.0))
	check_eq(sentry.behavior.state, &"patrol")


func test_a_search_finds_a_target_behind_cover() -> void:
	walls = [Rect2(3, -9, 0.5, 5)]
	await lay_out(Rect2(-8, -12, 16, 16))
	var sentry := add_sentry(0, 2)
	var player: Node = add_character(Vector3(4.5, 0, -6.5))
	await settle()
	sentry.guard.report(spot(0, -6), 65.0)
	check(await until(func() -> bool: return sentry.guard.can_see(player), 19.0))


func test_a_search_of_an_empty_room_ends_early() -> void:
	await lay_out(Rect2(-5, -5, 10, 10))
	var sentry := add_sentry(0, 3)
	await settle()
	sentry.guard.report(spot(0, 0), 65.0)
	check(await enters(sentry, &"search", 0.1))
	check(await until(func() -> bool: return sentry.behavior.state != &"search", 8.0))


func test_an_alarm_phase_starts_nothing_and_the_guard_still_returns() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"search_time": 2.0})
	sentry.meter.suspicion_floor = 65.0
	await seconds(1.0)
	check_eq(sentry.states, [])
	make_noise(0, -4, 0.05)
	await seconds(7.5)
	check_eq(sentry.states, ["search", "return", "patrol"])


func test_reset_makes_a_pooled_guard_new() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"route": add_route([Vector2(0, -1), Vector2(0, -9)]), "squad": &"a"})
	var mate := add_sentry(8, 8, {"squad": &"a"})
	await until(func() -> bool: return sentry.waypoints == [0], 1.0)
	sentry.guard.report(spot(-9, 0), 100.0, add_character(Vector3(-40, 0, 40)))
	await seconds(0.5)
	remove_child(sentry.body)
	sentry.guard.reset()
	check_eq(sentry.states, ["chase", "patrol"])
	sentry.body.position = spot(0, 3)
	add_child(sentry.body)
	await seconds(2.5)
	check_eq(sentry.waypoints, [0, 0])
	check(sentry.meter.suspicion == 0.0 and mate.states.is_empty())


func test_a_search_spreads_behind_a_shut_door() -> void:
	walls = [Rect2(-6, -0.15, 5, 0.3), Rect2(1, -0.15, 5, 0.3)]
	await lay_out(Rect2(-6, -6, 12, 12))
	var door := add_block(Rect2(-1, -0.1, 2, 0.2))
	var sentry := add_sentry(3, 5, {"search_time": 60.0})
	var player: Node = add_character(Vector3(4, 0, -1.5))
	await ticks(5)
	sentry.guard.report(spot(0, 1), 65)
	check(await comes_to(sentry, 0, 1.2, 5.0))
	door.free()
	check(await until(func() -> bool: return sentry.guard.can_see(player), 20.0))


func test_a_new_guard_does_not_hear_the_last_noise_of_the_level_before() -> void:
	var old: Node = add_guard()
	await settle()
	make_noise(2, 0)
	old.free()
	var heard := record(add_guard().noise_heard)
	make_noise(3, 0)
	await ticks(5)
	check_eq(heard.map(func(noise: Array) -> Variant: return noise[0]), [spot(3, 0)])
