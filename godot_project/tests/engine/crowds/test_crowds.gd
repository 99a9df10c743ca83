extends "res://tests/support/stage.gd"
## Intervals, the ray budget and threads.


func _crowd(count: int, properties := {}) -> Array:
	return range(count).map(func(i): return add_guard(properties, EYE + Vector3(0, 0, 10.0 * i / count)))


func test_intervals_are_staggered_evenly():
	_crowd(120, {"update_interval": 0.2})
	add_point_target(Vector3(0, 0, -4))
	await seconds(0.5)
	var total = 0
	for tick in 24:
		await ticks(1)
		check_near(StealthServer.get_stats().rays, 10, 3)
		total += StealthServer.get_stats().rays
	check_eq(total, 240)


func test_the_budget_holds_and_starves_nobody():
	StealthServer.max_rays_per_tick = 12
	var guards = _crowd(60)
	var player = add_character(Vector3(0, 0, -4))
	var order = []
	for guard in guards:
		guard.target_spotted.connect(func(_target): order.append(guard))
	for tick in 120:
		await ticks(1)
		check(StealthServer.get_stats().sight_rays <= 12)
	check(guards.all(func(guard): return guard.can_see(player)))
	check_eq(order[0], guards[0], "the nearest looks first")


func test_events_are_the_same_at_any_thread_count():
	if not needs("threads"):
		return
	var logs = []
	var threads = []
	for count in [1, 4]:
		StealthServer.max_threads = count
		var level = place(make("Marker"), Vector3.ZERO)
		var random = RandomNumberGenerator.new()
		random.seed = 5
		var spot = func(): return Vector3(random.randf_range(-20, 20), 0, random.randf_range(-20, 20))
		for i in 30:
			add_wall(spot.call()).reparent(level)
		var players = range(30).map(func(_i): return add_character(spot.call(), 2, level))
		var guards = range(300).map(func(_i): return add_guard({}, spot.call() + EYE, level))
		await settle()
		var events = []
		for i in guards.size():
			guards[i].target_spotted.connect(func(target): events.append([i, players.find(target)]))
		for tick in 10:
			guards.map(func(guard): face(guard, tick * 20))
			await ticks(1)
		logs.append(events)
		threads.append(StealthServer.get_stats().threads)
		level.free()
	check(logs[0].size() > 500 and logs[0] == logs[1])
	check_eq(threads, [0, 3 if is_mirrored else 0])


func test_counters_are_custom_monitors():
	_crowd(3)
	add_character(Vector3(0, 0, -4))
	await settle()
	check_eq(Performance.get_custom_monitor("Stealth Kit/Guards"), 3)
	var is_timed = func(): return Performance.get_custom_monitor("Stealth Kit/Tick (usec)") > 0
	# A browser's clock has steps of 100 µs.
	check(await until(is_timed, 5.0 if OS.has_feature("web") else 0.0))


func test_a_world_with_no_target_takes_no_share_of_the_budget():
	StealthServer.max_rays_per_tick = 12
	_crowd(60)
	add_point_target(Vector3(0, 0, -4))
	add_child(FovMesh3D.new() if is_2d else FovMesh2D.new())
	await ticks(10)
	check_eq(StealthServer.get_stats().sight_rays, 12)
