extends "course.gd"
## A guard speeds up, slows for corners and turns before it sets off.


func before_each() -> void:
	await super()
	add_ground()
	await bake_level()


func desired(sentry: Sentry) -> Vector2:
	return on_plan(sentry.behavior.get_desired_velocity())


## The body's velocity over the next tick, in metres per second.
func next_velocity(sentry: Sentry) -> Vector2:
	var before := where(sentry)
	await ticks(1)
	return (where(sentry) - before) * Engine.physics_ticks_per_second


func sets_off(sentry: Sentry) -> bool:
	return await until(func() -> bool: return desired(sentry).length() > 0.001, 0.2)


func test_a_lone_guard_turns_before_it_walks_back() -> void:
	var motion := await watch([add_walker(Vector2.ZERO, [Vector2(0, -8), Vector2.ZERO])], 40.0)
	check(motion.reversals == 0 and motion.backward_share() <= 0.005 and motion.fewest_waypoints >= 6, str(motion))


func test_a_character_meets_its_floor_in_the_first_test_and_keeps_no_downward_speed() -> void:
	var sentry := add_walker(Vector2.ZERO)
	send_to(sentry, Vector2(0, -15))
	check(await sets_off(sentry))
	if variant != "3d physics":
		return
	await seconds(1.0)
	var met := 0
	for _tick in 60:
		await ticks(1)
		check(sentry.body.is_on_floor() and sentry.body.velocity.y == 0.0 and absf(sentry.body.position.y) < 0.002)
		met += int(sentry.body.get_slide_collision_count() > 0)
	check(met > 50, "a floor that is found only by snapping is no slide collision: %d of 60" % met)


func test_it_speeds_up_at_its_acceleration() -> void:
	var sentry := add_walker(Vector2.ZERO, [], {"acceleration": 2.0 * metre})
	send_to(sentry, Vector2(0, -15))
	check(await sets_off(sentry))
	for speed: float in [0.5, 1.0, 1.5, 2.0, 2.0]:
		await ticks(14)
		check_near(await next_velocity(sentry), Vector2(0, -speed), 0.1, "the body")
		check_near(desired(sentry), Vector2(0, -speed), 0.1, "get_desired_velocity")


func test_the_desired_velocity_is_smooth_round_corners_and_at_stops() -> void:
	var stops := [Vector2(0, -4), Vector2(4, -4), Vector2(0, -3), Vector2.ZERO]
	for drive_body: bool in [true, false]:
		var sentry := add_walker(Vector2.ZERO, stops, {"drive_body": drive_body})
		var previous := Vector2.ZERO
		var worst := 0.0
		for _tick in _ticks_in(20.0):
			await ticks(1)
			if not drive_body:
				sentry.body.position += sentry.behavior.get_desired_velocity() / 60.0
			worst = maxf(worst, desired(sentry).distance_to(previous) * 60.0)
			previous = desired(sentry)
			if sentry.waypoints.size() == 4:
				break
		check_eq(sentry.waypoints, [0, 1, 2, 3])
		# The default acceleration is 10, and turning adds to it.
		check(worst <= 15.0, "%.1f metres per second squared with drive_body %s" % [worst, drive_body])
		sentry.body.free()


func test_an_acceleration_of_zero_is_instant() -> void:
	var sentry := add_walker(Vector2.ZERO, [], {"acceleration": 0.0})
	send_to(sentry, Vector2(0, -15))
	check(await sets_off(sentry))
	check_near(desired(sentry), Vector2(0, -2), 0.01, "setting off")
	await seconds(0.5)
	sentry.behavior.stop()
	await ticks(1)
	check_near(await next_velocity(sentry), Vector2.ZERO, 0.01, "stopping")


func test_it_turns_on_the_spot_unless_turn_before_moving_is_off() -> void:
	var turning := add_walker(Vector2.ZERO)
	var hasty := add_walker(Vector2(5, 0), [], {"turn_before_moving": false})
	send_to(turning, Vector2(0, 10))
	send_to(hasty, Vector2(5, 10))
	await seconds(0.4)
	check_near(where(turning), Vector2.ZERO, 0.1, "with turn_before_moving")
	check_near(await next_velocity(hasty), Vector2(0, 2), 0.05, "without")
	check(facing(hasty.guard).y < 0, "it has yet to turn")


func test_it_walks_away_from_where_it_is_told_to_look() -> void:
	var sentry := add_walker(Vector2.ZERO)
	send_to(sentry, Vector2(0, 4))
	for _tick in _ticks_in(4.0):
		sentry.behavior.turn_toward(spot(0, -10), 180.0)
		await ticks(1)
	check(have_arrived([sentry]) and degrees_off(sentry, 0, -10) < 2.0, "at %s" % where(sentry))


func test_the_body_has_the_velocity_that_it_moves_at() -> void:
	var sentry := add_walker(Vector2.ZERO)
	send_to(sentry, Vector2(4, -4))
	await seconds(1.5)
	var velocity := await next_velocity(sentry)
	check_near(velocity.length(), 2.0, 0.05)
	check_near(on_plan(sentry.body.velocity), velocity, 0.05, "walking")
	check(await arrives(sentry, 4.0))
	await seconds(0.5)
	check_near(on_plan(sentry.body.velocity), Vector2.ZERO, 0.001, "standing")


func test_a_guard_under_a_swaying_head_walks_straight() -> void:
	var sentry := add_walker(Vector2.ZERO, [], {"turn_mode": StealthBehavior.TURN_BODY})
	var head: Node = place(make("Node"), Vector3.ZERO, sentry.body)
	sentry.guard.reparent(head)
	send_to(sentry, Vector2(0, -10))
	var worst_angle := 0.0
	var worst_drift := 0.0
	for tick in _ticks_in(6.0):
		await ticks(1)
		face(head, 50.0 * sin(tick / 20.0))
		worst_angle = maxf(worst_angle, absf(rad_to_deg(facing(sentry.body).angle_to(Vector2.UP))))
		worst_drift = maxf(worst_drift, absf(where(sentry).x))
	check(have_arrived([sentry]), "at %s" % where(sentry))
	check_near(worst_angle, 0.0, 3.0, "degrees between the body and its way")
	check_near(worst_drift, 0.0, 0.05, "metres beside its way")
