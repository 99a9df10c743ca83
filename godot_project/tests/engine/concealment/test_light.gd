extends "res://tests/support/stage.gd"

const SPOT := Vector3(0, 0, -8)

var guard
var player
var target


func before_each():
	super()
	if is_2d:
		add_child(make("CanvasModulate", {"color": Color.BLACK}))
	guard = add_guard()
	player = add_point_target(SPOT, {"use_light": true})
	target = player.get_child(1)


## A light that reaches 5 m.
func _add_lamp(point: Vector3, parent: Node = self) -> Node:
	if not is_2d:
		return place(OmniLight3D.new(), point + EYE, parent)
	var glow = make("GradientTexture", {"fill": GradientTexture2D.FILL_RADIAL, "width": 320, "height": 320})
	glow.fill_from = Vector2(0.5, 0.5)
	glow.fill_to = Vector2(1, 0.5)
	glow.gradient = Gradient.new()
	glow.gradient.colors = [Color.WHITE, Color.BLACK]
	return place(make("PointLight", {"texture": glow}), point, parent)


func test_darkness_hides_a_target_but_not_at_close_range():
	await settle()
	check_eq([target.get_light_level(), guard.explain(player).reason], [0.0, "too_dark"])
	player.position = at(Vector3(0, 0, -1.5))
	await ticks(1)
	check_eq(guard.explain(player).rate, 100.0)
	player.position = at(SPOT)
	target.use_light = false
	await ticks(1)
	check_eq([target.get_light_level(), guard.can_see(player)], [1.0, true])


func test_half_light_shortens_the_range_and_slows_the_rate():
	target.light_override = 0.49
	await settle()
	check_near(guard.explain(player).rate, 50 * 0.49 * (1 - pow(8.0 / 15, 2)), 0.001)
	player.position = at(Vector3(0, 0, -10.6))
	await ticks(1)
	check_eq(guard.explain(player).reason, "too_dark")


func test_a_light_counts_within_two_ticks_of_any_change():
	await settle()
	var lamp = _add_lamp(SPOT + Vector3(2, 0, 0))
	await ticks(2)
	var level = target.get_light_level()
	check_near(level, 0.6 if is_2d else pow(0.5 * pow(1 - pow(0.4, 4), 2), 1 / 2.2), 0.02)
	check(guard.can_see(player))
	var levels = []
	for change in [
		func(): lamp.hide(),
		func(): lamp.show(),
		func(): lamp.add_to_group("stealth_ignore"),
		func(): lamp.remove_from_group("stealth_ignore"),
		func(): lamp.position = at(SPOT + EYE + Vector3(6, 0, 0)),
		func(): lamp.position = at(SPOT + EYE + Vector3(2, 0, 0)),
		func(): lamp.free(),
	]:
		change.call()
		await ticks(2)
		levels.append(target.get_light_level())
	check_eq(levels, [0.0, level, 0.0, level, 0.0, level, 0.0])


func test_an_obstacle_blocks_only_a_light_that_casts_shadows():
	var lamp = _add_lamp(SPOT + Vector3(3, 0, 0))
	add_wall(SPOT + Vector3(1.5, 2, 0), Vector3(0.3, 4, 3))
	await settle()
	check(target.get_light_level() > 0.3)
	lamp.shadow_enabled = true
	await ticks(2)
	check_eq(target.get_light_level(), 0.0)


func test_a_lamps_own_collider_casts_no_shadow():
	add_wall(SPOT + EYE + Vector3(2, 0, 0), Vector3.ONE * 0.4)
	_add_lamp(SPOT + Vector3(2, 0, 0)).shadow_enabled = true
	await settle()
	check(target.get_light_level() > 0.5)


func test_the_sun_is_blocked_from_its_own_direction():
	var sun = place(make("DirectionalLight", {"shadow_enabled": true}), Vector3.ZERO)
	face(sun, 0 if is_2d else -90)
	var wall = add_wall(SPOT + Vector3(20, 2, 0), Vector3(1, 8, 3))
	await settle()
	check_near(target.get_light_level(), 1.0, 0.001)
	wall.position = at(SPOT + Vector3(-20, 2, 0))
	await ticks(2)
	check_eq(target.get_light_level(), 0.0)


func test_ambient_light_counts():
	var grey = Color(0.5, 0.5, 0.5)
	if is_2d:
		get_child(0).color = grey
	else:
		var properties = {"ambient_light_source": Environment.AMBIENT_SOURCE_COLOR, "ambient_light_color": grey}
		add_child(make("WorldEnvironment", {"environment": make("Environment", properties)}))
	await settle()
	check_near(target.get_light_level(), 0.5, 0.01)


func test_light_costs_rays_for_each_target_and_not_for_each_guard():
	_add_lamp(SPOT + Vector3(2, 0, 0)).shadow_enabled = true
	for i in 20:
		add_guard()
	await settle()
	var stats = StealthServer.get_stats()
	check_eq([stats.sight_rays, stats.rays], [21, 22])


func test_evidence_in_the_dark_stays_unfound():
	var evidence = place(make("StealthEvidence"), Vector3(3, 1, -8))
	await settle()
	check(evidence.active)
	_add_lamp(Vector3(3, 0, -7))
	await ticks(2)
	check(not evidence.active)


func test_evidence_is_not_shaded_by_its_own_collider_but_by_others():
	var evidence = make("StealthEvidence")
	add_character(Vector3(3, 0, -6), 1).add_child(evidence)
	_add_lamp(Vector3(5, 0, -6)).shadow_enabled = true
	var wall = add_wall(Vector3(4, 2, -7), Vector3(0.2, 4, 4))
	await settle()
	check(evidence.active)
	wall.free()
	await ticks(3)
	check(not evidence.active)


func test_baked_light_leaves_evidence_to_its_own_override():
	target.light_override = 1
	var plain = place(make("StealthEvidence"), SPOT)
	var dark = place(make("StealthEvidence", {"light_override": 0}), SPOT)
	await settle()
	check_eq([plain.active, dark.active], [false, true])
	dark.light_override = 1
	await ticks(2)
	check(not dark.active)


## A mesh or sprite on these render layers, or with this light mask.
func _add_part(layers: int, parent: Node) -> Node:
	var part = make("Sprite", {"layers": layers, "light_mask": layers})
	parent.add_child(part)
	return part


func _add_lamp_for_layer_2(point: Vector3) -> void:
	_add_lamp(point).set("range_item_cull_mask" if is_2d else "light_cull_mask", 2)


func test_a_light_counts_if_it_falls_on_a_part_that_is_shown():
	_add_lamp_for_layer_2(SPOT + Vector3(2, 0, 0))
	var torso = _add_part(1, player)
	var hud = CanvasLayer.new()
	player.add_child(hud)
	_add_part(2, hud)
	var weapon = _add_part(2, torso)
	var lit = []
	for change in [
		func(): pass,
		func(): weapon.add_to_group("stealth_ignore"),
		func(): weapon.remove_from_group("stealth_ignore"),
		func(): weapon.hide(),
		func(): torso.hide(),
		func(): torso.free(),
	]:
		change.call()
		await seconds(0.45)
		lit.append(target.get_light_level() > 0)
	check_eq(lit, [true, false, true, false, true, false])


func test_evidence_is_lit_as_its_body_is():
	var evidence = make("StealthEvidence")
	var body = add_character(Vector3(3, 0, -6), 1)
	body.add_child(evidence)
	_add_lamp_for_layer_2(Vector3(4, 0, -6))
	await settle()
	check(evidence.active)
	_add_part(2, body)
	await seconds(0.45)
	check(not evidence.active)


func test_a_dimmed_sky_gives_less_light():
	var viewport = make("SubViewport", {"own_world_3d": true})
	add_child(viewport)
	var sky = make("Sky", {"sky_material": ProceduralSkyMaterial.new()})
	viewport.find_world_3d().environment = make("Environment", {"background_mode": Environment.BG_SKY, "sky": sky})
	var lit = StealthTarget.new()
	lit.use_light = true
	viewport.add_child(Node3D.new())
	viewport.get_child(0).add_child(lit)
	await ticks(2)
	var full = lit.get_light_level()
	sky.sky_material.energy_multiplier = 0.5
	await ticks(2)
	check(full > 0.3)
	check_near(lit.get_light_level(), full * 0.5, 0.03)
