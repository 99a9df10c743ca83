extends "course.gd"
## Random rooms, doorways, bodies and trips. Every trip ends in arrival, and nobody leaves the mesh, shakes, walks
## backward or stands for long.
##
## STEALTH_WALKING_SEEDS in the environment runs more seeds than the three here.

## Metres on a side of a cell in 3D, and the radius that the mesh is baked for.
const CELL := 1.2
const AGENT_RADIUS := 0.4
## Each kind of tile: its shape, its size, and the pixels between the walls of a doorway of one cell.
const TILES := [
	[TileSet.TILE_SHAPE_SQUARE, Vector2i(32, 32), 32.0],
	[TileSet.TILE_SHAPE_ISOMETRIC, Vector2i(64, 32), 28.6],
	[TileSet.TILE_SHAPE_HEXAGON, Vector2i(48, 56), 27.8],
]
const TRIPS := 3
const MOST_SECONDS := 150.0
const LONGEST_STAND := 20.0

var _random := RandomNumberGenerator.new()
## Rows of "#" and ".".
var _rows := []
## Cells inside rooms, far enough from walls and from each other that a guard standing on one can be passed.
var _spots: Array[Vector2i] = []
var _layer: TileMapLayer


func test_every_trip_ends_in_arrival() -> void:
	var seeds := maxi(3, OS.get_environment("STEALTH_WALKING_SEEDS").to_int())
	time_limit = 60.0 * seeds
	for level_seed in range(1, seeds + 1):
		await clear()
		await _play(level_seed)


func _play(level_seed: int) -> void:
	_random.seed = hash(level_seed)
	_plan_rooms()
	var tiles: Array = TILES[level_seed % TILES.size()]
	if is_2d:
		_layer = await add_tiles(_rows, tiles[1], tiles[0])
	else:
		await _build_rooms()
	var largest: float = 0.42 * tiles[2] / metre if is_2d else AGENT_RADIUS
	var sentries := []
	for _index in _random.randi_range(1, 12):
		sentries.append(_add_random_walker(_place_of(_spots.pop_at(_random.randi() % _spots.size())), largest))
	# A guard's last trip is to where it started, where no other is sent.
	var trips := []
	for sentry: Sentry in sentries:
		var goals := []
		for _trip in TRIPS - 1:
			goals.append(_place_of(_spots[_random.randi() % _spots.size()]))
		if goals[0] == goals[1]:
			goals.pop_back()
		trips.append(goals + [where(sentry)])
		send_to(sentry, goals[0])
	var title := "seed %d, %d guards" % [level_seed, sentries.size()]
	var motion := await watch(sentries, MOST_SECONDS, _send_on.bind(sentries, trips, title))
	for index in sentries.size():
		if not trips[index].is_empty():
			check(false, "%s: guard %d at %s never got to %s" % [title, index, where(sentries[index]), trips[index][0]])
	_check_motion(motion, "off_mesh", motion.off_mesh <= 0.05, title)
	_check_motion(motion, "reversals", motion.reversals <= sentries.size(), title)
	_check_motion(motion, "backward", motion.backward_share() < 0.01, title)
	_check_motion(motion, "longest_stand", motion.longest_stand <= LONGEST_STAND, title)


## Starts the next trip of each guard that has arrived. True once no trip is left.
func _send_on(sentries: Array, trips: Array, title: String) -> bool:
	var is_done := true
	for index in sentries.size():
		var sentry: Sentry = sentries[index]
		var goals: Array = trips[index]
		if not goals.is_empty() and not sentry.arrivals.is_empty():
			check_near(where(sentry), goals.pop_front(), 0.6, "%s: where guard %d arrived" % [title, index])
			if not goals.is_empty():
				send_to(sentry, goals[0])
		is_done = is_done and goals.is_empty()
	return is_done


func _check_motion(motion: Motion, measure: String, holds: bool, title: String) -> void:
	var culprit: Array = motion.culprits.get(measure, [-1, Vector2.INF])
	check(holds, "%s: %s, by guard %d at %s (%s)" % [title, measure, culprit[0], culprit[1], motion])


## A round or square body that stays within the radius however it is turned.
func _add_random_walker(start: Vector2, largest_radius: float) -> Sentry:
	var radius := largest_radius * _random.randf_range(0.55, 1.0)
	var sentry := add_walker(start, [], {}, radius)
	if _random.randf() < 0.4:
		make_boxy(sentry, radius * sqrt(2), radius * sqrt(2))
	return sentry


## Two rows of rooms. Each row is joined from end to end, and the rows in at least one place.
func _plan_rooms() -> void:
	var columns := _wall_lines(_random.randi_range(2, 3))
	var lines := _wall_lines(2)
	_rows.clear()
	_spots.clear()
	for y in lines[-1] + 1:
		_rows.append("")
		for x in columns[-1] + 1:
			_rows[y] += "#" if x in columns or y in lines else "."
	var joined := _random.randi() % (columns.size() - 1)
	for column in columns.size() - 1:
		for line in 2:
			var room := Rect2i(columns[column] + 1, lines[line] + 1, 0, 0)
			room.end = Vector2i(columns[column + 1], lines[line + 1])
			for x in range(room.position.x + 1, room.end.x - 1, 2):
				for y in range(room.position.y + 1, room.end.y - 1, 2):
					_spots.append(Vector2i(x, y))
			if column > 0:
				_cut_doorway(room.position + Vector2i.LEFT, Vector2i.DOWN, room.size.y)
			if line > 0 and (column == joined or _random.randf() < 0.4):
				_cut_doorway(room.position + Vector2i.UP, Vector2i.RIGHT, room.size.x)


func _wall_lines(rooms: int) -> Array[int]:
	var lines: Array[int] = [0]
	for _room in rooms:
		lines.append(lines[-1] + _random.randi_range(6, 8))
	return lines


func _cut_doorway(wall_start: Vector2i, along: Vector2i, wall_length: int) -> void:
	var width := 1 if _random.randf() < 0.7 else 2
	var offset := _random.randi_range(0, wall_length - width)
	for step in width:
		var cell := wall_start + along * (offset + step)
		_rows[cell.y] = _rows[cell.y].left(cell.x) + "." + _rows[cell.y].substr(cell.x + 1)


func _build_rooms() -> void:
	add_ground(Rect2(0, 0, _rows[0].length() * CELL, _rows.size() * CELL))
	for y in _rows.size():
		var start: int = _rows[y].find("#")
		while start >= 0:
			var end: int = _rows[y].length() - _rows[y].substr(start).lstrip("#").length()
			add_block(Rect2(start * CELL, y * CELL, (end - start) * CELL, CELL))
			start = _rows[y].find("#", end)
	await bake_level(AGENT_RADIUS, FINE_CELL)


func _place_of(cell: Vector2i) -> Vector2:
	return tile(_layer, cell.x, cell.y) if is_2d else (Vector2(cell) + Vector2(0.5, 0.5)) * CELL
