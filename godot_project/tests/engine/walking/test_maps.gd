extends "course.gd"
## A guard keeps to its own navigation layers, its own piece of mesh and its own map.


func square_mesh(half_side: float) -> Resource:
	var mesh: Resource = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	mesh.vertices = _corners(Rect2(-half_side, -half_side, half_side * 2, half_side * 2))
	mesh.add_polygon([0, 1, 2, 3])
	return mesh


func test_wandering_keeps_to_its_navigation_layers() -> void:
	add_ground()
	await add_region(square_mesh(2), spot(0, 0))
	var barred: Node = make("NavigationRegion", {"navigation_layers": 2})
	barred.set("navigation_polygon" if is_2d else "navigation_mesh", square_mesh(20))
	level.add_child(barred)
	await _await_region(spot(15, 15), barred.get_rid())
	var sentry := add_walker(Vector2.ZERO, [], {"post_mode": StealthBehavior.POST_WANDER})
	var motion := await watch([sentry], 60.0)
	check(motion.blocks == 0 and motion.moving_ticks > 0, str(motion))
	check(Rect2(-2, -2, 4, 4).grow(0.05).has_point(where(sentry)), "at %s" % where(sentry))


func test_it_waits_for_its_own_piece_of_navigation() -> void:
	allow_message("no navigation mesh")
	add_ground(Rect2(-10, -10, 20, 20))
	var mesh := baked_mesh()
	var far: Node = make("NavigationRegion", {"navigation_polygon" if is_2d else "navigation_mesh": mesh})
	place(far, Vector3(100, 0, 0))
	await _await_region(spot(0, 0), far.get_rid())
	var sentry := add_walker(Vector2.ZERO, [Vector2(0, -5), Vector2(0, 5)])
	await seconds(15.0)
	check_near(where(sentry), Vector2.ZERO, 1.0, "with no mesh under it")
	await add_region(mesh, spot(0, 0))
	sentry.waypoints.clear()
	check(await until(func() -> bool: return sentry.waypoints.size() >= 2, 20.0), "it patrols once the mesh is there")


func test_it_walks_on_a_map_that_was_made_on_the_server() -> void:
	add_ground()
	# The world's own map leads straight through the place where the other has a hole.
	await bake_level()
	var hole := Rect2(-3, -4, 6, 2)
	var block := add_block(hole)
	var mesh := baked_mesh()
	block.free()
	var server := _server()
	var map: RID = server.map_create()
	var region: RID = server.region_create()
	server.map_set_active(map, true)
	server.region_set_map(region, map)
	server.call("region_set_navigation_polygon" if is_2d else "region_set_navigation_mesh", region, mesh)
	while not server.map_get_iteration_id(map) or server.map_get_closest_point_owner(map, spot(0, 0)) != region:
		await slow_tick()
	var sentry := add_walker(Vector2.ZERO)
	sentry.behavior.set_navigation_map(map)
	send_to(sentry, Vector2(0, -7))
	await until(func() -> bool: return have_arrived([sentry]) or hole.has_point(where(sentry)), 12.0)
	check(have_arrived([sentry]) and sentry.blocks.is_empty(), "at %s" % where(sentry))
	sentry.body.free()
	server.free_rid(region)
	server.free_rid(map)
