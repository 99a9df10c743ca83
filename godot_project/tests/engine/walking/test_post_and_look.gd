extends "course.gd"
## The post can be read and moved, and the behaviour says where a head should look.


func before_each() -> void:
	await super()
	add_ground()
	await bake_level()


func check_looks_toward(sentry: Sentry, point: Vector2, degrees: float, what: String) -> void:
	var look: Variant = sentry.behavior.get_look_position()
	if look != null and check(look.is_finite(), what):
		var angle := (on_plan(look) - where(sentry)).angle_to(point - where(sentry))
		check_near(rad_to_deg(angle), 0.0, degrees, what)


func test_the_post_is_where_it_starts_and_stays_there_while_it_investigates() -> void:
	var sentry := add_walker(Vector2(3, 2))
	await ticks(5)
	check_near(sentry.behavior.post, spot(3, 2), 0.05 * metre)
	sentry.behavior.investigate(spot(3, -3))
	check(await comes_to(sentry, 3, -3, 6.0))
	check_near(sentry.behavior.post, spot(3, 2), 0.05 * metre)


func test_it_walks_to_a_new_post_and_returns_there() -> void:
	var sentry := add_walker(Vector2.ZERO)
	await ticks(5)
	sentry.behavior.post = spot(5, -2)
	check_near(sentry.behavior.post, spot(5, -2), 0.05 * metre)
	check(await comes_to(sentry, 5, -2, 6.0), "it walks there")
	sentry.behavior.investigate(spot(5, -6))
	check(await comes_to(sentry, 5, -6, 6.0))
	check(await enters(sentry, &"patrol", 12.0))
	check_near(where(sentry), Vector2(5, -2), 0.6, "it returns there")


func test_a_post_that_is_set_before_the_first_tick_holds() -> void:
	var sentry := add_walker(Vector2.ZERO, [], {"post": spot(-4, -2)})
	check(await comes_to(sentry, -4, -2, 6.0), "at %s" % where(sentry))


func test_it_looks_ahead_when_it_stands_and_walks() -> void:
	var sentry := add_walker(Vector2.ZERO)
	await ticks(5)
	check_looks_toward(sentry, Vector2(0, -10), 5.0, "standing")
	send_to(sentry, Vector2(10, 0))
	await seconds(2.0)
	check_looks_toward(sentry, Vector2(10, 0), 10.0, "walking")


func test_it_looks_at_a_noise_before_it_has_turned() -> void:
	var sentry := add_walker(Vector2.ZERO, [], {"turn_speed": 30.0})
	await ticks(5)
	make_noise(4, 0)
	check(await enters(sentry, &"alert", 1.0))
	await ticks(5)
	check(degrees_off(sentry, 4, 0) > 45.0, "it has yet to turn")
	check_looks_toward(sentry, Vector2(4, 0), 5.0, "the noise")


func test_it_looks_at_the_target_that_it_chases() -> void:
	var sentry := add_walker(Vector2.ZERO)
	add_character(Vector3(2, 0, -7))
	check(await enters(sentry, &"chase", 6.0))
	await ticks(2)
	var look: Variant = sentry.behavior.get_look_position()
	if look != null:
		check_near(on_plan(look), Vector2(2, -7), 0.5)
