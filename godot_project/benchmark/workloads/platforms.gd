extends "res://benchmark/workload.gd"
## Side-on guards in a tower of platforms, beside the same guards on patrols that need no jump. Then all are sent to one
## place at once, through a level that nothing is known of.

const TILES := preload("res://demo/rooftops/tiles.tres")
const GUARD := preload("res://demo/rooftops/guard.tscn")
const TILE := 32.0
const STOREY := 4
const BAY := 12

var _behaviors: Array[StealthBehavior2D] = []
var _arrivals := 0
var _blocks := 0


func run() -> void:
	var size := Vector2i(2, 2) if quick else Vector2i(10, 10)
	_build(size)
	var level := await _patrol(size, 0)
	var jumping := await _patrol(size, 1)
	var count := _behaviors.size()
	report(
		(
			"%d side-on guards that jump between storeys cost %.2f times as much as on one floor (%.1f and %.1f us each)"
			% [count, jumping / level, jumping / count, level / count]
		),
		{"guards": count, "level_usec": level, "jumping_usec": jumping, "ratio": jumping / level}
	)
	await _send_all(_feet(size.x * BAY - 3, size.y - 1), jumping)


## Each bay has a gap, and gratings that lead up to the next storey.
func _build(size: Vector2i) -> void:
	var map := TileMapLayer.new()
	map.tile_set = TILES
	for storey: int in size.y + 1:
		for x: int in size.x * BAY:
			if x % BAY != 0:
				map.set_cell(Vector2i(x, -storey * STOREY), 0, Vector2i(int(storey > 0 and x % BAY in [5, 6]), 0))
			if x % BAY in [5, 6]:
				map.set_cell(Vector2i(x, -storey * STOREY - 2), 0, Vector2i(1, 0))
	add_child(map)
	var player := Node2D.new()
	player.position.y = 1000.0
	player.add_child(StealthTarget2D.new())
	add_child(player)


func _feet(x: int, storey: int) -> Vector2:
	return Vector2(x + 0.5, -storey * STOREY) * TILE


## The median tick with a new guard in each bay, whose second waypoint is that many storeys up.
func _patrol(size: Vector2i, rise: int) -> float:
	for behavior: StealthBehavior2D in _behaviors:
		behavior.owner.free()
	_behaviors.clear()
	for index: int in size.x * size.y:
		var start := Vector2i(index % size.x * BAY + 2, floori(float(index) / size.x))
		_add_guard([_feet(start.x, start.y), _feet(start.x + 7, start.y + rise)])
	_arrivals = 0
	await ticks(120)
	var time := median(await time_ticks(600))
	if _arrivals < 2 * _behaviors.size() or _blocks > 0:
		fail("%d guards came to %d waypoints, and were blocked %d times" % [_behaviors.size(), _arrivals, _blocks])
	return time


func _add_guard(stops: Array[Vector2]) -> void:
	var route := Path2D.new()
	route.curve = Curve2D.new()
	for stop: Vector2 in stops:
		route.curve.add_point(stop)
	add_child(route)
	var body: CharacterBody2D = GUARD.instantiate()
	body.position = stops[0]
	body.get_node(^"StealthGuard2D/FovMesh2D").free()
	var behavior: StealthBehavior2D = body.get_node(^"StealthGuard2D/StealthBehavior2D")
	behavior.route = route
	behavior.waypoint_reached.connect(func(_index: int) -> void: _arrivals += 1)
	behavior.path_blocked.connect(func(_place: Vector2) -> void: _blocks += 1)
	add_child(body)
	_behaviors.append(behavior)


func _send_all(place: Vector2, usual: float) -> void:
	for behavior: StealthBehavior2D in _behaviors:
		behavior.change_state(&"idle")
	await ticks(60)
	StealthServer.refresh_mirror()
	for behavior: StealthBehavior2D in _behaviors:
		behavior.set_destination(place)
	var is_lost := func(behavior: StealthBehavior2D) -> bool:
		return behavior.get_navigation_path().is_empty() and not behavior.is_at_destination()
	var times := PackedFloat64Array()
	while _behaviors.any(is_lost) and times.size() < 1200:
		var start := Time.get_ticks_usec()
		await ticks(1)
		times.append(Time.get_ticks_usec() - start)
	if _behaviors.any(is_lost) or _blocks > 0:
		fail("%d guards found no way, and %d were blocked" % [_behaviors.filter(is_lost).size(), _blocks])
	var worst: float = Array(times).max()
	report(
		(
			"%d side-on guards have a path across an unknown level in %d ticks: the worst is %.1f times a patrol's (%.2f ms)"
			% [_behaviors.size(), times.size(), worst / usual, worst / 1000]
		),
		{"guards": _behaviors.size(), "ticks": times.size(), "worst_usec": worst, "ratio": worst / usual}
	)
