extends "platform_case.gd"
## What side-on guards do across platforms: doors, chases, searches and looking up.


func test_it_opens_a_door_on_its_way() -> void:
	await build(["", "", "", "####################"])
	var door: Node = load("res://addons/stealth_kit/scenes/door_2d.tscn").instantiate()
	door.position = feet(10, 2) + Vector2(0, -19.2)
	door.slide = Vector2(0, -44)
	add_child(door)
	check(await goes_to(add_platformer(feet(1, 2)), feet(18, 2)))


func test_it_chases_across_platforms_and_comes_home() -> void:
	await build(STOREYS)
	var sentry := add_platformer(find(STOREYS, "a"), AGILE)
	var player := add_body(find(STOREYS, "b"), 2)
	var catches := record(sentry.meter.target_caught)
	await settle()
	sentry.guard.report(player.position, 100.0, player)
	check(await until(func() -> bool: return not catches.is_empty(), 10.0))
	player.free()
	check(await enters(sentry, &"patrol", 60.0))
	check_near(sentry.body.position, find(STOREYS, "a"), 17.0)


func test_it_searches_the_platforms_that_the_target_could_have_gone_to() -> void:
	var rows := [
		"##################",
		"#                #",
		"#                #",
		"#  b             #",
		"############---###",
		"#                #",
		"#                #",
		"#  a             #",
		"##################",
	]
	await build(rows)
	var player := add_body(find(rows, "b"), 2)
	for jump_height: float in [64.0, 0.0]:
		var sentry := add_platformer(find(rows, "a"), {"jump_height": jump_height, "max_drop": 64.0})
		await settle()
		sentry.guard.report(feet(9, 7), 65.0)
		check_eq(await until(func() -> bool: return sentry.guard.can_see(player), 15.0), jump_height > 0.0)
		sentry.body.free()


func test_it_looks_up_at_a_noise_by_max_pitch() -> void:
	await build(["", "", "", "", "", "", "", "", "", "####################"])
	var player := add_body(feet(5, 0), 2)
	for pitch: float in [0.0, 40.0]:
		var sentry := add_platformer(feet(9, 8), {"max_pitch": pitch, "auto_transitions": true})
		await settle()
		NoiseEmitter2D.emit_at(player, player.position, 500, 0.5, &"step")
		await seconds(0.55)
		check_near(sentry.guard.global_transform.x, Vector2.LEFT.rotated(deg_to_rad(pitch)), 0.01)
		check_eq(sentry.guard.can_see(player), pitch > 0.0)
		sentry.guard.reset()
		player.collision_layer = 0
		await seconds(1.5)
		check_near(sentry.guard.global_transform.x.y, 0.0, 0.001, "level again")
		player.collision_layer = 2
		sentry.body.free()


func test_a_guard_that_could_not_come_down_gets_a_warning() -> void:
	check("Raise max_drop" in "".join(add_platformer(Vector2.ZERO, {"jump_height": 48.0}).behavior.get_setup_warnings()))
	check(add_platformer(Vector2(99, 0), AGILE).behavior.get_setup_warnings().is_empty())
