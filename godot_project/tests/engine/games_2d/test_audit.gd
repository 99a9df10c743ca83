extends "platform_case.gd"

const Props := preload("../level_tools/props.gd")

var _level: Node2D


func variants() -> Array:
	return ["2d"]


func before_each() -> void:
	_level = Node2D.new()
	await super()


func after_each() -> void:
	_level.free()
	super()


## The audit's findings for a route with those stops, in a scene that is in no tree.
func _strays(stops: Array, side_on: bool) -> Array:
	var behavior: Node = Props.add(Props.add(_level, StealthGuard2D.new()), StealthBehavior2D.new())
	behavior.side_on = side_on
	behavior.route = Props.add(_level, Node2D.new(), "Route")
	behavior.route.position = Vector2(100, 0)
	for stop: Vector2 in stops:
		Props.add(behavior.route, Marker2D.new()).position = stop - Vector2(100, 0)
	var messages := StealthLevelTools.audit(_level).map(func(finding): return finding.message)
	return messages.filter(func(text): return text.begins_with("Waypoint")).map(func(text): return text.get_slice(",", 0))


func test_it_finds_waypoints_off_regions_and_tiles() -> void:
	Props.region_2d(_level, Rect2(0, 0, 100, 100)).position = Vector2(200, 0)
	await build(["_#"])
	tiles.tile_set.add_navigation_layer()
	var polygon := NavigationPolygon.new()
	polygon.vertices = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	polygon.add_polygon([0, 1, 2, 3])
	tiles.get_cell_tile_data(Vector2i.ZERO).set_navigation_polygon(0, polygon)
	tiles.reparent(_level, false)
	var found := _strays([Vector2(250, 50), Vector2(8, 8), Vector2(28, 8), Vector2(250, 140)], false)
	var expected := ["Waypoint 2 of Route is 12 px", "Waypoint 3 of Route is 40 px"]
	check_eq(found, expected.map(func(text): return text + " off the navigation mesh"))


func test_it_finds_side_on_waypoints_in_the_air_and_in_the_ground() -> void:
	await build(["", "", "####--", "####", "####", "####"])
	tiles.reparent(_level, false)
	var found := _strays([feet(1, 1), feet(5, 0), feet(1, 1.3), feet(9, 1), feet(1, 4.5)], true)
	var expected := ["3 of Route has no floor within 64 px below it", "4 of Route is inside a wall or the ground"]
	check_eq(found, expected.map(func(text): return "Waypoint " + text))
