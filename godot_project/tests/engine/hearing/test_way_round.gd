extends "res://tests/support/stage.gd"
## HEARING_PATH. A wall runs along X at z = -1.5, with a doorway at x = 0 and its end at x = `end`.

const NOISE := Vector3(0.9, 1.6, -3)


func _add_mesh(rectangles: Array, layers: int) -> void:
	var region = make("NavigationRegion", {"navigation_layers": layers})
	var mesh = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	var corners = []
	for rect: Rect2 in rectangles:
		var polygon = PackedInt32Array()
		for corner in [rect.position, Vector2(rect.end.x, rect.position.y), rect.end, Vector2(rect.position.x, rect.end.y)]:
			var point = at(Vector3(corner.x, 0, corner.y))
			if point not in corners:
				corners.append(point)
			polygon.append(corners.find(point))
		mesh.add_polygon(polygon)
	mesh.vertices = corners
	region.set("navigation_polygon" if is_2d else "navigation_mesh", mesh)
	add_child(region)
	var server = NavigationServer2D if is_2d else NavigationServer3D
	var is_ready = func():
		OS.delay_msec(2)
		var map = region.get_navigation_map()
		return server.map_get_iteration_id(map) > 0 and server.map_get_closest_point_owner(map, at(NOISE)) == region.get_rid()
	check(await until(is_ready, 10))
	await settle()


## Returns the door.
func _add_rooms(end: float, navigation_layers := 1) -> Node:
	add_character(Vector3(0, 0, 45))
	add_floor()
	add_wall(Vector3(-10.5, 2, -1.5), Vector3(20, 4, 0.5))
	add_wall(Vector3((0.5 + end) / 2, 2, -1.5), Vector3(end - 0.5, 4, 0.5))
	var door = add_wall(Vector3(0, 2, -1.5), Vector3(1, 4, 0.2))
	var rectangles = []
	for span in [[-0.5, 0.5], [0.5, end], [end, end + 2]]:
		rectangles.append(Rect2(span[0], -1.25, span[1] - span[0], 6))
		rectangles.append(Rect2(span[0], -7.75, span[1] - span[0], 6))
		if span[0] != 0.5:
			rectangles.append(Rect2(span[0], -1.75, span[1] - span[0], 0.5))
	await _add_mesh(rectangles, navigation_layers)
	return door


func _listener(x := NOISE.x) -> Array:
	return record(add_guard({"hearing_mode": StealthGuard.HEARING_PATH}, Vector3(x, 1.6, 0)).noise_heard)


func _sound(radius: float) -> void:
	place(make("NoiseEmitter", {"radius": radius * metre}), NOISE).emit_noise()
	await ticks(1)


func test_a_closed_door_stops_sound_and_an_open_one_lets_it_round():
	var heard = _listener()
	var door = await _add_rooms(7.5)
	await _sound(8)
	check_eq(heard, [])
	door.position = at(Vector3(-5, 2, -1.5))
	await ticks(2)
	await _sound(8)
	if check_eq(heard.size(), 1):
		check_eq(heard[0][0], at(NOISE), "the true position")
		check(heard[0][1] < 1 - 3.0 / 8 and heard[0][1] > 0.4, "fainter than in a straight line")


func test_guards_beyond_the_radius_cost_no_path():
	var heard = _listener(6)
	await _add_rooms(7.5)
	await _sound(5)
	check_eq([heard, StealthServer.get_stats().paths], [[], 0])


func test_a_loud_noise_among_a_thousand_guards_spreads_its_paths_over_ticks():
	var listeners = range(1000).map(func(i): return _listener(2 + i * 0.003))
	(await _add_rooms(7.5)).free()
	await ticks(2)
	await _sound(20)
	var paths = []
	for i in 9:
		paths.append(StealthServer.get_stats().paths)
		await ticks(1)
	check(paths.min() >= 100 and paths.max() <= 128, "paths in each tick: %s" % [paths])
	check(listeners.all(func(heard): return heard.size() == 1), "all have heard it after ten ticks")


func test_a_gunshot_goes_before_the_footsteps_that_wait():
	var listeners = range(30).map(func(i): return _listener(2 + i * 0.1))
	(await _add_rooms(7.5)).free()
	var feet = place(make("NoiseEmitter", {"radius": 12 * metre, "tag": "step"}), NOISE)
	var gun = place(make("NoiseEmitter", {"radius": 40 * metre, "tag": "shot"}), NOISE + Vector3(1, 0, -3))
	var all_heard = func(tag, count):
		return listeners.all(func(heard): return heard.filter(func(noise): return noise[2] == tag).size() == count)
	await ticks(2)
	for tick in 60:
		feet.emit_noise()
		await ticks(1)
	gun.emit_noise()
	await ticks(2)
	check(all_heard.call(&"shot", 1), "the shot")
	await ticks(7)
	check(all_heard.call(&"step", 60), "every step")


func test_with_no_navigation_mesh_sound_is_muffled():
	var viewport = SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	add_character(Vector3(0, 0, 45), 2, viewport)
	add_wall(Vector3(0, 2, -1.5)).reparent(viewport)
	var guard = add_guard({"hearing_mode": StealthGuard.HEARING_PATH}, Vector3(NOISE.x, 1.6, 0), viewport)
	var heard = record(guard.noise_heard)
	await settle()
	place(make("NoiseEmitter", {"radius": 12 * metre}), NOISE, viewport).emit_noise()
	await ticks(1)
	check_eq(heard.map(func(noise): return noise[1]), [0.5])


func test_a_noise_inside_its_own_collider_goes_round():
	var heard = _listener()
	(await _add_rooms(7.5)).free()
	var crate = add_wall(NOISE, Vector3(0.5, 0.5, 0.5))
	await ticks(2)
	ClassDB.class_call_static(&"NoiseEmitter2D" if is_2d else &"NoiseEmitter", &"emit_at", crate, at(NOISE), 8 * metre)
	await ticks(1)
	check_eq(heard.size(), 1)


func test_sound_takes_its_way_on_any_navigation_layer():
	var heard = _listener()
	await _add_rooms(7.5, 2)
	await _sound(8)
	check_eq(heard, [], "the door stops it, where it would be muffled with no way at all")


func test_guards_may_be_freed_while_a_noise_is_on_its_way():
	var heard = _listener(2)
	var settings = {"hearing_mode": StealthGuard.HEARING_PATH}
	var others = range(60).map(func(_i): return add_guard(settings, Vector3(0.9, 1.6, 0)))
	var door = await _add_rooms(7.5)
	door.free()
	await ticks(2)
	await _sound(12)
	check_eq(heard, [], "the furthest guard waits for its path")
	others.map(func(other): other.free())
	await ticks(1)
	check_eq(heard.size(), 1)
