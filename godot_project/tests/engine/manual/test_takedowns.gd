extends "sample_case.gd"


func test_three_presses_knock_out_pick_up_and_drop() -> void:
	await lay_out_hall()
	var enemy: Node3D = place(load("res://addons/stealth_kit/scenes/animated_guard.tscn").instantiate(), Vector3.ZERO)
	enemy.get_node("StealthGuard/StealthBehavior").post_mode = StealthBehavior.POST_STILL
	var takedown: StealthTakedown = enemy.get_node("StealthGuard/Takedown")
	var player := add_intruder(0, 3)
	player.set_script(sample("takedowns.md", "func use_guards"))
	await settle()
	for z: float in [3.0, -1.3]:
		move(player, 0, z)
		player.use_guards()
		check(not takedown.is_down, "out of reach, or in front")
	move(player, 0, 1.3)
	await seconds(1.0)
	player.use_guards()
	check_eq([takedown.is_down, enemy.get_node("StealthGuard").enabled, takedown.carrier], [true, false, null])
	player.use_guards()
	move(player, 6, 6)
	await ticks(2)
	check_near(on_plan(enemy.position), Vector2(6, 6), 0.5, "carried")
	player.use_guards()
	move(player, 0, 0)
	await ticks(2)
	check_near(enemy.position, spot(6, 6), 0.01, "dropped")
