extends "course.gd"
## Guards share narrow places without shoving, shaking or walking backward.


func check_all_arrive(sentries: Array, duration: float) -> void:
	var motion := await watch(sentries, duration, have_arrived.bind(sentries))
	var late := sentries.filter(func(sentry: Sentry) -> bool: return sentry.arrivals.is_empty())
	check(late.is_empty(), "%d are still at %s" % [late.size(), late.map(where)])
	check(motion.reversals <= maxi(2, sentries.size() >> 1) and motion.backward_share() <= 0.02, str(motion))
	check(motion.off_mesh <= 0.05, str(motion))


## Guards in rows of five on one side of the doorway, each sent to a place of its own on the other.
func add_crowd(count: int, side: int) -> Array:
	var crowd := []
	for index in count:
		var start := Vector2((index % 5 - 2) * 1.8, side * (2.5 + floorf(index / 5.0) * 1.8))
		crowd.append(add_walker(start))
		send_to(crowd[-1], Vector2(start.x + 0.9, start.y - side * 11.0))
	return crowd


func pass_standing_guards(places: Array) -> void:
	add_ground()
	await bake_level()
	var standing := places.map(add_walker)
	var sentry := add_walker(Vector2(0, 4))
	send_to(sentry, Vector2(0, -6))
	await check_all_arrive([sentry], 20.0)
	for index in places.size():
		check_near(where(standing[index]), places[index], 0.05, "standing guard %d" % index)


func test_two_take_a_doorway_in_turn() -> void:
	await lay_out_doorway()
	var ends := [Vector2(1, -4), Vector2(-1, 4)]
	var motion := await watch([add_walker(ends[0], [ends[1], ends[0]]), add_walker(ends[1], ends)], 60.0)
	check(motion.reversals <= 2 and motion.blocks == 0 and motion.fewest_waypoints >= 6, str(motion))


func test_twenty_get_through_one_door() -> void:
	await lay_out_doorway()
	await check_all_arrive(add_crowd(20, 1), 60.0)


func test_ten_each_way_get_through_one_door() -> void:
	await lay_out_doorway()
	await check_all_arrive(add_crowd(10, 1) + add_crowd(10, -1), 75.0)


func test_twenty_gather_at_one_point_beyond_a_door() -> void:
	await lay_out_doorway()
	var crowd := add_crowd(20, 1)
	for sentry: Sentry in crowd:
		send_to(sentry, Vector2(0.5, -2.0))
	await watch(crowd, 75.0, have_arrived.bind(crowd))
	check(have_arrived(crowd), str(crowd.map(where)))
	check(crowd.all(func(sentry: Sentry) -> bool: return where(sentry).y < 0), "all are through")


func test_a_whole_queue_goes_on_when_a_shut_door_opens() -> void:
	await lay_out_doorway()
	var random := RandomNumberGenerator.new()
	for level_seed: int in [0, 1, 8, 10, 16]:
		random.seed = level_seed
		var door: Node = add_block(Rect2(-0.6, -0.05, 1.2, 0.1))
		var queue := []
		for index in 6:
			queue.append(add_walker(Vector2(index * 1.5 - 4, random.randf_range(2, 5))))
			send_to(queue[-1], Vector2(index * 1.5 - 4, -6))
		await seconds(10.0)
		door.free()
		check(await until(have_arrived.bind(queue), 30.0), "seed %d: %s" % [level_seed, queue.map(where)])
		for sentry: Sentry in queue:
			sentry.body.free()


func test_a_long_corridor_too_narrow_to_pass_in_is_taken_in_turn() -> void:
	add_ground(Rect2(-5, -13, 10, 26))
	add_block(Rect2(-5, -6, 4.4, 12))
	add_block(Rect2(0.6, -6, 4.4, 12))
	await bake_level(0.4, FINE_CELL)
	# They meet at the mouths, or start inside and face to face.
	for distance: float in [9.0, 3.0]:
		var pair := [add_walker(Vector2(0, distance)), add_walker(Vector2(0, -distance))]
		send_to(pair[0], Vector2(2, -10))
		send_to(pair[1], Vector2(-2, 10))
		await check_all_arrive(pair, 40.0)
		for sentry: Sentry in pair:
			sentry.body.free()


func test_it_gets_round_a_line_of_standing_guards() -> void:
	await pass_standing_guards(range(-3, 4).map(func(index: int) -> Vector2: return Vector2(index * 0.9, 0)))


func test_it_gets_round_a_u_of_standing_guards() -> void:
	var places := range(-2, 3).map(func(index: int) -> Vector2: return Vector2(index * 0.9, -1))
	for z: float in [-0.1, 0.8, 1.7]:
		places.append_array([Vector2(-1.8, z), Vector2(1.8, z)])
	await pass_standing_guards(places)
