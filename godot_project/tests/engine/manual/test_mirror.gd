extends "sample_case.gd"


func test_named_layers_answer_rays_and_a_refreshed_door_counts_at_once() -> void:
	var door: Node = add_wall(Vector3(0, 2, -4))
	var guard: Node = add_guard()
	var player := add_intruder(0, -8)
	await settle()
	check(StealthServer.get_stats().physics_rays >= 5, "at first, physics answers")
	var game: Node = sample("mirror.md", "open_secret_door").new()
	add_child(game)
	await ticks(2)
	check(await until(func() -> bool: return StealthServer.get_stats().mirror_ready, 5.0), "the mirror is ready")
	await ticks(2)
	var stats := StealthServer.get_stats()
	check(stats.sight_rays >= 5 and stats.physics_rays <= 1, "the mirror answers, but for its safeguard: %s" % stats)
	# Several times, since the mirror's own round could meet one edit by chance.
	for attempt in 3:
		check(not guard.can_see(player), "shut")
		game.open_secret_door(door.get_child(0))
		await ticks(2)
		check(guard.can_see(player), "open")
		door.get_child(0).disabled = false
		await seconds(0.55 + 0.1 * attempt)
