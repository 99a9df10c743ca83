extends "res://tests/engine/demo/level_case.gd"
## The isometric level. Places are cells of its floor.


func variants() -> Array:
	return ["2d isometric"]


func _go(gait: Gait.Kind, cells: Array) -> void:
	hands.set_gait(gait)
	for cell: Vector2i in cells:
		var goal: Vector2 = level.get_node("Floor").map_to_local(cell)
		while not has_ended() and player.position.distance_to(goal) > 4.0:
			hands.steer(((goal - player.position) / StealthServer.ground_scale_2d).normalized())
			await ticks(1)
	hands.steer(Vector2.ZERO)


func _await_waypoint(guard_name: String, index: int) -> void:
	var reached := record(part(guard_name, "StealthBehavior").waypoint_reached)
	check(await until(func(): return [index] in reached or has_ended(), 60.0), "%s comes to %d" % [guard_name, index])


func test_a_thief_who_follows_the_foreman_wins() -> void:
	await start()
	await _go(Gait.Kind.WALK, [Vector2i(4, 1)])
	await _await_waypoint("Foreman", 3)
	await _go(Gait.Kind.WALK, [Vector2i(4, 3), Vector2i(6, 3), Vector2i(7, 4)])
	await _await_waypoint("Foreman", 4)
	await _go(Gait.Kind.CROUCH, [Vector2i(7, 6), Vector2i(9, 6)])
	await _await_waypoint("Foreman", 5)
	await _go(Gait.Kind.WALK, [Vector2i(10, 8), Vector2i(10, 9)])
	await _await_waypoint("Foreman", 0)
	await _go(Gait.Kind.WALK, [Vector2i(6, 9), Vector2i(6, 8)])
	await _await_waypoint("Watchman", 3)
	await _go(Gait.Kind.WALK, [Vector2i(4, 8), Vector2i(4, 6), Vector2i(3, 6), Vector2i(3, 4), Vector2i(1, 1)])
	await until(has_ended, 1.0)
	check_eq(level.outcome, Mission.Outcome.ESCAPED, "at %s" % level.get_node("Floor").local_to_map(player.position))
	check_eq(level.tally.chases, 0, "chases")


func test_a_thief_who_runs_in_is_caught() -> void:
	await start()
	await _go(Gait.Kind.RUN, [Vector2i(3, 4), Vector2i(3, 6), Vector2i(4, 6)])
	await until(has_ended, 30.0)
	check_eq(level.outcome, Mission.Outcome.CAUGHT)


func test_every_guard_walks_its_whole_route_unblocked() -> void:
	await start()
	player.get_node("StealthTarget2D").invisible = true
	var blocks := ["Foreman", "Watchman"].map(func(title): return record(part(title, "StealthBehavior").path_blocked))
	await _await_waypoint("Foreman", 6)
	await _await_waypoint("Watchman", 3)
	check_eq(blocks, [[], []])
