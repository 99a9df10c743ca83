extends "yard.gd"


## Where the guard is on each of the next ticks.
func trail(sentry: Sentry, duration: float) -> Array:
	var places := []
	for _tick in _ticks_in(duration):
		await ticks(1)
		places.append(where(sentry))
	return places


func test_it_waits_for_navigation_and_never_heads_for_the_origin() -> void:
	add_floor()
	var sentry := add_sentry(20, 20, {"route": add_route([Vector2(24, 20), Vector2(24, 24)])})
	var places := await trail(sentry, 0.5)
	check_near(where(sentry), Vector2(20, 20), 0.01, "with no navigation")
	bake(Rect2(-5, -5, 35, 35))
	while sentry.waypoints.is_empty() and places.size() < 2000:
		places.append_array(await trail(sentry, 0.05))
	check_eq(sentry.waypoints, [0])
	check(places.all(func(point: Vector2) -> bool: return point.x > 19.99 and point.y > 19.9))


func test_a_patrol_goes_on_under_a_floating_mesh_and_past_a_waypoint_that_is_off_it() -> void:
	var region := await lay_out(Rect2(-4, -4, 8, 8))
	var sentry := add_sentry(0, 0, {"route": add_route([Vector2(2, 0), Vector2(2, -7), Vector2(-2, 0)])})
	await until(func() -> bool: return sentry.waypoints.size() == 5, 15.0)
	check_eq(sentry.waypoints, [0, 1, 2, 0, 1])
	if not is_2d:
		check_near(region.navigation_mesh.vertices[0].y, 0.5, 0.01, "the mesh's height")
		check_near(sentry.body.position.y, 0.0, 0.02, "the body's height")


func test_a_crate_in_the_only_door_blocks_the_path_and_the_guard_stands() -> void:
	walls = [Rect2(-15, -2.5, 14, 0.5), Rect2(1, -2.5, 14, 0.5)]
	await lay_out()
	var crate := add_block(Rect2(-1, -3, 2, 1.5))
	var sentry := add_sentry(0, 0)
	send(sentry, 0, -6)
	check(await until(func() -> bool: return not sentry.blocks.is_empty(), 3.0), "path_blocked")
	await seconds(1.0)
	check_eq(sentry.blocks, [[spot(0, -6)]])
	check_eq(sentry.behavior.get_desired_velocity().length(), 0.0)
	check(not sentry.behavior.is_at_destination())
	crate.free()
	sentry.behavior.set_destination(spot(0, -6))
	check(await arrives(sentry, 4.0), "once the crate is gone")


func test_a_door_that_is_baked_shut_blocks_the_path_at_once() -> void:
	walls = [Rect2(-16, -9, 32, 1)]
	await lay_out()
	var sentry := add_sentry(0, 0)
	send(sentry, 0, -12)
	await seconds(0.2)
	check_eq(sentry.blocks.size(), 1)
	await seconds(5.0)
	check(where(sentry).y < -7 and sentry.blocks.size() == 1 and sentry.arrivals.is_empty())


func test_it_steps_round_a_crate_in_the_open() -> void:
	await lay_out()
	add_block(Rect2(-0.6, -3, 1.2, 1))
	var sentry := add_sentry(0, 0)
	send(sentry, 0, -6)
	check(await arrives(sentry, 6.0))


func test_two_guards_pass_each_other_in_a_corridor() -> void:
	for width: float in [2.0, 3.0]:
		var x := width * 20 - 50
		walls = [Rect2(x - width / 2 - 1, -8, 1, 16), Rect2(x + width / 2, -8, 1, 16)]
		await lay_out(Rect2(x - width / 2 - 1, -8, width + 2, 16))
		var north := add_sentry(x, 5)
		var south := add_sentry(x, -5)
		send(north, x, -5)
		send(south, x, 5)
		check(await arrives(north, 7.0) and await arrives(south, 1.0), "%s m wide" % width)
		check(north.blocks.is_empty() and south.blocks.is_empty())


func test_guards_that_do_not_collide_keep_apart_only_by_avoidance() -> void:
	await lay_out()
	for layers: int in [1, 0]:
		var pair := [5, -5].map(func(z: int) -> Sentry: return add_sentry(layers * 8, z, {"avoidance_layers": layers}))
		for sentry: Sentry in pair:
			sentry.body.collision_mask = 1
			send(sentry, layers * 8, -where(sentry).y)
		var nearest := INF
		for _tick in 360:
			await ticks(1)
			nearest = minf(nearest, where(pair[0]).distance_to(where(pair[1])))
		check(nearest > 0.75 if layers else nearest < 0.1, "%s m apart on layers %d" % [nearest, layers])
		check(pair[0].arrivals and pair[1].arrivals)


func test_it_gets_past_a_guard_that_stands_in_the_way() -> void:
	await lay_out()
	add_sentry(0, -3)
	var sentry := add_sentry(0, 0)
	send(sentry, 0, -6)
	check(await arrives(sentry, 5.0))


func test_the_path_does_not_depend_on_where_a_hidden_target_goes() -> void:
	walls = [Rect2(-12, -12.5, 24, 0.5)]
	await lay_out(Rect2(-16, -18, 32, 22))
	await ticks(5)
	var trails := []
	for side: int in [-1, 1]:
		var sentry := add_sentry(0, 0)
		var player: Node = add_character(Vector3(1, 0, -7))
		check(await enters(sentry, &"chase", 4.0))
		player.position = spot(side * 3, -14)
		trails.append(await trail(sentry, 3.5))
		check(sentry.behavior.state == &"search" and sentry.states.count("chase") == 1)
		sentry.body.free()
		player.free()
		await ticks(2)
	check_eq(trails[0], trails[1])


func test_paths_keep_to_the_navigation_layers_and_cross_links() -> void:
	add_floor()
	await bake(Rect2(-4, -4, 8, 8))
	await bake(Rect2(-4, -14, 8, 8))
	var link: Node = make("NavigationLink", {"start_position": spot(2, -3), "end_position": spot(2, -7)})
	link.navigation_layers = 2
	add_child(link)
	var barred := add_sentry(-2, 0)
	var allowed := add_sentry(0, 0, {"navigation_layers": 3})
	var crossings := record(allowed.behavior.link_reached)
	await await_link(spot(2, -3), spot(2, -7))
	send(barred, -2, -10)
	send(allowed, 0, -10)
	check(await arrives(allowed, 7.0))
	check(barred.blocks.size() == 1 and where(barred).y > -4)
	if check_eq(crossings.size(), 1):
		check_near(on_plan(crossings[0][0]), Vector2(2, -3), 0.01)
		check_near(on_plan(crossings[0][1]), Vector2(2, -7), 0.01)


func test_a_guard_with_no_body_moves_itself_and_keeps_its_height() -> void:
	walls = [Rect2(-2, -3, 4, 1)]
	await lay_out()
	var guard: Node = add_guard()
	var sentry := equip(guard, guard)
	send(sentry, 0, -6)
	check(await arrives(sentry, 6.0))
	check_near(guard.position, at(Vector3(0, 1.6, -6)), 0.51 * metre)


func test_a_rigid_body_is_given_a_velocity() -> void:
	await lay_out()
	var body: Node = make("RigidBody", {"collision_layer": 4, "lock_rotation": true, "gravity_scale": 0.0})
	body.add_child(box_shape(Vector3.ONE * 0.8))
	place(body, Vector3(0, 0.5, 0))
	var sentry := equip(body, add_guard({}, Vector3.UP, body))
	send(sentry, 3, -3)
	check(await arrives(sentry, 3.0))
	await seconds(0.5)
	check_near(where(sentry), Vector2(3, -3), 0.55)


func test_without_drive_body_the_game_applies_the_velocity_and_facing() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"drive_body": false})
	send(sentry, 5, 0)
	await seconds(1.0)
	check(where(sentry) == Vector2.ZERO and facing(sentry.guard) == Vector2.UP, "untouched")
	check_near(on_plan(sentry.behavior.get_desired_velocity()), Vector2(2, 0), 0.01)
	check_near(on_plan(sentry.behavior.get_desired_facing() * metre), Vector2.RIGHT, 0.01)
	for _tick in 400:
		sentry.body.position += sentry.behavior.get_desired_velocity() / 60.0 * 0.4
		await ticks(1)
	check(sentry.behavior.is_at_destination() and sentry.blocks.is_empty(), "with root motion that is slower")


func test_each_turn_mode_turns_its_own_node() -> void:
	await lay_out()
	for mode: int in [StealthBehavior.TURN_BODY, StealthBehavior.TURN_GUARD, StealthBehavior.TURN_NONE]:
		var sentry := add_sentry(0, mode * 3, {"turn_mode": mode})
		send(sentry, 5, mode * 3)
		await seconds(0.7)
		check_near(facing(sentry.body), Vector2.RIGHT if mode == 0 else Vector2.UP, 0.01, "body in mode %d" % mode)
		check_near(facing(sentry.guard), Vector2.UP if mode == 2 else Vector2.RIGHT, 0.01, "guard in mode %d" % mode)
	check_eq(add_sentry(9, 9).behavior.turn_mode, StealthBehavior.TURN_GUARD if is_2d else StealthBehavior.TURN_BODY)


func test_it_turns_the_right_way_under_a_mirrored_parent() -> void:
	await lay_out()
	var mirror: Node = place(make("Node", {"scale": Vector2(-1, 1) if is_2d else Vector3(1, 1, -1)}), Vector3.ZERO)
	var guard: Node = add_guard({}, EYE, mirror)
	var sentry := equip(guard, guard)
	sentry.behavior.change_state(&"idle")
	check(await until(func() -> bool: return sentry.behavior.turn_toward(spot(5, 0), 90.0), 1.1))
	check(degrees_off(sentry, 5, 0) <= 1.0)
