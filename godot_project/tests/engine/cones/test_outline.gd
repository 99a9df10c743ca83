extends "res://tests/engine/cones/cone_case.gd"


func test_the_outline_is_the_sight_rule_on_seeded_levels() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 4
	add_character(Vector3(500, 0, 0))
	for i in 90:
		var centre := Vector3(random.randf_range(-30, 30), 1.5, random.randf_range(-30, 30))
		face(add_wall(centre, Vector3(random.randf_range(1, 6), 3, 0.4)), random.randf() * 360)
	var guards := []
	for i in 12:
		var guard: Node = add_guard({}, EYE + Vector3(random.randf_range(-15, 15), 0, random.randf_range(-15, 15)))
		face(guard, random.randf() * 360)
		if i % 2:
			guard.view_angle = 60
			guard.extra_zones = [make("StealthVisionZone", {"distance": 10 * metre})]
		guards.append([guard, add_cone_to(guard)])
	await settle()
	var counts := {"all": 0, "seen": 0, "wrong": 0}
	for pair: Array in guards:
		var outline := outline_of(pair[1])
		var eye: Variant = pair[0].position
		var centre: Vector2 = Vector2(eye.y, -eye.x) / metre if is_2d else Vector2(eye.x, eye.z)
		for i in 400:
			var point := centre + Vector2.from_angle(random.randf() * TAU) * sqrt(random.randf()) * 16
			var inside := depth(outline, point)
			if absf(inside) > 0.05:
				var sees: bool = pair[0].can_see_point(at(Vector3(point.x, EYE.y, point.y)))
				counts.all += 1
				counts.seen += int(sees)
				counts.wrong += int(sees != (inside > 0.0))
	check(counts.seen > counts.all / 10 and counts.wrong <= (0 if is_mirrored else counts.all / 200), str(counts))


func test_shadows_rest_on_the_corners_of_collision_that_is_built_late() -> void:
	if not is_2d and not needs("CSGBox3D"):
		return
	if is_2d:
		var tiles := TileSet.new()
		tiles.tile_size = Vector2i(32, 32)
		tiles.add_physics_layer()
		var atlas := TileSetAtlasSource.new()
		atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
		tiles.add_source(atlas)
		atlas.create_tile(Vector2i.ZERO)
		var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(
			0, 0, [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
		)
		var layer: Node = place(make("TileMapLayer", {"tile_set": tiles}), Vector3.ZERO)
		for x in range(-2, 3):
			layer.set_cell(Vector2i(6, x), 0, Vector2i.ZERO)
	else:
		place(make("CSGBox", {"size": Vector3(5, 4, 1), "use_collision": true}), Vector3(0.5, 1.5, -6.5))
	var cone: Node = add_cone({"update_mode": FovMesh3D.UPDATE_INTERVAL, "update_interval": 100})
	await settle()
	for point: Vector2 in [Vector2(-2, -6), Vector2(0, -6), Vector2(3, -6), Vector2(-4, -12), Vector2(6, -12)]:
		check_near(depth_in(cone, point.x, point.y), 0.0, 0.02, str(point))


func test_a_plain_fan_has_exactly_its_rays_from_edge_to_edge() -> void:
	var cone: Node = add_cone({"adaptive": false, "resolution": 9})
	await settle()
	var outline := outline_of(cone)
	check_eq(outline.size(), 10)
	check_near(outline[0], Vector2.ZERO, 0.001, "the eye")
	check_near(outline[1], Vector2(-1, -1).normalized() * 15, 0.001, "the left edge")
	check_near(outline[9], Vector2(1, -1).normalized() * 15, 0.001, "the right edge")
	check(cone.mesh is ArrayMesh and cone.mesh.get_surface_count() == 1, "it has a mesh")


func test_an_eye_that_slides_up_to_a_wall_while_turning_stays_finite() -> void:
	add_wall(Vector3(0, 1.5, -0.5), Vector3(40, 3, 1))
	var cones := [add_cone(), add_cone({"adaptive": false})]
	await settle()
	for step in range(60, -1, -1):
		for cone: Node in cones:
			cone.position = at(EYE + Vector3.BACK * pow(step / 60.0, 3) * 5 / 32)
			face(cone, step * 17)
		await ticks(1)
		for cone: Node in cones:
			# An eye that is exactly on a surface is on whichever side the physics engine says.
			var nearest := -0.02 if step > 2 else -INF
			var strays := Array(outline_of(cone)).filter(func(point): return not point.is_finite() or point.y < nearest)
			check_eq(strays, [], "step %d" % step)


func test_a_shadow_stays_on_its_corner_as_the_cone_sweeps() -> void:
	add_wall(Vector3(4, 1.5, -5), Vector3(6, 3, 0.4))
	var cone: Node = add_cone()
	await settle()
	var corner := Vector2(1, -5.2)
	var worst := 0.0
	for step in 120:
		face(cone, 12 - step * 0.2)
		await ticks(1)
		for point: Vector2 in [corner, corner.normalized() * 14.5]:
			worst = maxf(worst, absf(depth_in(cone, point.x, point.y)))
	check_near(worst, 0.0, 0.01)


func test_a_thin_pole_casts_a_shadow_in_every_frame() -> void:
	add_wall(Vector3(0.3, 1.5, -10), Vector3(0.05, 3, 0.05))
	# Rays must meet it once, here on the cone's edge. The mirror needs no such luck.
	var cone: Node = add_cone()
	face(cone, 0.0 if is_mirrored else 45 - rad_to_deg(atan(0.03)))
	await settle()
	var lit := 0
	for step in 100:
		face(cone, 40 - step * 0.7)
		await ticks(1)
		lit += int(covers(cone, 0.3 * 1.3, -13))
	check_eq(lit, 0, "frames without its shadow")


func test_a_wall_on_a_layer_that_is_not_mirrored_cuts_too() -> void:
	add_wall(Vector3(-3, 1.5, -6), Vector3(2, 3, 0.4))
	add_wall(Vector3(3, 1.5, -6), Vector3(2, 3, 0.4), 4)
	var cone: Node = add_cone({"obstacle_mask": 5})
	await settle()
	check_eq([covers(cone, -5, -10), covers(cone, 0, -10), covers(cone, 5, -10)], [false, true, false])


func test_smoke_cuts_only_where_areas_block() -> void:
	add_character(Vector3(500, 0, 0))
	add_wall(Vector3(0, 1.5, -6), Vector3(2, 3, 2), 1, "Area")
	var guard: Node = add_guard()
	var cones := [add_cone_to(guard), add_cone()]
	await settle()
	check_eq(cones.map(covers.bind(0, -10)), [true, true])
	guard.areas_block_sight = true
	cones[1].areas_block_sight = true
	await ticks(2)
	check_eq(cones.map(covers.bind(0, -10)), [false, false])


func test_targets_and_the_own_body_cut_nothing_unless_asked() -> void:
	mark(add_character(Vector3(1, 0, -12), 1))
	add_character(Vector3(-4, 0, -8))
	var body: Node = add_character(Vector3.ZERO, 3)
	var cone: Node = add_cone({"resolution": 6}, EYE, body)
	await settle()
	var places := [Vector2(1, -12) * 1.2, Vector2(-4, -8) * 1.5, Vector2(4, -8)]
	var covered := func() -> Array: return places.map(func(place): return covers(cone, place.x, place.y))
	check_eq(covered.call(), [true, true, true])
	var exits := record(cone.target_exited)
	cone.cut_at_targets = true
	await ticks(2)
	check_eq(covered.call(), [false, false, true])
	check_eq(exits, [], "what is seen stays the same")


func test_it_follows_the_guards_eye_zones_and_sight_scale() -> void:
	add_character(Vector3(500, 0, 0))
	var guard: Node = add_guard({"view_distance": 8 * metre})
	var cone: Node = add_cone_to(guard, {"view_distance": 30 * metre})
	await settle()
	check_eq(
		[covers(cone, 0, -7.9), covers(cone, 0, -8.1), covers(cone, 0, 1.9), covers(cone, 0, 2.1)],
		[true, false, true, false]
	)
	check(depth_in(cone, 0, 0) > 1.9, "an outline that goes all round leaves out the eye")
	guard.eye = place(make("Marker"), EYE + Vector3(20, 0, 0))
	StealthServer.sight_scale = 2.0
	await ticks(2)
	check_eq([covers(cone, 0, -5), covers(cone, 20, -15.9), covers(cone, 20, -16.1)], [false, true, false])
	guard.enabled = false
	await ticks(1)
	check_eq(cone.get_outline().size(), 0, "a guard that is knocked out has no cone")
	guard.enabled = true
	await ticks(1)
	check(covers(cone, 20, -5))


func test_scale_changes_no_distance_and_a_mirrored_parent_mirrors() -> void:
	var parent: Node = place(make("Marker"), Vector3.ZERO)
	parent.scale = Vector2(-2, 3) if is_2d else Vector3(3, 1, -2)
	var cone: Node = add_cone({}, EYE, parent)
	await settle()
	check_eq([covers(cone, 0, 14.9), covers(cone, 0, 15.1), covers(cone, 0, -5)], [true, false, false])
	var furthest: Vector3 = Vector3.ZERO
	for vertex: Vector3 in cone.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
		furthest = vertex if vertex.length() > furthest.length() else furthest
	var drawn: Variant = cone.to_global(Vector2(furthest.x, furthest.y) if is_2d else furthest)
	check(drawn.x < -10 * metre if is_2d else drawn.z > 10, "the mesh is behind too")
	check_near(drawn.distance_to(cone.global_position), 15 * metre, 0.01 * metre)


func test_bad_settings_get_one_message_and_a_collapsed_node_has_no_cone() -> void:
	expect_message("resolution is 1, but must be from 2 to 1024")
	expect_message("view_angle is 500")
	expect_message("update_mode is 9")
	expect_message("scale of zero")
	var cone: Node = add_cone({"resolution": 1, "view_angle": 500, "update_mode": 9})
	cone.update_mode = cone.UPDATE_PHYSICS
	await settle()
	check(covers(cone, 0, 14))
	cone.transform = Transform2D(Vector2.ZERO, Vector2.ZERO, Vector2.ZERO) if is_2d else Transform3D(Basis() * 0.0)
	await ticks(2)
	check_eq(cone.get_outline().size(), 0)
