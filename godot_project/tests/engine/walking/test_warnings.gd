extends "course.gd"
## Levels in which a guard cannot get where it is sent say why, in the editor and once in the game.


func warnings(sentry: Sentry) -> String:
	return "\n".join(sentry.behavior.get_setup_warnings())


func test_a_doorway_that_the_bake_sealed() -> void:
	await lay_out_doorway(0.9, 0.5)
	var sentry := add_walker(Vector2(5, 3), [Vector2(5, -3), Vector2(6, 3)])
	expect_message("the bake sealed the doorway at")
	await seconds(12.0)
	check(sentry.blocks.size() >= 2, "it has tried again")
	var text := warnings(sentry)
	if check(text.contains("waypoint 0 of its route") and text.contains("agent_radius"), text):
		var numbers := text.get_slice("doorway at (", 1).get_slice(")", 0).split_floats(",")
		check(Array(numbers).all(func(number: float) -> bool: return absf(number) < 0.5 * metre), text)


func test_a_sealed_doorway_on_the_way_to_a_destination() -> void:
	await lay_out_doorway(0.9, 0.5)
	expect_message("No path leads to its destination")
	send_to(add_walker(Vector2(5, 3)), Vector2(5, -3))
	await seconds(1.0)


func test_a_waypoint_behind_a_gap_that_the_body_does_not_fit() -> void:
	await lay_out_doorway(0.5, 0.5)
	var sentry := add_walker(Vector2(5, 3), [Vector2(6, 3), Vector2(5, -3)])
	expect_message("No path leads to waypoint 1 of its route")
	await seconds(3.0)
	check(warnings(sentry).contains("skips it") and not warnings(sentry).contains("doorway"), warnings(sentry))


func test_an_open_doorway_and_a_waypoint_beside_the_mesh_are_fine() -> void:
	await lay_out_doorway()
	var sentry := add_walker(Vector2(1, 3), [Vector2(1, -3), Vector2(13, -3)])
	check(await until(func() -> bool: return sentry.waypoints.size() == 2, 15.0))
	check_eq(warnings(sentry), "")


func test_a_map_that_is_none_or_has_been_freed() -> void:
	await lay_out_doorway()
	var sentry := add_walker(Vector2(0, 3))
	var map: RID = _server().map_create()
	sentry.behavior.set_navigation_map(map)
	await ticks(3)
	_server().free_rid(map)
	expect_message("one that has been freed")
	send_to(sentry, Vector2(0, -3))
	await seconds(1.0)
	check_near(where(sentry), Vector2(0, 3), 0.01)
	sentry.behavior.set_navigation_map(RID())
	check(await arrives(sentry, 5.0))
	check_eq(sentry.behavior.get_navigation_map(), _map())
