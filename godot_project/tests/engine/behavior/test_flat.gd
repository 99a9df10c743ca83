extends "yard.gd"
## What only 2D has: tiles, and games seen from the side. Positions here are pixels.

const MAZE := ["#########", "#...#...#", "#.#.#.#.#", "#.#...#.#", "#########"]


func variants() -> Array:
	return ["2d physics", "2d navigation"]


## Tiles of 32 pixels. `#` collides, and `.` has navigation right up to its edges.
func add_tiles(rows: Array) -> void:
	var square := PackedVector2Array([Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)])
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(64, 32, false, Image.FORMAT_L8))
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i(0, 0))
	atlas.create_tile(Vector2i(1, 0))
	var ground := NavigationPolygon.new()
	ground.vertices = square
	ground.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i(0, 0), 0).set_navigation_polygon(0, ground)
	atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i(1, 0), 0).set_collision_polygon_points(0, 0, square)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for y in rows.size():
		for x: int in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, Vector2i(int(rows[y][x] == "#"), 0))
	add_child(layer)
	await ticks(2)
	var map := get_viewport().find_world_2d().navigation_map
	for cell in layer.get_used_cells_by_id(0, Vector2i(0, 0)):
		var centre := tile(cell.x, cell.y)
		while not NavigationServer2D.map_get_closest_point(map, centre).is_equal_approx(centre):
			OS.delay_usec(300)
			await ticks(1)


func tile(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 0.5) * 32


func add_walker(position: Vector2, properties := {}) -> Sentry:
	var sentry := add_sentry(0, 0, properties)
	sentry.body.position = position
	sentry.body.get_child(0).shape.radius = 12
	if properties.has("side_on"):
		sentry.body.motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	return sentry


func test_a_body_of_12_pixels_rounds_tiles_of_32() -> void:
	await add_tiles(MAZE)
	for box: float in [0, 12, 24]:
		for mode: int in [CharacterBody2D.MOTION_MODE_FLOATING, CharacterBody2D.MOTION_MODE_GROUNDED]:
			var sentry := add_walker(tile(1, 3))
			sentry.body.motion_mode = mode
			if box:
				sentry.body.get_child(0).shape = RectangleShape2D.new()
				sentry.body.get_child(0).shape.size = Vector2(box, box)
			sentry.behavior.set_destination(tile(7, 3))
			check(await arrives(sentry, 8.0), "box %s, mode %d, at %s" % [box, mode, sentry.body.position])
			check(sentry.body.rotation == 0.0 and sentry.behavior.get_setup_warnings().is_empty())
			sentry.body.free()


func test_a_search_follows_corridors_one_tile_wide() -> void:
	await add_tiles(MAZE)
	var sentry := add_walker(tile(1, 3))
	var player: Node = add_character(Vector3.ZERO)
	player.position = tile(7, 3)
	await settle()
	sentry.guard.report(tile(3, 1), 65.0)
	check(await until(func() -> bool: return sentry.guard.can_see(player), 15.0))


func test_side_on_it_falls_patrols_to_the_ledge_and_flips_by_scale() -> void:
	await add_tiles(["", "", "", "######  ###"])
	var route := add_route([Vector2.ZERO, Vector2.ZERO])
	route.get_child(0).position = tile(9, 2)
	route.get_child(1).position = tile(1, 2)
	for mode: int in [StealthBehavior.TURN_BODY, StealthBehavior.TURN_GUARD]:
		var sentry := add_walker(tile(3, 1), {"side_on": true, "route": route, "turn_mode": mode})
		check(await until(func() -> bool: return sentry.waypoints == [0], 3.0))
		check(sentry.body.position.x > 150 and sentry.body.position.x < 192, "at %s" % sentry.body.position)
		await ticks(2)
		check_near(sentry.guard.global_transform.x, Vector2.LEFT, 1e-4)
		check_near(sentry.guard.global_transform.y, Vector2.DOWN, 1e-4, "not upside down")
		check_near(sentry.body.global_transform.x, Vector2.RIGHT if mode else Vector2.LEFT, 1e-4)
		check(await until(func() -> bool: return sentry.waypoints == [0, 1, 0], 6.0))
		check(sentry.body.is_on_floor() and sentry.behavior.get_setup_warnings().is_empty())
		sentry.body.free()


func test_side_on_it_turns_to_a_noise_chases_searches_and_returns() -> void:
	await add_tiles(["", "", "#                  #", "####################"])
	var sentry := add_walker(tile(12, 2), {"side_on": true})
	var player: Node = add_character(Vector3.ZERO)
	player.position = tile(5, 2)
	var catches := record(sentry.meter.target_caught)
	await seconds(0.5)
	NoiseEmitter2D.emit_at(player, player.position, 500, 0.6, &"step")
	check(await until(func() -> bool: return not catches.is_empty(), 6.0))
	player.free()
	check(await enters(sentry, &"patrol", 15.0))
	check_eq(sentry.states, ["alert", "search", "chase", "search", "return", "patrol"])
	check_near(sentry.body.position.x, tile(12, 2).x, 16.1)


func test_side_on_a_tall_guard_comes_near_enough_to_catch_a_short_target() -> void:
	add_wall(Vector3(2, 0, 0), Vector3(1, 1, 60))
	var sentry := add_walker(Vector2.ZERO, {"side_on": true})
	sentry.body.get_child(0).shape = make("RectangleShape", {"size": Vector2(20, 96)})
	var player: Node = add_character(Vector3(1, 0, -4))
	player.get_child(0).shape = make("RectangleShape", {"size": Vector2(16, 32)})
	var caught := record(sentry.meter.target_caught)
	check(await until(func() -> bool: return not caught.is_empty(), 8.0))
