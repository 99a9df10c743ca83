extends "sample_case.gd"


func walk(player: Node, metres: float) -> void:
	for tick in roundi(metres / 0.05):
		player.position.x += 0.05
		await ticks(1)
	await ticks(2)


func test_footsteps_carry_ten_metres_and_draw_a_guard() -> void:
	await lay_out_hall()
	var sentry := add_sentry(0, 0)
	var heard := record(sentry.guard.noise_heard)
	var player := add_intruder(-2, 10.5)
	var emitter: Node = place(make("NoiseEmitter", {"step_distance": 0.8}), Vector3.ZERO, player)
	var steps := record(emitter.noise_emitted)
	await settle()
	await walk(player, 4.2)
	check_eq(steps.size(), 5, "footsteps")
	check_eq(heard.size(), 0, "heard from beyond 10 m")
	move(player, -1, 9)
	await walk(player, 1.0)
	check(heard.size() > 0 and sentry.meter.suspicion > 0.0, "heard from within 10 m")
	move(player, -2, 5)
	await walk(player, 4.0)
	player.free()
	check(await until(func() -> bool: return where(sentry).y > 3.5, 15.0), "it comes to look")


func test_the_stone_draws_a_guard_to_where_it_lands() -> void:
	await lay_out_hall()
	var sentry := add_sentry(0, 0)
	var heard := record(sentry.guard.noise_heard)
	var stone: RigidBody3D = sample("hearing.md", "extends RigidBody3D").new()
	stone.add_child(box_shape(Vector3.ONE * 0.2))
	place(stone, Vector3(0, 2, 4))
	await seconds(0.4)
	check_eq(heard.size(), 0, "noises in flight")
	check(await until(func() -> bool: return where(sentry).distance_to(Vector2(0, 4)) < 1.5, 15.0), "it walks there")
	if check_eq(heard.size(), 1, "noises"):
		check_near(heard[0][0], Vector3(0, 0.1, 4), 0.3, "where")
		check_eq(heard[0][2], &"stone", "tag")


func test_rain_is_not_heard() -> void:
	var guard: Node = place(sample("hearing.md", "_modify_noise").new(), EYE)
	var meter := add_meter(guard)
	var heard := record(guard.noise_heard)
	await settle()
	NoiseEmitter.emit_at(level, EYE + Vector3.BACK * 5, 10.0, 1.0, &"rain")
	await ticks(2)
	check_eq([heard.size(), meter.suspicion], [0, 0.0], "rain")
	NoiseEmitter.emit_at(level, EYE + Vector3.BACK * 5, 10.0, 1.0, &"shot")
	await ticks(2)
	check_near(meter.suspicion, guard.noise_suspicion * 0.5, 0.01, "another noise, by the page's formula")
