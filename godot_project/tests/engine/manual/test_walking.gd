extends "scripted_case.gd"


func test_a_guard_that_is_sent_off_goes_round_a_wall_and_back_to_its_patrol() -> void:
	await lay_out_doorway()
	var stops := [Vector2(-6, 4), Vector2(-6, 8)]
	var sentry := add_scripted_walker(sample("walking.md", "func go_to"), Vector2(-6, 6), stops)
	await seconds(0.5)
	sentry.arrivals.clear()
	sentry.body.go_to(spot(-6, -5))
	check(await arrives(sentry, 15.0))
	check_near(where(sentry), Vector2(-6, -5), 0.6)
	sentry.waypoints.clear()
	check(await until(func() -> bool: return sentry.waypoints.size() == 2, 20.0), "it patrols again")


func test_a_controller_of_your_own_walks_the_route_at_the_walking_speed() -> void:
	await lay_out_hall()
	var stops := [Vector2(8, 0), Vector2(8, 8)]
	var sentry := add_scripted_walker(sample("walking.md", "drive_body = false"), Vector2.ZERO, stops)
	await seconds(2.0)
	var before := where(sentry)
	await seconds(1.0)
	check_near(where(sentry) - before, Vector2(2, 0), 0.1, "moved once, by the script")
	check_near(facing(sentry.guard), Vector2.RIGHT, 0.05)
	check(await comes_to(sentry, 8, 8, 10.0))
	sentry.body.set_physics_process(false)
	before = where(sentry)
	await seconds(2.0)
	check_eq(where(sentry), before, "nothing else moves it")
