extends "house.gd"

var is_sealed: bool:
	get:
		return "sealed" in variant


func variants() -> Array:
	return ["3d physics", "3d sealed physics", "3d navigation", "3d sealed navigation", "2d physics", "2d sealed physics"]


func test_a_guard_stops_opens_waits_passes_and_shuts() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var sentry := add_walker(Vector2(2, 5))
	var opened := record(door.opened)
	var closed := record(door.closed)
	send_to(sentry, Vector2(-2, -6))
	check(await slowly_until(func(): return door.is_open, 8.0), "it opens the door")
	check_near(where(sentry).y, 0.8, 0.4, "from arm's length")
	await until(func(): return door.get_openness() > 0.9, 1.0)
	check(where(sentry).y > 0.3, "it waits for the leaf, at %s" % where(sentry))
	await seconds(0.2)
	check_near(leaf_degrees(door), 90.0, 0.1)
	check(on_plan(door.leaf.get_child(0).global_position).y < -0.3, "the leaf swings away from it")
	check(await arrives(sentry, 8.0), "it gets through, and is at %s" % where(sentry))
	await seconds(1.0)
	check_eq([opened, closed, sentry.blocks], [[[sentry.guard]], [[sentry.guard]], []])
	check_near(leaf_degrees(door), 0.0, 0.001)
	check_eq(sentry.meter.suspicion, 0.0, "a door that it opened itself is no evidence")


func test_guards_queue_from_both_sides_and_the_last_shuts_it() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var closed := record(door.closed)
	var sentries := []
	for start in [Vector2(-1, 3), Vector2(1, 3.5), Vector2(0, 5), Vector2(1, -3), Vector2(-1, -4)]:
		sentries.append(add_walker(start))
		send_to(sentries[-1], Vector2(start.x * 4, -signf(start.y) * 7))
	await slowly_until(func(): return true, 0.0)
	var motion := await watch(sentries, 40.0, have_arrived.bind(sentries))
	check(have_arrived(sentries), str(motion, sentries.map(where)))
	check_eq(motion.blocks, 0)
	await seconds(1.0)
	check(not door.is_open, "shut in the end")
	check(closed.size() <= 2, "shut %d times" % closed.size())


func test_a_chase_leaves_the_door_open() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var sentry := add_walker(Vector2(0, 5))
	var intruder := add_intruder(0, -8)
	var caught := record(sentry.meter.target_caught)
	await slowly_until(func(): return true, 0.0)
	sentry.guard.report(intruder.global_position, 100.0, intruder)
	check(await until(func(): return not caught.is_empty(), 6.0), "caught, with the guard at %s" % where(sentry))
	check(door.is_open)


func test_paths_go_round_a_lock_and_change_with_it() -> void:
	var doors: Array = await lay_out_rooms([0.0, 7.0], is_sealed)
	doors[0].locked = true
	doors[0].key = &"cellar"
	var opened := doors.map(func(door): return record(door.opened))
	var sentry := add_walker(Vector2(0, 4))
	send_to(sentry, Vector2(0, -4))
	check(await slowly_until(have_arrived.bind([sentry]), 20.0), "round, and at %s" % where(sentry))
	check_eq(opened.map(func(list): return list.size()), [0, 1])
	send_to(sentry, Vector2(0, 4))
	await seconds(0.7)
	doors[0].locked = false
	check(await arrives(sentry, 8.0), "straight back, once it is unlocked")
	send_to(sentry, Vector2(0, -4))
	await seconds(1.0)
	doors[0].close()
	doors[0].locked = true
	check(await arrives(sentry, 20.0), "round again")
	check_eq(opened.map(func(list): return list.size()), [1, 2])
	sentry.behavior.keys = [&"cellar"]
	send_to(sentry, Vector2(0, 4))
	check(await arrives(sentry, 8.0), "straight back with the key")
	check_eq([opened[0].size(), sentry.blocks], [2, []])


func test_the_only_door_is_locked() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed, {"locked": true}))[0]
	var sentry := add_walker(Vector2(3, 5))
	send_to(sentry, Vector2(0, -4))
	await slowly_until(func(): return false, 8.0)
	check_eq([sentry.blocks.size(), sentry.behavior.get_blocker(), door.is_open], [1, door, false])
	check(where(sentry).y > 0.3 and where(sentry).length() < 2.0, "it stands at the door: %s" % where(sentry))
	door.locked = false
	check(await arrives(sentry, 8.0), "it goes on by itself")


func test_keys_of_a_target() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed, {"locked": true, "key": &"brass"}))[0]
	var intruder := add_intruder(0, -2)
	var opened := record(door.opened)
	check_eq([door.open(), door.open(intruder), opened], [false, false, []])
	intruder.get_child(-1).keys = ["iron", "brass"]
	check_eq([door.open(intruder), opened], [true, [[intruder]]])
	await seconds(0.7)
	check(on_plan(door.leaf.get_child(0).global_position).y > 0.3, "the leaf swings away from it")


func test_a_door_left_open_is_found_and_shut() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var sentry := add_walker(Vector2(0, 6), [], {"squad": &"house"})
	var mate := add_walker(Vector2(8, 2), [], {"squad": &"house"})
	var found := record(sentry.guard.evidence_found)
	var reached := record(door.reached)
	await slowly_until(func(): return true, 0.0)
	door.open()
	check(await until(func(): return not door.is_open, 20.0), "shut again, with the guard at %s" % where(sentry))
	check_eq([found, reached, mate.states], [[[door]], [[sentry.guard]], []])
	door.keep_closed = false
	door.open()
	await seconds(8.0)
	check_eq([found.size(), door.is_open], [1, true], "a door that may stand open")


func test_a_door_is_no_evidence_until_its_disguised_user_has_left_it() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var sentry := add_walker(Vector2(0, 6))
	sentry.guard.accepted_disguises = ["cook"]
	var cook := add_intruder(0.5, 1, {"disguise": &"cook"})
	var found := record(sentry.guard.evidence_found)
	await seconds(0.5)
	door.open(cook)
	await seconds(3.0)
	check_eq(found, [])
	move(cook, 5, -5)
	check(await until(func(): return found == [[door]], 3.0), "found once it is left open")


func test_a_leaf_that_swings_onto_a_guard_does_not_trap_it() -> void:
	add_ground(Rect2(-10, -10, 20, 20))
	add_block(Rect2(-10, -0.1, 9.4, 0.2))
	add_block(Rect2(0.6, -0.1, 9.4, 0.2))
	# The open leaf makes a closed box of this corner.
	add_block(Rect2(-1.9, 0, 0.2, 1.5))
	add_block(Rect2(-1.9, 1.3, 1.2, 0.2))
	await bake_level(0.4, FINE_CELL)
	var door := add_door(0, 0, {"keep_closed": false})
	var sentry := add_walker(Vector2(-1.15, 0.7))
	await slowly_until(func(): return true, 0.0)
	door.open(add_intruder(5, -8))
	await seconds(1.0)
	send_to(sentry, Vector2(4, 6))
	check(await arrives(sentry, 10.0), "it gets out, and is at %s" % where(sentry))
	await ticks(2)
	check_eq(sentry.body.get_collision_exceptions(), [], "the leaf is solid again")


func test_a_door_is_not_shut_on_a_target() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var sentry := add_walker(Vector2(0, 3))
	send_to(sentry, Vector2(0, -3))
	await slowly_until(func(): return where(sentry).y < -0.9, 8.0)
	var intruder := add_intruder(0, 0.2, {"invisible": true})
	await seconds(3.0)
	check(door.is_open)
	move(intruder, 5, 5)
	check(await until(func(): return not door.is_open, 1.0))


func test_a_leaf_does_not_push_whoever_shuts_it_and_then_stops_them() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed))[0]
	var intruder := add_intruder(0, 2)
	await ticks(2)
	door.open(intruder)
	await seconds(1.0)
	move(intruder, 0.1, -0.7)
	await ticks(2)
	door.close(intruder)
	for tick in 60:
		intruder.move_and_slide()
		await ticks(1)
	check_near(on_plan(intruder.position), Vector2(0.1, -0.7), 0.02)
	check(intruder.move_and_collide(spot(0, 2) - spot(0, 0)) != null, "the shut leaf is solid")


func test_a_sliding_door_and_one_with_no_leaf() -> void:
	var doors: Array = await lay_out_rooms([-4.0, 4.0], is_sealed)
	doors[0].slide = spot(-1.2, 0)
	var leaf: Node = doors[1].leaf
	doors[1].leaf = null
	doors[1].opened.connect(func(_by): leaf.collision_layer = 0)
	var sentries := [add_walker(Vector2(-4, 3)), add_walker(Vector2(4, 3))]
	var farthest := [0.0]
	for sentry in sentries:
		send_to(sentry, where(sentry) * Vector2(1, -1))
	var have_passed := func() -> bool:
		farthest[0] = minf(farthest[0], on_plan(doors[0].leaf.position).x)
		return have_arrived(sentries)
	check(await slowly_until(have_passed, 8.0))
	check_near(farthest[0], -1.8, 0.001)
	check_eq(leaf_degrees(doors[0]), 0.0)


func test_a_save_in_the_doorway() -> void:
	var door: Node = (await lay_out_rooms([0.0], is_sealed, {"locked": true, "key": &"a"}))[0]
	var sentry := add_walker(Vector2(0, 3), [], {"keys": ["a"]})
	send_to(sentry, Vector2(0, -5))
	await slowly_until(func(): return where(sentry).y < -0.6, 8.0)
	var text := StealthServer.save_state(level)
	var transform = sentry.body.transform
	await seconds(4.0)
	door.locked = false
	var loading := []
	door.opened.connect(func(_by): loading.append(StealthServer.is_loading()))
	sentry.body.transform = transform
	check_eq(StealthServer.load_state(level, text), OK)
	check_eq([door.is_open, door.locked, door.get_openness(), loading], [true, true, 1.0, [true]])
	check_eq(StealthServer.save_state(level), text)
	await seconds(4.0)
	check_eq([door.is_open, sentry.meter.suspicion], [false, 0.0])
