extends "mirror_case.gd"
## The mirror follows the level with no call from the game.

const ASIDE := Vector3(20, 1.6, -5)


func test_added_and_removed_bodies_count_within_two_ticks() -> void:
	await settle()
	var wall: Node = add_wall(WALL)
	await ticks(2)
	check(not sees(), "added")
	remove_child(wall)
	await ticks(2)
	check(sees(), "removed")
	add_child(wall)
	await ticks(2)
	check(not sees(), "added again")
	wall.free()
	await ticks(2)
	check(sees(), "freed")


func test_every_kind_of_body_is_followed_within_two_ticks() -> void:
	for kind: String in ["StaticBody", "AnimatableBody", "CharacterBody", "RigidBody"]:
		var wall: Node = add_wall(ASIDE, Vector3(6, 4, 0.4), 1, kind)
		wall.set("gravity_scale", 0.0)
		await settle()
		for point: Vector3 in [WALL, ASIDE, WALL, ASIDE]:
			wall.position = at(point)
			await ticks(2)
			check_eq(sees(), point == ASIDE, kind)
		wall.free()


func test_a_body_that_moves_right_after_entering() -> void:
	await settle()
	for delay in 4:
		var wall: Node = add_wall(ASIDE)
		await ticks(delay)
		wall.position = at(WALL)
		await ticks(2)
		check(not sees(), "after %d ticks" % delay)
		wall.free()


func test_a_door_under_a_tweened_hinge() -> void:
	var hinge: Node = place(make("Node"), WALL + Vector3.LEFT)
	var door: Node = add_wall(WALL, Vector3(2, 4, 0.1))
	door.reparent(hinge)
	await settle()
	var turn: Variant = PI / 2 if is_2d else Vector3(0, PI / 2, 0)
	create_tween().tween_property(hinge, "rotation", turn, 0.5)
	var reaches := []
	for tick in 35:
		await ticks(1)
		reaches.append(2.0 * cos(hinge.rotation if is_2d else hinge.rotation.y))
		var lately: Array = reaches.slice(-3)
		if lately.min() > 1.1 or lately.max() < 0.9:
			check_eq(sees(), lately[0] < 1.0, "tick %d" % tick)
	check(sees(), "open")


func test_a_rigid_body_that_physics_moves() -> void:
	var crate: Node = add_wall(WALL, Vector3(2, 2, 2), 1, "RigidBody")
	crate.gravity_scale = 0.0
	await settle()
	check(not sees())
	crate.linear_velocity = at(Vector3(30, 0, 0))
	await ticks(6)
	check(sees())


func test_other_edits_count_within_half_a_second() -> void:
	await _edit_wall(seconds.bind(0.5))


func test_other_edits_count_at_once_after_a_refresh() -> void:
	await _edit_wall(
		func() -> void:
			StealthServer.refresh_mirror()
			await ticks(1)
	)


func test_a_refresh_is_true_before_the_next_tick() -> void:
	var wall: Node = add_wall(WALL)
	await settle()
	wall.get_child(0).disabled = true
	check(not sees(), "the copy is a moment old")
	StealthServer.refresh_mirror()
	check(guard.can_see_point(at(BEYOND)))


func _edit_wall(wait: Callable) -> void:
	var wall: Node = add_wall(WALL + Vector3.RIGHT * 2)
	var shape: Node = wall.get_child(0)
	await settle()
	var edits := [
		[shape, "disabled", true],
		[shape.shape, "size", shape.shape.size * 0.1],
		[shape, "position", at(Vector3(9, 0, 0))],
		[shape, "shape", null],
		[wall, "collision_layer", 4],
		[wall, "process_mode", PROCESS_MODE_DISABLED],
	]
	for edit: Array in edits:
		var before: Variant = edit[0].get(edit[1])
		for value: Variant in [edit[2], before]:
			edit[0].set(edit[1], value)
			await wait.call()
			check_eq(sees(), not is_same(value, before), "%s = %s" % [edit[1], value])


func test_shapes_that_come_and_go() -> void:
	var body: Node = place(make("StaticBody"), WALL)
	await settle()
	var shape := box_shape(Vector3(6, 4, 1))
	body.add_child(shape)
	await ticks(2)
	check(not sees(), "a shape node")
	body.add_child(place(box_shape(Vector3.ONE), ASIDE, body).duplicate())
	var resource: Resource = shape.shape
	shape.free()
	await ticks(2)
	check(sees(), "its node is freed")
	for _round in 2:
		var owner_id: int = body.create_shape_owner(self)
		body.shape_owner_add_shape(owner_id, resource)
		await seconds(0.5)
		check(not sees(), "a shape with no node")
		body.remove_shape_owner(owner_id)
		body.create_shape_owner(self)
	await seconds(0.5)
	check(sees(), "its owner is removed")


func test_an_edited_mesh_changes_for_all_its_users() -> void:
	var across := [Vector3(-3, -3, 0), Vector3(0, 3, 0), Vector3(3, -3, 0)].map(at)
	var property := "segments" if is_2d else "data"
	var shape: Resource = make("ConcavePolygonShape", {property: [across[0], across[2]] if is_2d else across})
	for point: Vector3 in [WALL, WALL + Vector3.FORWARD]:
		place(make("StaticBody"), point).add_child(make("CollisionShape", {"shape": shape}))
	await settle()
	check(not sees())
	shape.set(property, Array(shape.get(property)).map(func(point: Variant) -> Variant: return point + at(ASIDE)))
	await seconds(0.5)
	check(sees())
	var connections := shape.changed.get_connections().size()
	set_mirrored(0)
	await ticks(1)
	check_eq(shape.changed.get_connections().size(), connections - 1, "the mirror lets go of the shape")


func test_maps_of_cells_follow_their_edits() -> void:
	if not is_2d and not needs("GridMap"):
		return
	var map: Node = place(make_map(), Vector3(0.5, 0, 0))
	var cell := WALL + Vector3(-0.5, 0, 0)
	set_cell(map, ASIDE)
	await settle()
	for item: int in [0, -1, 0]:
		set_cell(map, cell, item)
		await seconds(0.5)
		check_eq(sees(), item < 0, "item %d" % item)
	for point: Vector3 in [ASIDE, Vector3(0.5, 0, 0)]:
		map.position = at(point)
		await ticks(2)
		check_eq(sees(), point == ASIDE, "moved")
	if is_2d:
		map.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0).set_collision_polygons_count(0, 0)
	else:
		map.mesh_library.set_item_shapes(0, [])
	await seconds(0.5)
	check(sees(), "the item has lost its shape")


func test_a_collider_changes_hands() -> void:
	var wall: Node = add_wall(WALL, Vector3(6, 4, 0.4), 1, "AnimatableBody")
	await settle()
	var target: Node = mark(wall)
	await ticks(2)
	check(sees(), "a target")
	target.free()
	await ticks(2)
	check(not sees(), "no target any more")
	guard.body = wall
	await ticks(2)
	check(sees(), "the guard's body")
	var cart: Node = place(make("Node"), Vector3.ZERO)
	wall.reparent(cart)
	var driver: Node = add_guard({"body": cart, "view_distance": 20 * metre})
	var stranger: Node = add_guard({"view_distance": 20 * metre})
	await ticks(3)
	check_eq([sees(), driver.can_see_point(at(BEYOND)), stranger.can_see_point(at(BEYOND))], [true, true, false])


func test_a_wall_of_another_world_blocks_nothing() -> void:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var wall: Node = add_wall(WALL)
	await settle()
	for parent: Node in [viewport, self]:
		wall.reparent(parent)
		await ticks(2)
		check_eq(sees(), parent == viewport)


func test_a_body_with_no_node_is_found_and_its_layer_left_to_physics() -> void:
	expect_message("a body on the mirrored layer 1 was made directly on the physics server")
	var physics: Object = PhysicsServer2D if is_2d else PhysicsServer3D
	var model: Node = add_wall(WALL, Vector3(6, 4, 0.4), 0)
	var body: RID = physics.body_create()
	physics.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	physics.body_add_shape(body, model.get_child(0).shape.get_rid(), model.transform)
	physics.body_set_space(body, physics.body_get_space(model.get_rid()))
	await settle()
	check(not sees())
	physics.free_rid(body)
	await ticks(2)
	check(sees())
