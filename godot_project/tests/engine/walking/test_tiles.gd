extends "course.gd"
## On square, isometric and hexagonal tiles, a body that fits arrives, and two share a corridor.

const MAZE := ["#########", "#...#...#", "#.#.#.#.#", "#.#...#.#", "#########"]
const ISOMETRIC := TileSet.TILE_SHAPE_ISOMETRIC


func variants() -> Array:
	return ["2d physics", "2d navigation"]


func share_a_corridor(width: int) -> void:
	var rows := ["#".repeat(14)]
	for _row in width:
		rows.append("#%s#" % ".".repeat(12))
	var layer := await add_tiles(rows + [rows[0]])
	var ends := [tile(layer, 1, 1), tile(layer, 12, 1)]
	var pair := [add_walker(ends[0], [ends[1], ends[0]], {}, 11 / metre), add_walker(ends[1], ends, {}, 11 / metre)]
	var motion := await watch(pair, 60.0)
	check(motion.reversals <= 2 and motion.backward_share() <= 0.02 and motion.fewest_waypoints >= 4, str(motion))


## The radii are in pixels. Without walls, the maze is a causeway through empty cells.
func walk_the_maze(size: Vector2i, shape: TileSet.TileShape, has_walls: bool, radii: Array) -> void:
	var rows := MAZE.map(func(row: String) -> String: return row if has_walls else row.replace("#", " "))
	var layer := await add_tiles(rows, size, shape)
	for radius: float in radii:
		var sentry := add_walker(tile(layer, 1, 3), [], {}, radius / metre)
		var goal := tile(layer, 7, 3)
		send_to(sentry, goal)
		var worst := 0.0
		for _tick in _ticks_in(20.0):
			await ticks(1)
			worst = maxf(worst, _off_mesh(sentry.body.position) * metre)
			if sentry.behavior.is_at_destination():
				break
		check(
			sentry.behavior.is_at_destination() and where(sentry).distance_to(goal) * metre < 17,
			"radius %d stopped in cell %s" % [radius, layer.local_to_map(sentry.body.position)]
		)
		check_near(worst, 0.0, 1.0, "pixels off the walkable cells with radius %d" % radius)
		sentry.body.free()


func test_two_share_a_corridor_of_two_tiles_with_the_route_along_its_wall() -> void:
	await share_a_corridor(2)


func test_two_share_a_corridor_of_three_tiles() -> void:
	await share_a_corridor(3)


func test_two_share_a_corridor_too_narrow_to_pass_in() -> void:
	await share_a_corridor(1)


func test_a_square_body_rounds_tile_corners() -> void:
	var layer := await add_tiles(
		["###########", "#....#....#", "#.##.#.##.#", "#.##...##.#", "####.######", "#.........#", "###########"]
	)
	var stops := [tile(layer, 9, 3), tile(layer, 1, 5), tile(layer, 1, 3)]
	var sentry := add_walker(stops[2], stops)
	make_boxy(sentry, 24 / metre, 24 / metre)
	var motion := await watch([sentry], 90.0, func() -> bool: return sentry.waypoints.size() >= 6)
	check(motion.blocks == 0 and motion.fewest_waypoints >= 6, str(motion))


func test_a_way_round_of_more_than_4096_tiles() -> void:
	var rows := range(100).map(func(y: int) -> String: return ".".repeat(50) + ("#" if y < 97 else ".") + ".".repeat(49))
	var layer := await add_tiles(rows)
	var sentry := add_walker(tile(layer, 47, 5), [], {}, 10 / metre)
	send_to(sentry, tile(layer, 53, 5))
	check(await arrives(sentry, 130.0), "stopped in cell %s" % layer.local_to_map(sentry.body.position))


func test_a_square_maze() -> void:
	await walk_the_maze(Vector2i(32, 32), TileSet.TILE_SHAPE_SQUARE, true, [10])


## The corridors are 28.6 pixels wide.
func test_an_isometric_maze() -> void:
	await walk_the_maze(Vector2i(64, 32), ISOMETRIC, true, range(4, 14))


func test_an_isometric_causeway() -> void:
	await walk_the_maze(Vector2i(64, 32), ISOMETRIC, false, [10])


func test_a_small_isometric_maze() -> void:
	await walk_the_maze(Vector2i(32, 16), ISOMETRIC, true, [5])


func test_a_small_isometric_causeway() -> void:
	await walk_the_maze(Vector2i(32, 16), ISOMETRIC, false, [5])


## The gaps between walls are 27.8 pixels wide.
func test_a_hexagonal_maze() -> void:
	await walk_the_maze(Vector2i(48, 56), TileSet.TILE_SHAPE_HEXAGON, true, [5, 10, 13])


func test_a_hexagonal_causeway() -> void:
	await walk_the_maze(Vector2i(48, 56), TileSet.TILE_SHAPE_HEXAGON, false, [10])


func test_the_largest_body_fits_the_mazes() -> void:
	for kind: Array in [[Vector2i(64, 32), ISOMETRIC], [Vector2i(48, 56), TileSet.TILE_SHAPE_HEXAGON]]:
		await clear()
		var layer := await add_tiles(MAZE, kind[0], kind[1])
		var body: Node = add_character(Vector3.ZERO, 4)
		body.position = layer.map_to_local(Vector2i(1, 3))
		body.get_child(0).shape.radius = 13.0
		await ticks(2)
		for cell: Vector2i in [Vector2i(1, 1), Vector2i(3, 1), Vector2i(3, 3), Vector2i(5, 3), Vector2i(5, 1)]:
			check_eq(body.move_and_collide(layer.map_to_local(cell) - body.position), null, "on the way to %s" % cell)
