extends "res://tests/rendered/cone_picture.gd"


func test_it_is_lit_inside_dark_behind_a_wall_and_follows_a_turn() -> void:
	add_wall(Vector3(3, 1.5, -6), Vector3(3, 3, 0.4))
	var cone: Node = add_cone()
	var image := await picture()
	check_eq(
		[is_lit(image, -2, -9), is_lit(image, 2, -4), is_lit(image, 5, -10), is_lit(image, -9, -3)],
		[true, true, false, false]
	)
	check(pixel(image, -1, -3).v > pixel(image, -4, -13).v + 0.05, "it fades with distance")
	var mesh: Mesh = cone.mesh
	face(cone, 60)
	image = await picture()
	check_eq([is_lit(image, -9, -3), is_lit(image, 2, -4)], [true, false])
	check(cone.mesh == mesh, "the mesh is updated in place")


func test_it_turns_red_on_detection_and_vanishes_with_its_guard() -> void:
	var target: Node = add_character(Vector3(0, 0, 9))
	var guard: Node = add_guard()
	add_cone_to(guard)
	var idle := pixel(await picture(), 2, -6)
	target.position = at(Vector3(0, 0, -9))
	var detected := pixel(await picture(), 2, -6)
	check(idle.g > 2 * idle.r and detected.r > 2 * detected.g, "%s, then %s" % [idle, detected])
	guard.enabled = false
	check(not is_lit(await picture(), 2, -6))


func test_suspicion_fills_it_from_the_eye() -> void:
	add_character(Vector3(0, 0, 90))
	var guard: Node = add_guard()
	add_meter(guard, {"suspicion": 50, "decay_rate": 0})
	add_cone_to(guard)
	var image := await picture()
	var filled := pixel(image, 0, -7)
	var unfilled := pixel(image, 0, -8)
	check(filled.r > filled.g and unfilled.g > unfilled.r, "%s, then %s" % [filled, unfilled])


func test_each_zone_has_its_own_strength() -> void:
	add_character(Vector3(0, 0, 90))
	var guard: Node = add_guard({"view_angle": 60, "close_distance": 3 * metre})
	guard.extra_zones = [make("StealthVisionZone", {"distance": 10 * metre})]
	add_cone_to(guard)
	var image := await picture()
	check(pixel(image, 0, -6).v > pixel(image, 5, -3.3).v + 0.05, "the main zone is stronger than the extra one")
	check_eq([is_lit(image, 5, -3.3), is_lit(image, 0, 2), is_lit(image, 0, 4)], [true, true, false])
	check(pixel(image, 2, -1).v > pixel(image, 3.2, -1.6).v + 0.03, "the close zone shows within the extra one")


func test_low_cover_is_striped() -> void:
	add_character(Vector3(0, 0, 90))
	add_wall(Vector3(3, 0.7, -4), Vector3(3, 1.4, 0.4), 4 if is_2d else 1)
	add_cone_to(add_guard({"low_cover_mask": 4}), {"show_low_cover": true})
	var image := await picture()
	var spread := func(side: float) -> float:
		var values := range(12).map(func(i): return pixel(image, side * (4.2 + i * 0.075), -5.6 - i * 0.1).v)
		return values.max() - values.min()
	check(
		spread.call(1) > 0.08 and spread.call(-1) < 0.04,
		"%s behind cover, %s in the open" % [spread.call(1), spread.call(-1)]
	)


func test_a_shader_of_ones_own_gets_the_uvs_and_the_suspicion() -> void:
	add_character(Vector3(0, 0, 90))
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	var code := "shader_type %s; render_mode unshaded; instance uniform float suspicion; void fragment() { %s; }"
	var color := "vec3(step(0.5, UV.x), step(UV.y, 0.25), step(0.5, suspicion))"
	material.shader.code = (
		code % (["canvas_item", "COLOR.rgb = " + color] if is_2d else ["spatial", "ALBEDO = " + color])
	)
	var guard: Node = add_guard()
	add_meter(guard, {"suspicion": 55, "decay_rate": 0})
	add_cone_to(guard, {"idle_material": material})
	var image := await picture()
	var colors := [pixel(image, -1, -7), pixel(image, 1, -8)].map(func(c): return Vector3(c.r, c.g, c.b).round())
	check_eq(colors, [Vector3(0, 0, 1), Vector3(1, 1, 1)])


func test_it_stays_with_its_guard_between_ticks() -> void:
	# Switched on sooner, interpolation would leave the ground drawn at the origin, over the cone.
	await picture()
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	add_character(Vector3(0, 0, 90))
	var guard: Node = add_guard({"view_angle": 180, "view_distance": 4 * metre, "close_distance": 0})
	add_cone_to(guard)
	var dot: Node = make("MeshInstance", {"mesh": SphereMesh.new()})
	dot.scale *= metre
	if not is_2d:
		dot.material_override = StandardMaterial3D.new()
		dot.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	place(dot, Vector3(0, 0, 3), guard)
	get_tree().physics_frame.connect(func() -> void: guard.position += at(Vector3(2, 0, 0)))
	guard.position += at(Vector3(-10, 0, 0))
	await ticks(2)
	var middles := {}
	for frame in 12:
		await RenderingServer.frame_post_draw
		var image := get_viewport().get_texture().get_image()
		var middle := func(z: float) -> float:
			var lit := range(-120, 120).filter(func(x): return is_lit(image, x / PIXELS_PER_METRE, z))
			return (lit[0] + lit[-1]) / 2.0
		check_near(middle.call(-1), middle.call(3), 1.5, "pixels between the cone and its guard")
		middles[middle.call(3)] = true
	check(middles.size() > 3, "the guard was drawn between its ticks")
