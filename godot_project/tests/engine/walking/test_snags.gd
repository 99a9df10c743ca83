extends "course.gd"
## Where the body fits, the guard arrives.


func take_the_doorway(width: float, length: float) -> void:
	await lay_out_doorway()
	var stops := [Vector2(-4, -2), Vector2(0, 4), Vector2(4, -1.5), Vector2(4, 2)]
	var sentry := add_walker(stops[-1], stops, {"turn_mode": StealthBehavior.TURN_BODY})
	make_boxy(sentry, width, length)
	var motion := await watch([sentry], 40.0, func() -> bool: return sentry.waypoints.size() == 4)
	check_eq(sentry.waypoints, [0, 1, 2, 3], "at %s" % where(sentry))
	check(motion.blocks == 0 and motion.reversals <= 2, str(motion))


func test_it_passes_an_open_door_leaf_that_is_not_baked() -> void:
	await lay_out_doorway(1.2, 0.5)
	add_wall(Vector3(-0.6, 1.1, 0.59), Vector3(0.06, 2.2, 1.18))
	for outside: Vector2 in [Vector2(4, -2), Vector2(0, -3), Vector2(-4, -3)]:
		for inside: Vector2 in [Vector2(-4.5, 1), Vector2(-3.5, 3)]:
			for trip: Array in [[outside, inside], [inside, outside]]:
				var sentry := add_walker(trip[0])
				send_to(sentry, trip[1])
				check(await arrives(sentry, 20.0), "from %s to %s" % trip)
				sentry.body.free()


func test_a_square_body_takes_a_doorway() -> void:
	await take_the_doorway(0.8, 0.8)


func test_a_body_that_is_longer_than_the_doorway_is_wide_takes_it() -> void:
	await take_the_doorway(0.5, 1.4)
