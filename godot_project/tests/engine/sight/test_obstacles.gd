extends "res://tests/support/stage.gd"
## What blocks sight and what does not.

const AHEAD := Vector3(0, 0, -6)


func test_a_plain_body_is_spotted_and_lost_once():
	var guard = add_guard()
	var spotted = record(guard.target_spotted)
	var lost = record(guard.target_lost)
	var player = add_character(AHEAD)
	await settle()
	check_eq(spotted, [[player]])
	check_eq(guard.get_visible_targets(), [player])
	check_eq(guard.get_exposure(player), 1.0)
	player.position = at(Vector3(0, 0, 8))
	await ticks(2)
	check_eq(lost, [[player, at(AHEAD)]])
	check_eq(guard.get_last_known_position(player), at(AHEAD))
	check(not guard.can_see(player))


func test_sight_follows_a_door_that_slides():
	var guard = add_guard()
	var player = add_character(AHEAD)
	var door = add_wall(Vector3(0, 2, -3))
	await settle()
	check_eq(guard.explain(player).reason, "blocked")
	check_eq(guard.explain(player).blocker, door)
	door.position = at(Vector3(10, 2, -3))
	await ticks(2)
	check(guard.can_see(player), "open")
	door.position = at(Vector3(0, 2, -3))
	await ticks(2)
	check(not guard.can_see(player), "closed")


func test_sight_follows_a_door_that_disables_its_shape():
	var guard = add_guard()
	var player = add_character(AHEAD)
	var door = add_wall(Vector3(0, 2, -3))
	await settle()
	for is_open in [true, false]:
		door.get_child(0).disabled = is_open
		StealthServer.refresh_mirror()
		await ticks(2)
		check_eq(guard.can_see(player), is_open)


func test_an_eye_inside_a_wall_sees_nothing():
	var guard = add_guard()
	var player = add_character(AHEAD)
	add_wall(Vector3(0, 2, -0.1))
	await settle()
	check(not guard.can_see(player))
	check(not guard.can_see_point(at(EYE + AHEAD)))


func test_an_eye_inside_both_its_own_body_and_a_wall_sees_nothing():
	var player = add_character(AHEAD)
	add_wall(Vector3(0, 2, -0.1))
	var guard = add_guard({}, Vector3(0, 1.2, 0), add_character(Vector3.ZERO, 1))
	await settle()
	check(not guard.can_see(player))


func test_with_everything_on_one_layer_only_the_player_costs_rays():
	add_floor()
	for i in 200:
		add_wall(Vector3(2 + i % 20 * 0.3, 0.1, -6 - i / 20.0 * 0.5), Vector3.ONE * 0.2)
	var guard = add_guard({}, EYE, add_character(Vector3.ZERO, 1))
	var player = add_character(AHEAD, 1)
	mark(player)
	await settle()
	check_eq(guard.get_visible_targets(), [player])
	check_eq(guard.get_exposure(player), 1.0)
	check_eq(StealthServer.get_stats().rays, 3 if is_2d else 5)
	check_eq(StealthServer.get_stats().targets, 1)


func test_colliders_under_a_body_or_a_target_do_not_block():
	var body = add_character(Vector3.ZERO, 1)
	var guard = add_guard({}, EYE, body)
	var player = add_character(AHEAD, 3)
	add_wall(Vector3(0, 2, -1)).reparent(body)
	add_wall(Vector3(0, 2, -5)).reparent(player)
	var hurt_box = add_wall(AHEAD + Vector3.UP, Vector3.ONE, 2, "Area")
	hurt_box.reparent(player)
	var behind = add_character(Vector3(0, 0, -9))
	await settle()
	check_eq(guard.get_visible_targets(), [player, behind])


func test_another_guards_body_blocks_and_is_no_target():
	var guard = add_guard({"target_mask": 3})
	var colleague = add_character(Vector3(0, 0, -1), 3)
	add_guard({"enabled": false}, EYE, colleague)
	var player = add_point_target(AHEAD)
	await settle()
	check_eq(guard.explain(colleague).reason, "not_a_target")
	check_eq(guard.explain(player).blocker, colleague)


func test_a_wall_blocks_the_camera_that_hangs_on_it():
	var wall = add_wall(Vector3(0, 2, -3))
	var camera = add_guard({}, Vector3(0, 0, 1), wall)
	var player = add_character(AHEAD)
	await settle()
	check_eq(camera.explain(player).blocker, wall)


func test_level_geometry_on_both_masks_is_no_target():
	var guard = add_guard()
	var crate = add_wall(Vector3(2, 1, -4), Vector3.ONE, 3)
	var statue = add_wall(Vector3(-2, 1, -4), Vector3.ONE, 2)
	await settle()
	check_eq(guard.get_visible_targets(), [statue])
	check_eq(guard.explain(crate).reason, "not_a_target")


func test_smoke_blocks_only_when_asked_to():
	var guard = add_guard()
	var player = add_character(AHEAD)
	var smoke = add_wall(Vector3(0, 2, -3), Vector3(6, 4, 2), 1, "Area")
	await settle()
	check(guard.can_see(player))
	guard.areas_block_sight = true
	await ticks(2)
	check_eq(guard.explain(player).blocker, smoke)
	check(not guard.can_see(player))


func test_a_railing_causes_no_flicker_with_a_lose_delay():
	for i in 16:
		add_wall(Vector3(i * 0.4 - 3, 2, -4), Vector3(0.15, 4, 0.05))
	var patient = add_guard({"lose_delay": 0.3})
	var hasty = add_guard()
	var player = add_point_target(Vector3(-4.8, 0, -6))
	var spotted = record(patient.target_spotted)
	var lost = record(patient.target_lost)
	var flickers = record(hasty.target_lost)
	await settle()
	for i in 240:
		player.position += at(Vector3(2.0 / 60, 0, 0))
		await ticks(1)
	check_eq(spotted.size(), 1)
	check_eq(lost.size(), 0)
	check(flickers.size() > 5, "the railing does break sight")


func test_during_the_lose_delay_the_rate_is_zero_and_the_position_frozen():
	var guard = add_guard({"lose_delay": 0.5})
	var meter = add_meter(guard)
	var player = add_character(AHEAD)
	await settle()
	player.position = at(Vector3(0, 0, 9))
	var suspicion = meter.suspicion
	await seconds(0.4)
	check(guard.can_see(player))
	check_eq(meter.suspicion, suspicion)
	check_eq(guard.get_last_known_position(player), at(AHEAD))
	await seconds(0.15)
	check(not guard.can_see(player))


func test_walls_that_build_their_collision_late_are_never_seen_through():
	if not is_2d and not (needs("GridMap") and needs("CSGBox3D")):
		return
	for wall in _late_walls():
		var guard = add_guard()
		var spotted = record(guard.target_spotted)
		var player = add_character(AHEAD)
		add_child(wall)
		await ticks(20)
		check_eq(spotted, [], wall.get_class())
		wall.free()
		await ticks(2)
		check(guard.can_see(player), "with the wall gone")
		guard.free()
		player.free()


func _late_walls():
	if is_2d:
		return [_tile_wall()]
	var csg = make("CSGBox")
	csg.use_collision = true
	csg.size = Vector3(6, 4, 0.4)
	csg.position = Vector3(0, 2, -3)
	var box = BoxShape3D.new()
	box.size = Vector3(8, 8, 1)
	var grid = make("GridMap")
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [box, Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 0, -2), 0)
	return [csg, grid]


func _tile_wall():
	var tiles = TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	var atlas = TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 32, false, Image.FORMAT_RGB8))
	atlas.texture_region_size = Vector2i(32, 32)
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var data = atlas.get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)])
	var layer = TileMapLayer.new()
	layer.tile_set = tiles
	for y in range(-3, 3):
		layer.set_cell(Vector2i(3, y), 0, Vector2i.ZERO)
	return layer


func test_low_cover_hides_a_target_until_it_stands():
	var guard = add_guard({"low_cover_mask": 4} if is_2d else {})
	add_wall(Vector3(0, 0.7, -5), Vector3(6, 1.4, 0.2), 4 if is_2d else 1)
	var player = add_character(AHEAD)
	var stance = mark(player, {"crouching": true}) if is_2d else null
	if not is_2d:
		player.get_child(0).shape.height = 1.0
		player.get_child(0).position.y = 0.5
	await settle()
	check(not guard.can_see(player), "crouched")
	if is_2d:
		stance.crouching = false
	else:
		player.get_child(0).shape.height = 1.8
		player.get_child(0).position.y = 0.9
	await ticks(2)
	check(guard.can_see(player), "standing")
	check(is_2d or guard.get_exposure(player) < 1.0, "partly hidden")


func test_its_own_body_does_not_block_a_query_before_the_first_tick():
	add_character(Vector3(0, 0, 45))
	var guard = add_guard({}, EYE, add_character(Vector3.ZERO, 1))
	check(guard.can_see_point(at(EYE + AHEAD)))


func test_a_point_on_the_floor_or_on_a_wall_is_seen():
	add_floor()
	add_wall(Vector3(0, 2, -10.2), Vector3(20, 4, 0.4))
	add_character(Vector3(0, 0, 45))
	var guard = add_guard()
	await settle()
	for step in 20:
		check(guard.can_see_point(at(Vector3(0.3, 0, -4 - step * 0.2))))
		check(guard.can_see_point(at(Vector3(step * 0.2, 1, -10))))


func test_a_target_set_flush_into_a_wall_opens_no_hole_in_it():
	add_wall(Vector3(0, 2, -5), Vector3(10, 4, 1))
	mark(add_wall(Vector3(0, 1.2, -4.6), Vector3(2, 2, 0.2)))
	var player = add_character(Vector3(0, 0, -8))
	var guard = add_guard()
	await settle()
	check_eq([guard.can_see(player), guard.explain(player).reason], [false, "blocked"])


func test_explain_goes_by_where_things_are_now():
	var watcher = add_guard({}, EYE + Vector3(200, 0, 0))
	var thief = add_character(Vector3(200, 0, 6))
	await settle()
	thief.position = at(Vector3(200, 0, -12))
	var far = watcher.explain(thief)
	check_eq([far.reason, watcher.can_see(thief)], ["visible", false])
	await ticks(1)
	thief.position = at(Vector3(200, 0, -3))
	check(watcher.explain(thief).rate > 2 * far.rate, "nearer is faster")
	face(watcher, 180)
	check_eq([watcher.explain(thief).reason, watcher.can_see(thief)], ["outside_cone", true])
	remove_child(thief)
	check_eq(watcher.explain(thief).reason, "not_a_target")
	thief.free()


func test_explain_finds_a_target_in_the_cover_that_it_has_just_entered():
	var watcher = add_guard({}, EYE + Vector3(200, 0, 0))
	var thief = add_character(Vector3(200, 0, -3))
	add_wall(Vector3(200, 1, -8), Vector3(2, 3, 2), 0, "StealthCover")
	await settle()
	thief.position = at(Vector3(200, 0, -8))
	check_eq([watcher.explain(thief).reason, watcher.can_see(thief)], ["concealed", true])
