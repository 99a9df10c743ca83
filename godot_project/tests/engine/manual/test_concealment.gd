extends "sample_case.gd"


func darken() -> void:
	var environment := Environment.new()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.BLACK
	level.add_child(make("WorldEnvironment", {"environment": environment}))


func test_a_shadow_hides_the_player() -> void:
	darken()
	var guard: Node = add_guard()
	var player := add_intruder(0, -8, {"use_light": true})
	place(make("OmniLight", {"shadow_enabled": true}), Vector3(2, 1.5, -8))
	await seconds(0.2)
	check(guard.can_see(player), "in the light")
	add_wall(Vector3(1, 2, -8), Vector3(0.2, 4, 3))
	await seconds(0.2)
	check_eq(guard.explain(player).reason, "too_dark", "in the shadow")
	check(not guard.can_see(player), "hidden")


func test_baked_light_follows_the_curve() -> void:
	var target: Node = sample("concealment.md", "baked_light").new()
	target.baked_light.add_point(Vector2(0, 1))
	target.baked_light.add_point(Vector2(0.5, 0.25))
	target.baked_light.add_point(Vector2(1, 0))
	var player: Node = add_character(Vector3.ZERO)
	player.add_child(target)
	for case: Vector2 in [Vector2(0, 1), Vector2(100, 0), Vector2(50, 0.25)]:
		move(player, case.x, 0)
		await settle()
		check_near(target.get_light_level(), case.y, 0.001, "at %s m" % case.x)
	var near: Node = add_guard({}, Vector3(50, 1.6, 7))
	var far: Node = add_guard({}, Vector3(50, 1.6, 8))
	await settle()
	check_eq([near.can_see(player), far.can_see(player)], [true, false], "at 0.25, guards see half as far")


func test_default_cover_hides_what_is_inside() -> void:
	var guard: Node = add_guard()
	var cover: Node = make("StealthCover")
	cover.add_child(box_shape(Vector3(2, 1, 2)))
	place(cover, Vector3(0, 0.4, -5))
	var player := add_intruder(0, -5)
	await settle()
	check(not guard.can_see(player), "inside")
	move(player, 0, -8)
	await settle()
	check(guard.can_see(player), "behind")


func test_evidence_in_the_dark_needs_a_light_override() -> void:
	darken()
	add_intruder(0, 30, {"use_light": true})
	var guard: Node = add_guard()
	var found := record(guard.evidence_found)
	var lamp := add_evidence(0, -6)
	await seconds(1.0)
	check_eq(found, [], "in its own darkness")
	lamp.light_override = 1.0
	await seconds(1.0)
	check_eq(found, [[lamp]], "with the override")
