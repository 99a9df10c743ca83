extends "course.gd"
## What is not baked still stops a guard. It says what, takes another way if there is one, and goes on when it can.

const START := Vector2(0, 4)
const GOAL := Vector2(0, -4)


func check_blocked_by(sentry: Sentry, blocker: Node, face_z: float) -> void:
	var is_blocked := func() -> bool: return not sentry.blocks.is_empty()
	check(await until(func() -> bool: return where(sentry).y < face_z + RADIUS + 0.2 or is_blocked.call(), 5.0), "met")
	check(await until(is_blocked, 3.0), "path_blocked within 3 s")
	check_eq(sentry.behavior.get_blocker(), blocker)
	await seconds(4.0)
	check(where(sentry).y > face_z + RADIUS - 0.05 and sentry.arrivals.is_empty(), "at %s" % where(sentry))


func test_it_names_a_crate_in_the_only_door_and_goes_on_when_that_is_removed() -> void:
	await lay_out_doorway()
	var crate: Node = add_wall(Vector3(0, 0.5, 0), Vector3.ONE)
	var sentry := add_walker(START)
	check_eq(sentry.behavior.get_blocker(), null, "at first")
	send_to(sentry, GOAL)
	await check_blocked_by(sentry, crate, 0.5)
	crate.free()
	check_eq(sentry.behavior.get_blocker(), null, "once it is freed")
	check(await arrives(sentry, 8.0), "at %s" % where(sentry))


func test_a_thin_door_stops_it_at_a_run_until_it_opens() -> void:
	await lay_out_doorway()
	var door: Node = add_wall(Vector3(0, 1.1, 0), Vector3(1.2, 2.2, 0.04), 1, "AnimatableBody")
	var sentry := add_walker(START)
	send_to(sentry, GOAL)
	sentry.behavior.set_speed(6.0 * metre)
	await check_blocked_by(sentry, door, 0.02)
	door.position += spot(1.3, 0)
	check(await arrives(sentry, 8.0), "at %s" % where(sentry))


func test_a_door_that_shuts_just_ahead_stops_it_also_when_all_that_it_meets_is_mirrored() -> void:
	await lay_out_doorway()
	var door: Node = add_wall(Vector3(1.3, 1.1, 0), Vector3(1.2, 2.2, 0.04), 1, "AnimatableBody")
	for mirrored_layers: int in [0, 1]:
		StealthServer.set("mirrored_layers_2d" if is_2d else "mirrored_layers", mirrored_layers)
		door.position = at(Vector3(1.3, 1.1, 0))
		var sentry := add_walker(START)
		sentry.body.collision_mask = 1
		send_to(sentry, GOAL)
		await until(func() -> bool: return where(sentry).y < RADIUS + 0.5, 5.0)
		check_eq(StealthServer.get_stats().mirror_ready, mirrored_layers == 1)
		door.position = at(Vector3(0, 1.1, 0))
		await check_blocked_by(sentry, door, 0.02)
		sentry.body.free()


func test_it_takes_a_second_door_and_prefers_that_next_time() -> void:
	add_ground(Rect2(-10, -10, 20, 20))
	for span: Vector2 in [Vector2(-10, 9.4), Vector2(0.6, 5.8), Vector2(7.6, 2.4)]:
		add_block(Rect2(span.x, -0.1, span.y, 0.2))
	await bake_level(0.4, FINE_CELL)
	add_wall(Vector3(0, 0.5, 0), Vector3.ONE)
	var sentry := add_walker(START)
	send_to(sentry, GOAL)
	if not check(await arrives(sentry, 25.0), "at %s" % where(sentry)):
		return
	sentry.blocks.clear()
	send_to(sentry, START)
	await until(func() -> bool: return have_arrived([sentry]) or where(sentry).length() < 1.5, 14.0)
	check(have_arrived([sentry]) and sentry.blocks.is_empty(), "on the way back, at %s" % where(sentry))
