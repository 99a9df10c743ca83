extends "yard.gd"


func variants() -> Array:
	return ["3d"]


## Bakes the level's own collision, as a user would.
func bake_colliders() -> void:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, self)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	await add_region(mesh, Vector3.ZERO)


func test_it_falls_to_the_floor_and_walks_up_and_down_a_ramp() -> void:
	add_floor(30)
	add_wall(Vector3(0, 1, -11), Vector3(6, 2, 6))
	add_wall(Vector3(0, 0.82, -5.4), Vector3(3, 0.4, 5.5)).rotation.x = atan2(2, 5)
	await bake_colliders()
	var guard: Node = add_guard({}, Vector3(1, 1.6, 2))
	for sentry: Sentry in [add_sentry(0, 0), equip(guard, guard)]:
		var height: float = sentry.body.position.y
		sentry.body.position.y += 0.0 if sentry.body == guard else 1.0
		for goal: Vector3 in [Vector3(0, 2, -11), Vector3(-5, 0, 0)]:
			sentry.arrivals.clear()
			sentry.behavior.set_destination(goal)
			check(await arrives(sentry, 10.0), "to %s" % goal)
			check_near(sentry.body.position.y, goal.y + height, 0.3)
		sentry.body.free()


func test_it_climbs_a_ladder_and_finishes_the_climb_when_told_to_stop() -> void:
	add_floor(30)
	add_wall(Vector3(0, 1.5, -8), Vector3(6, 3, 6))
	await bake_colliders()
	add_child(make("NavigationLink", {"start_position": Vector3(0, 0, -4), "end_position": Vector3(0, 3, -6)}))
	var sentry := add_sentry(0, 0)
	await await_link(Vector3(0, 0, -4), Vector3(0, 3, -6))
	sentry.behavior.change_state(&"idle")
	sentry.behavior.set_destination(Vector3(0, 3, -9))
	check(await until(func() -> bool: return sentry.body.position.y > 1.0, 4.0))
	sentry.behavior.stop()
	await seconds(3.0)
	check_near(sentry.body.position, Vector3(0, 3, -6), 0.3)
	sentry.behavior.set_destination(Vector3(0, 0, 0))
	check(await arrives(sentry, 7.0))
	check_near(sentry.body.position, Vector3.ZERO, 0.55)
