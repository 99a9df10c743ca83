extends "course.gd"
## Guards that meet on a catwalk with no rails stay on it, and get across.


func cross(width: float, west: int, east: int, avoidance_layers := 1) -> void:
	add_ground(Rect2(-18, -6, 12, 12))
	add_ground(Rect2(6, -6, 12, 12))
	add_ground(Rect2(-6, -width / 2, 12, width))
	await bake_level()
	var sentries := []
	for index in west + east:
		var start := Vector2(-12, index * 1.5) if index < west else Vector2(12, (index - west) * 1.5)
		sentries.append(add_walker(start, [-start, start], {"avoidance_layers": avoidance_layers}))
	var have_crossed := func() -> bool:
		return sentries.all(func(sentry: Sentry) -> bool: return not sentry.waypoints.is_empty())
	var motion := await watch(sentries, 60.0 if avoidance_layers else 20.0, have_crossed)
	if not is_2d:
		check_eq(sentries.filter(func(sentry: Sentry) -> bool: return sentry.body.position.y < -0.1).size(), 0, "fallen")
	# The mesh ends half a metre from the edge. Bodies that do not avoid each other collide, and may use that margin.
	check(motion.off_mesh <= (0.05 if avoidance_layers else 0.5), str(motion))
	if avoidance_layers:
		check(have_crossed.call(), "not all crossed: %s" % [sentries.map(where)])


func test_one_crosses() -> void:
	await cross(1.5, 1, 0)


func test_two_meet() -> void:
	await cross(1.5, 1, 1)


func test_four_meet() -> void:
	await cross(1.5, 2, 2)


func test_six_meet() -> void:
	await cross(1.5, 3, 3)


func test_six_meet_on_two_metres() -> void:
	await cross(2.0, 3, 3)


func test_six_meet_on_two_and_a_half_metres() -> void:
	await cross(2.5, 3, 3)


func test_six_meet_without_avoidance() -> void:
	await cross(1.5, 3, 3, 0)
