extends "sample_case.gd"


func variants() -> Array:
	return ["2d physics"]


func add_platform(area: Rect2) -> void:
	var body: Node = make("StaticBody", {"position": area.get_center()})
	body.add_child(make("CollisionShape", {"shape": make("RectangleShape", {"size": area.size})}))
	level.add_child(body)


func test_the_isometric_player_is_half_as_fast_up_the_screen() -> void:
	StealthServer.ground_scale_2d = Vector2(1, 0.5)
	var player: Node = sample("games-2d.md", "Input.get_vector").new()
	player.add_child(box_shape(Vector3.ONE))
	level.add_child(player)
	var ways := {"move_right": Vector2(100, 0), "move_up": Vector2(0, -50)}
	for action: String in ways:
		var start: Vector2 = player.position
		Input.action_press(action)
		await seconds(1.0)
		Input.action_release(action)
		check_near(player.position - start, ways[action], 2.0, action)


func test_the_platformer_jumps_and_drops_with_its_clips() -> void:
	add_platform(Rect2(-200, 0, 600, 32))
	add_platform(Rect2(100, -64, 300, 64))
	var body: Node = add_character(Vector3.ZERO, 4)
	body.position = Vector2(0, -14)
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for clip: StringName in [&"jump", &"drop"]:
		sprite.sprite_frames.add_animation(clip)
		sprite.sprite_frames.add_frame(clip, PlaceholderTexture2D.new())
	body.add_child(sprite)
	var behavior: Node = sample("games-2d.md", "link_reached").new()
	behavior.sprite = sprite
	add_meter(add_guard({}, EYE, body)).add_sibling(behavior)
	var arrivals := record(behavior.destination_reached)
	await settle()
	for case: Array in [[Vector2(200, -77), &"jump"], [Vector2(0, -13), &"drop"]]:
		arrivals.clear()
		behavior.change_state(&"idle")
		behavior.set_destination(case[0])
		await until(func() -> bool: return not arrivals.is_empty(), 15.0)
		check_near(body.position, case[0], 24.0, "where it arrives")
		check_eq(sprite.animation, case[1], "the clip")


func test_turns_fill_the_meter_in_a_pause_and_tell_watched_cells() -> void:
	var board: Node = sample("games-2d.md", "end_turn").new()
	level.add_child(board)
	var guard: Node = add_guard()
	var meter := add_meter(guard)
	add_platform(Rect2(64, 32, 32, 64))
	var player := add_intruder(0, 5)
	await settle()
	get_tree().paused = true
	move(player, 0, -4)
	await seconds(0.5)
	check(not guard.can_see(player), "between turns")
	board.end_turn()
	check(guard.can_see(player), "as the turn ends")
	check(meter.suspicion > 30.0, "the meter has filled")
	check_near(meter.suspicion, guard.explain(player).rate, 0.01, "by one second's worth")
	check(board.is_watched(Vector2i(14, 0)), "the last cell in range")
	check(not board.is_watched(Vector2i(15, 0)), "the next")
	check(not board.is_watched(Vector2i(-5, 0)), "behind the guard")
	check(not board.is_watched(Vector2i(5, 3)), "behind a wall")
	check(board.is_watched(Vector2i(5, -4)), "the same on the open side")
