extends "house.gd"

const WAYS := ["right", "down_right", "down", "down_left", "left", "up_left", "up", "up_right"]

var sprite: AnimatedSprite2D


func variants() -> Array:
	return ["2d physics"]


func add_actor(ways: Array) -> Sentry:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 0), [], {"turn_mode": StealthBehavior.TURN_GUARD})
	sprite = AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for way: String in ways:
		for clip in ["idle_" + way, "walk_" + way]:
			sprite.sprite_frames.add_animation(clip)
			for frame in 4:
				sprite.sprite_frames.add_frame(clip, PlaceholderTexture2D.new())
	sentry.body.add_child(sprite)
	sentry.guard.add_child(StealthAnimator.new())
	return sentry


## What is shown as it walks that many degrees clockwise from the right of the screen.
func shown_toward(sentry: Sentry, degrees: float) -> String:
	send_to(sentry, where(sentry) + on_plan(Vector2.from_angle(deg_to_rad(degrees)) * 8 * metre))
	await seconds(2.0)
	return sprite.animation + (" mirrored" if sprite.flip_h else "")


func test_eight_ways() -> void:
	var sentry := await add_actor(WAYS)
	for index in 8:
		check_eq(await shown_toward(sentry, 45.0 * index), "walk_" + WAYS[index])
	await arrives(sentry, 5.0)
	await seconds(0.5)
	check_eq(sprite.animation, &"idle_up_right")


func test_four_ways_with_one_side_drawn() -> void:
	var sentry := await add_actor(["right", "up", "down"])
	for case in [[20, "walk_right"], [80, "walk_down"], [170, "walk_right mirrored"], [260, "walk_up"]]:
		check_eq(await shown_toward(sentry, case[0]), case[1])


func test_a_diagonal_does_not_flicker_and_the_pace_follows_the_speed() -> void:
	var sentry := await add_actor(["right", "up", "down", "left"])
	sentry.guard.get_child(-1).walk_clip_speed = 4.0 * metre
	await shown_toward(sentry, 45.0)
	var changes := record(sprite.animation_changed)
	await seconds(1.0)
	check_eq(changes, [])
	check_near(sprite.speed_scale, 0.5, 0.02)


func test_a_head_node_turns_the_sight() -> void:
	var sentry := await add_actor(WAYS)
	sentry.behavior.turn_speed = 10.0
	var head := Node2D.new()
	sentry.guard.add_child(head)
	sentry.guard.get_child(-2).head = head
	var intruder := add_intruder(-6, -1)
	await seconds(0.5)
	check(not sentry.guard.can_see(intruder))
	make_noise(-6, -1)
	check(await until(func(): return sentry.guard.can_see(intruder), 1.0))
	await seconds(0.4)
	check_near(head.rotation_degrees, -60.0, 3.0)
