extends "yard.gd"


func variants() -> Array:
	return ["3d physics", "3d navigation"]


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


## A default bake leads onto the ramp over its low side, where it is about 0.35 m high.
func add_ledge_with_a_ramp() -> void:
	add_floor(30)
	add_wall(Vector3(0, 0.75, -6), Vector3(6, 1.5, 6))
	add_wall(Vector3(5.9, 0.65, -6), Vector3(6.2, 0.2, 4)).rotation.z = -atan2(1.5, 6)
	await bake_colliders()


func test_it_steps_onto_the_side_of_a_ramp_or_goes_round_to_its_foot() -> void:
	await add_ledge_with_a_ramp()
	for start: Vector2 in [Vector2(0, 0), Vector2(5, 2), Vector2(9, 0)]:
		for height: float in [0.5, 0.0]:
			var sentry := add_sentry(start.x, start.y, {"step_height": height})
			sentry.behavior.change_state(&"idle")
			sentry.behavior.set_destination(Vector3(0, 1.5, -5))
			await until(func() -> bool: return sentry.arrivals.size() + sentry.blocks.size() > 0, 20.0)
			check_eq([sentry.arrivals.size(), sentry.blocks.size()], [1, 0], "from %s" % start)
			sentry.body.free()


func test_it_climbs_stairs_with_no_ramp_collider() -> void:
	add_floor(30)
	for step in 8:
		add_wall(Vector3(0, 0.1 + step * 0.2, -7 - step * 0.15), Vector3(3, 0.2, 8 - step * 0.3))
	await bake_colliders()
	for shape: Shape3D in [null, CylinderShape3D.new()]:
		var sentry := add_sentry(0, 0)
		if shape:
			shape.set("height", 1.8)
			shape.set("radius", 0.4)
			sentry.body.get_child(0).shape = shape
		sentry.behavior.set_destination(Vector3(0, 1.6, -8))
		check(await arrives(sentry, 8.0))
		check_near(sentry.body.position.y, 1.6, 0.05)
		sentry.body.free()


func test_it_climbs_neither_a_crate_nor_a_steep_slope() -> void:
	await lay_out()
	add_wall(Vector3(-8, 0.35, -4), Vector3(12, 0.7, 1))
	add_wall(Vector3(8, 0, -4), Vector3(12, 0.2, 6)).rotation.x = deg_to_rad(55)
	for x: float in [-8.0, 8.0]:
		var sentry := add_sentry(x, 0)
		send(sentry, x, -10)
		check(await until(func() -> bool: return not sentry.blocks.is_empty(), 6.0))
		check(sentry.body.position.y < 0.15, "at %s" % sentry.body.position)


func test_a_chaser_under_a_ledge_goes_round_to_catch() -> void:
	await add_ledge_with_a_ramp()
	var sentry := add_sentry(0, -2.4)
	sentry.guard.view_angle = 360
	add_character(Vector3(0, 1.5, -3.25))
	var caught := record(sentry.meter.target_caught)
	check(await until(func() -> bool: return not caught.is_empty(), 12.0))


func test_a_drone_patrols_at_its_own_height() -> void:
	await lay_out()
	var route := add_route([Vector2(0, -4), Vector2(4, -4)])
	route.position.y = 3
	var guard: Node = add_guard({}, Vector3(0, 3, 0))
	var drone := equip(guard, guard, {"route": route})
	await seconds(7.0)
	check_eq([drone.waypoints.slice(0, 3), drone.blocks], [[0, 1, 0], []])


func test_sound_goes_round_a_wall_from_a_table_top() -> void:
	add_floor(30)
	add_block(Rect2(-15, -0.2, 16, 0.4))
	add_wall(Vector3(-1, 0.5, -3), Vector3(2.5, 1, 2.5))
	await bake_colliders()
	var heard := record(add_guard({"hearing_mode": StealthGuard.HEARING_PATH}, Vector3(-1, 1.6, 2)).noise_heard)
	await settle()
	for point: Vector3 in [Vector3(-1, 1.05, -3), Vector3(0.7, 1.5, -3)]:
		NoiseEmitter.emit_at(self, point, 20)
		await ticks(2)
	check_eq(heard.size(), 2)


func test_it_takes_a_doorstep_under_a_lintel_at_a_stroll() -> void:
	await lay_out()
	add_wall(Vector3(0, 0.1, -2), Vector3(12, 0.2, 1))
	add_wall(Vector3(0, 2.8, -2), Vector3(12, 1, 1))
	var sentry := add_sentry(0, 0, {"walk_speed": 0.6})
	send(sentry, 0, -4)
	check(await arrives(sentry, 8.0))


func test_it_steps_on_no_prop_no_character_and_nothing_above_its_step_height() -> void:
	await lay_out()
	add_wall(Vector3(-10, 0.2, -4), Vector3(8, 0.4, 1), 1, "RigidBody").collision_mask = 1
	add_wall(Vector3(0, 0.2, -4), Vector3(8, 0.4, 1), 1, "CharacterBody")
	add_wall(Vector3(10, 0.29, -4), Vector3(8, 0.58, 1))
	for x: float in [-10.0, 0.0, 10.0]:
		var sentry := add_sentry(x, -2)
		send(sentry, x, -10)
		check(not await until(func() -> bool: return sentry.body.position.y > 0.15, 3.0), "at x = %d" % x)


func test_a_guard_that_starts_in_the_air_has_its_post_where_it_lands() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	sentry.body.position.y = 3.0
	await seconds(4.0)
	check_eq([sentry.blocks, snappedf(sentry.body.position.y, 0.1)], [[], 0.0])
