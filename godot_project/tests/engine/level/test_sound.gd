extends "house.gd"


func variants() -> Array:
	return ["3d", "2d", "3d mirrored", "2d mirrored"]


func add_listener(x: float, z: float, properties := {}) -> Node:
	var settings := {"hearing_distance": 100 * metre, "view_distance": 0, "close_distance": 0}
	return add_guard(properties.merged(settings), Vector3(x, 1.6, z), level)


## The intensity at which a guard hears a noise at the height of its ear. 0 if it does not.
func loudness(guard: Node, x: float, z: float, radius: float) -> float:
	await settle()
	var heard := record(guard.noise_heard)
	var source: Node = place(make("NoiseEmitter", {"radius": radius * metre}), Vector3(x, 1.6, z))
	source.emit_noise()
	await ticks(12)
	source.free()
	return heard[0][1] if heard else 0.0


func add_pane(z: float, loss: Variant, layer := 1) -> Node:
	var pane: Node = add_wall(Vector3(0, 2, z), Vector3(30, 4, 0.4), layer)
	if loss != null:
		pane.set_meta(&"stealth_sound_loss", loss)
	return pane


func test_each_obstacle_takes_its_own_share() -> void:
	var guard := add_listener(0, 0)
	add_pane(-1, 0.2)
	check_near(await loudness(guard, 0, -6, 40), 1 - 6 / 32.0, 0.001, "one pane")
	add_pane(-2, 0.5)
	check_near(await loudness(guard, 0, -6, 40), 1 - 6 / 16.0, 0.001, "two")
	add_pane(-3, null)
	add_pane(-4, null)
	check_near(await loudness(guard, 0, -6, 40), 1 - 6 / 8.0, 0.001, "plain walls halve it once")
	add_pane(-5, 1)
	check_eq(await loudness(guard, 0, -6, 400), 0.0, "a soundproof wall behind them")


func test_glass_muffles_and_does_not_hide() -> void:
	var guard := add_listener(0, 0, {"view_distance": 15 * metre})
	var intruder := add_intruder(0, -6)
	add_pane(-3, 0.25, 8)
	check_near(await loudness(guard, 0, -6, 20), 0.7, 0.001)
	guard.sound_mask = 1 | 8
	check_near(await loudness(guard, 0, -6, 20), 0.6, 0.001)
	check(guard.can_see(intruder))


func test_a_wrong_loss_is_named() -> void:
	expect_message("stealth_sound_loss is no number")
	var guard := add_listener(0, 0)
	add_pane(-3, "half")
	check_near(await loudness(guard, 0, -6, 20), 0.4, 0.001, "as a plain wall")


func test_a_gunshot_is_heard_behind_a_shut_door() -> void:
	var door: Node = (await lay_out_rooms())[0]
	var ahead := add_listener(0, 3, {"hearing_mode": StealthGuard.HEARING_PATH})
	var aside := add_listener(6, 2, {"hearing_mode": StealthGuard.HEARING_PATH})
	check_near(await loudness(ahead, 0, -3, 40), 0.7, 0.001, "through the door")
	check_near(await loudness(aside, 0, -3, 40), 0.53, 0.04, "round the corner and through the door")
	check_eq(await loudness(ahead, 0, -3, 10), 0.0, "footsteps")
	door.sound_loss = 1.0
	check_eq(await loudness(ahead, 0, -3, 40), 0.0, "a soundproof door")
	door.open()
	await seconds(1.0)
	check_near(await loudness(ahead, 0, -3, 10), 0.4, 0.001, "an open door")


func test_a_longer_open_way_is_found() -> void:
	var doors: Array = await lay_out_rooms([0.0, 3.0, 6.0], false, {"sound_loss": 0.9})
	var guard := add_listener(0, 3, {"hearing_mode": StealthGuard.HEARING_PATH})
	check_eq(await loudness(guard, 0, -3, 25), 0.0, "all are shut")
	doors[2].free()
	check_near(await loudness(guard, 0, -3, 25), 1 - 13.4 / 25, 0.06, "past two shut doors")
	check_eq(await loudness(guard, 0, -3, 12), 0.0, "too far round")
	doors[0].sound_loss = 0.1
	check_near(await loudness(guard, 0, -3, 25), 1 - 6 / 22.5, 0.001, "through is louder")
