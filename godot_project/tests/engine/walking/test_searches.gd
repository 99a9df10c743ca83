extends "course.gd"
## Searchers reach the place before their time runs out, and give up one by one.


func start_search(sentry: Sentry, x: float, z: float) -> void:
	sentry.guard.report(spot(x, z), 70.0)


func test_it_reaches_a_far_place_although_search_time_is_short() -> void:
	add_ground()
	await bake_level()
	var sentry := add_walker(Vector2(0, 15), [], {"search_time": 2.0})
	await ticks(5)
	start_search(sentry, 0, -15)
	check(await enters(sentry, &"search", 1.0))
	await until(func() -> bool: return sentry.behavior.state != &"search" or where(sentry).y < -14, 25.0)
	check_near(where(sentry), Vector2(0, -15), 1.1, "in %s" % sentry.behavior.state)
	check(await enters(sentry, &"return", 8.0), "it then gives up")


func test_a_search_of_a_place_that_cannot_be_reached_ends() -> void:
	add_ground()
	add_block(Rect2(-20, -5, 40, 1))
	await bake_level()
	var sentry := add_walker(Vector2.ZERO, [], {"search_time": 2.0})
	await ticks(5)
	start_search(sentry, 0, -15)
	check(await enters(sentry, &"search", 1.0))
	check(await until(func() -> bool: return sentry.behavior.state != &"search", 12.0))


func test_it_searches_at_search_speed_or_else_at_walk_speed() -> void:
	add_ground()
	await bake_level()
	for speeds: Vector2 in [Vector2(3.5, 3.5), Vector2(0, 1.5)]:
		var sentry := add_walker(Vector2(0, 15), [], {"search_speed": speeds.x * metre, "walk_speed": 1.5 * metre})
		await ticks(5)
		start_search(sentry, 0, -15)
		await seconds(2.0)
		var before := where(sentry)
		await seconds(1.0)
		check_eq(sentry.behavior.state, &"search")
		check_near(where(sentry).distance_to(before), speeds.y, 0.05, "with search_speed %s" % speeds.x)
		sentry.body.free()


func test_squadmates_give_up_at_different_times() -> void:
	add_ground()
	for corner: Vector2 in [Vector2(-7, -7), Vector2(4, -7), Vector2(-7, 4), Vector2(4, 4)]:
		add_block(Rect2(corner, Vector2(3, 3)))
	await bake_level()
	var squad := []
	var ends := []
	for index in 4:
		squad.append(add_walker(Vector2.from_angle(index * TAU / 4) * 3, [], {"squad": &"watch", "search_time": 6.0}))
		squad[-1].behavior.state_changed.connect(
			func(previous: StringName, _current: StringName) -> void:
				if previous == &"search":
					ends.append(Engine.get_physics_frames())
		)
	await ticks(5)
	for sentry: Sentry in squad:
		start_search(sentry, 0, 0)
	if check(await until(func() -> bool: return ends.size() == 4, 30.0), "all give up"):
		for index in 3:
			check(ends[index + 1] - ends[index] >= 6, "they gave up on ticks %s" % [ends])


func add_mob() -> Array:
	add_ground()
	add_block(Rect2(-2, -1.6, 4, 0.6))
	await bake_level()
	var mob := range(30).map(func(index): return add_walker(Vector2.from_angle(index * 2.4) * (7 + index * 0.2)))
	await ticks(5)
	return mob


func count_in(mob: Array, state: StringName) -> int:
	return mob.filter(func(sentry: Sentry) -> bool: return sentry.behavior.state == state).size()


func test_a_mob_that_has_lost_its_target_does_not_queue_for_the_place() -> void:
	var thief: Node = place(make("Marker"), Vector3(500, 0, 500))
	mark(thief)
	var mob := await add_mob()
	for sentry: Sentry in mob:
		sentry.guard.report(spot(0, 0), 100.0, thief)
	await ticks(2)
	check_eq(count_in(mob, &"chase"), 30)
	await until(func() -> bool: return count_in(mob, &"chase") == 0, 13.0)
	check_eq(count_in(mob, &"chase"), 0, "still chasing")
	await until(func() -> bool: return count_in(mob, &"search") == 0, 45.0)
	check_eq(count_in(mob, &"search"), 0, "still searching")


func test_a_mob_that_investigates_one_place_goes_back() -> void:
	var mob := await add_mob()
	mob.map(func(sentry: Sentry) -> void: sentry.behavior.investigate(spot(0, 0)))
	await until(func() -> bool: return count_in(mob, &"alert") == 0, 25.0)
	check_eq(count_in(mob, &"alert"), 0)


func test_a_slow_guard_on_its_own_goes_all_the_way() -> void:
	add_ground()
	await bake_level()
	var sentry := add_walker(Vector2(0, 5), [], {"acceleration": 0.1 * metre, "investigate_time": 30.0})
	await ticks(5)
	sentry.behavior.investigate(spot(0, 0))
	check(await until(func() -> bool: return where(sentry).length() < 0.7, 25.0), str(where(sentry)))
