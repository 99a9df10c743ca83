extends "course.gd"
## What goes wrong only with whole layers of tiles.


func variants() -> Array:
	return ["2d physics", "2d navigation"]


func test_navigation_under_a_wall_layer_warns() -> void:
	var ground := await add_tiles([".....", ".....", "....."])
	var wall_layer := await add_tiles(["  #", "  #", "  #"])
	expect_message("runs under a wall")
	var pair := [add_walker(tile(ground, 0, 0)), add_walker(tile(ground, 0, 2))]
	await seconds(1.0)
	var text := "\n".join(pair[0].behavior.get_setup_warnings())
	check(text.contains(ground.name) and text.contains(wall_layer.name) and text.contains("cell (2, "), text)
	for y in 3:
		ground.erase_cell(Vector2i(2, y))
	check_eq(pair[0].behavior.get_setup_warnings(), PackedStringArray())


func test_a_guard_follows_tiles_that_are_edited() -> void:
	var layer := await add_tiles(["#######", "#..#..#", "#######"])
	var sentry := add_walker(tile(layer, 1, 1))
	send_to(sentry, tile(layer, 5, 1))
	await seconds(2.0)
	check_eq([sentry.blocks.size(), sentry.arrivals.size()], [1, 0])
	layer.set_cell(Vector2i(3, 1), 0, Vector2i.ZERO)
	while _off_mesh(layer.map_to_local(Vector2i(3, 1))) > 0.001:
		await slow_tick()
	check(await arrives(sentry, 4.0))


func test_it_does_not_try_to_pass_between_walls_that_touch_at_a_corner() -> void:
	var layer := await add_tiles([".....", "..#..", ".#...", "....."])
	var sentry := add_walker(tile(layer, 1, 1))
	send_to(sentry, tile(layer, 2, 2))
	var motion := await watch([sentry], 6.0, have_arrived.bind([sentry]))
	check(have_arrived([sentry]) and motion.blocks == 0, str(motion))


func test_sound_goes_round_by_more_than_4096_tiles() -> void:
	var row := func(y: int) -> String: return ".".repeat(50) + ("#" if y < 97 else ".") + ".".repeat(49)
	var layer := await add_tiles(range(100).map(row))
	var guard: Node = add_guard({"hearing_mode": StealthGuard2D.HEARING_PATH, "hearing_distance": 9000.0})
	guard.position = layer.map_to_local(Vector2i(47, 5))
	var heard := record(guard.noise_heard)
	await settle()
	NoiseEmitter2D.emit_at(layer, layer.map_to_local(Vector2i(53, 5)), 9000.0)
	await ticks(3)
	check_eq(heard.size(), 1)
