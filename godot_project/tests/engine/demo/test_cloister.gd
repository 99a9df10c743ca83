extends "res://tests/engine/demo/level_case.gd"

const CROUCH := Gait.Kind.CROUCH
const WALK := Gait.Kind.WALK


func variants() -> Array:
	return ["2d"]


func test_a_careful_route_wins() -> void:
	await start()
	_rob_the_library()
	await until(has_ended, 240.0)
	check_eq(level.outcome, Mission.Outcome.ESCAPED, "the outcome, at %s" % Puppeteer.place_of(player))
	check_eq(level.tally.chases, 0, "chases")


func test_a_careless_route_is_caught() -> void:
	await start()
	await hands.go(Gait.Kind.RUN, [Vector2(5, 13), Vector2(9, 13)])
	await until(has_ended, 30.0)
	check_eq(level.outcome, Mission.Outcome.CAUGHT)


func test_every_guard_walks_its_whole_route() -> void:
	await start()
	for guard_name in ["Abbot", "Porter", "Librarian"]:
		var behavior := part(guard_name, "StealthBehavior")
		behavior.set_meta(&"reached", record(behavior.waypoint_reached))
		behavior.set_meta(&"blocked", record(behavior.path_blocked))
	await seconds(40.0)
	check_eq(level.tally.chases, 0, "chases of a player who stays at the start")
	for guard_name in ["Abbot", "Porter", "Librarian"]:
		var behavior := part(guard_name, "StealthBehavior")
		for index in behavior.route.get_child_count():
			check([index] in behavior.get_meta(&"reached"), "%s reached stop %d" % [guard_name, index])
		check_eq(behavior.get_meta(&"blocked"), [], guard_name + "'s blocked paths")


func test_a_stone_draws_a_guard_off_its_route() -> void:
	await start()
	var abbot := level.get_node("Guards/Abbot")
	hands.set_gait(CROUCH)
	put(Vector2(10.5, 8.5))
	await until(func(): return Puppeteer.place_of(abbot).x > 15.0, 20.0)
	tap(&"throw")
	check(await until(func(): return Puppeteer.place_of(abbot).y < 10.5, 8.0), "the abbot walks into the garden")
	check_eq(part("Abbot", "StealthGuard").get_focus_cause(), &"noise")


func _rob_the_library() -> void:
	var sweep: StealthSweep = part("Camera", "Sweep")
	await hands.lie_low_until(_is_walking.bind("Abbot", Vector2.RIGHT, Rect2(12, 11, 4, 3)))
	await hands.go(WALK, [Vector2(5, 13), Vector2(8, 13), Vector2(11.5, 11.5), Vector2(11.5, 9)])
	await hands.go(CROUCH, [Vector2(12, 8), Vector2(14, 6.3), Vector2(18.5, 6.6), Vector2(20.5, 7.6)])
	await hands.lie_low_until(_is_the_library_unwatched)
	await hands.go(WALK, [Vector2(21, 4.3), Vector2(24.2, 2.3)])
	await hands.lie_low_until(func(): return sweep.phase > 0.45 and sweep.phase < 0.62)
	await hands.go(WALK, [Vector2(24.5, 3.6), Vector2(29.3, 3.8)])
	await hands.go(WALK, [Vector2(24, 4), Vector2(20.8, 4.3), Vector2(20.8, 7.6)])
	await hands.go(CROUCH, [Vector2(18.5, 7.6)])
	await hands.lie_low_until(_is_walking.bind("Abbot", Vector2.RIGHT, Rect2(8, 11, 8, 3)))
	await hands.go(WALK, [Vector2(16, 5.5), Vector2(15.5, 4), Vector2(7.6, 2.2)])
	await hands.lie_low_until(_is_walking.bind("Porter", Vector2.DOWN, Rect2(1, 6.5, 5, 1.5)))
	await hands.go(WALK, [Vector2(7.4, 3.6), Vector2(5.4, 3.4), Vector2(4.4, 2.2), Vector2(1.8, 1.8)])


func _is_the_library_unwatched() -> bool:
	var is_abbot_away := Puppeteer.place_of(level.get_node("Guards/Abbot")).x < 17.0
	is_abbot_away = is_abbot_away and not _is_walking("Abbot", Vector2.RIGHT, Rect2(0, 0, 34, 17))
	return is_abbot_away and _is_walking("Librarian", Vector2.DOWN, Rect2(26, 8, 7, 3))


func _is_walking(guard_name: String, direction: Vector2, area: Rect2) -> bool:
	var guard: CharacterBody2D = level.get_node("Guards/" + guard_name)
	return area.has_point(Puppeteer.place_of(guard)) and guard.velocity.dot(direction) > 16.0
