extends "course.gd"
## When a whole level moves, routes, posts, destinations and remembered places move with it.

const SHIFT := Vector3(1000, 0, 0)
const LAST_SEEN := Vector2(1, -9)

var _player: Node


func sail(speed: float, has_route: bool) -> void:
	add_ground(Rect2(-10, -10, 20, 20))
	add_block(Rect2(-2, -2, 4, 4))
	await bake_level()
	var start := Vector2(-6, 0)
	var sentry := add_walker(start, [-start, start] if has_route else [])
	for _tick in _ticks_in(30.0 if has_route else 8.0):
		await slow_tick()
		level.position += spot(0, speed / 60.0)
		if sentry.waypoints.size() >= 3:
			break
	if has_route:
		check_eq(sentry.waypoints, [0, 1, 0], "blocked %d times, and at %s" % [sentry.blocks.size(), where(sentry)])
	else:
		check_near(where(sentry), start, 0.6, "its place on the deck")


## A guard that runs to where it last saw a player, who is now out of sight.
func start_a_chase() -> Sentry:
	add_ground(Rect2(-15, -15, 30, 20))
	await bake_level()
	var sentry := add_walker(Vector2.ZERO, [], {"search_time": 5.0})
	_player = add_character(Vector3(LAST_SEEN.x, 0, LAST_SEEN.y))
	check(await enters(sentry, &"chase", 6.0), "the chase starts")
	_player.position = spot(0, 200)
	await ticks(10)
	return sentry


func shift_and_check(sentry: Sentry) -> void:
	var state: StringName = sentry.behavior.state
	var before := where(sentry)
	var destination: Variant = sentry.behavior.get_destination()
	var offset: Variant = at(SHIFT)
	level.position += offset
	await slow_tick()
	await slow_tick()
	check_eq(sentry.behavior.state, state)
	check_near(where(sentry), before, 0.3, "its place in the level")
	check_near(sentry.behavior.get_destination(), destination + offset, 0.1 * metre, "the destination")
	var last_known: Variant = sentry.guard.get_last_known_position(_player)
	check_near(last_known, spot(LAST_SEEN.x, LAST_SEEN.y) + offset, 0.1 * metre, "the last known position")
	check_near(sentry.behavior.post, offset, 0.1 * metre, "the post")
	while _off_mesh(offset) > 1.0:
		await slow_tick()


func check_it_goes_home(sentry: Sentry) -> void:
	check(await enters(sentry, &"patrol", 30.0), "it is in %s" % sentry.behavior.state)
	check_near(where(sentry), Vector2.ZERO, 0.6, "back at its post")
	check_eq(sentry.blocks, [])


func test_a_patrol_on_a_moored_deck() -> void:
	await sail(0, true)


func test_a_patrol_on_a_slow_deck() -> void:
	await sail(1, true)


func test_a_patrol_on_a_fast_deck() -> void:
	await sail(3, true)


func test_a_post_on_a_slow_deck() -> void:
	await sail(1, false)


func test_a_post_on_a_fast_deck() -> void:
	await sail(3, false)


func test_a_level_that_is_shifted_in_mid_chase() -> void:
	var sentry := await start_a_chase()
	await shift_and_check(sentry)
	check(await until(func() -> bool: return where(sentry).distance_to(LAST_SEEN) < 1.0, 6.0), "at %s" % where(sentry))
	await check_it_goes_home(sentry)


func test_a_level_that_is_shifted_in_mid_search() -> void:
	var sentry := await start_a_chase()
	var is_on_its_way := func() -> bool:
		var goal: Vector2 = on_plan(sentry.behavior.get_destination())
		return sentry.behavior.state == &"search" and goal.is_finite() and goal.distance_to(where(sentry)) > 1.5
	check(await until(is_on_its_way, 10.0), "the search leads somewhere")
	await shift_and_check(sentry)
	await check_it_goes_home(sentry)
