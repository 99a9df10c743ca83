extends "sample_case.gd"


## Three guards of one squad in a row. Each is within call of the next only, and none can see far.
func add_row() -> Array:
	await lay_out_hall(60.0)
	var row := [-15, 0, 15].map(func(x: int) -> Sentry: return add_walker(Vector2(x, 0), [], {"squad": &"watch"}))
	for sentry: Sentry in row:
		sentry.guard.view_distance = 3.0
	await settle()
	return row


func test_the_ranged_attack_stops_the_chase_fires_and_resumes() -> void:
	await lay_out_hall(60.0)
	var sentry := add_walker(Vector2.ZERO)
	var shoot: Node = sample("behavior.md", "signal fired").new()
	shoot.name = "Shoot"
	sentry.behavior.add_child(shoot)
	var shots := record(shoot.fired)
	var player := add_intruder(0, -12)
	await settle()
	sentry.guard.report(player.position, 100.0, player)
	check(await enters(sentry, &"shoot", 5.0), "states: %s" % [sentry.states])
	await seconds(2.0)
	check_eq(shots, [[player], [player]], "a shot each 0.8 s")
	check_near(where(sentry).distance_to(Vector2(0, -12)), 7.5, 0.6, "it stands off")
	move(player, 0, where(sentry).y - 12.0)
	await seconds(0.2)
	check_eq(sentry.states, ["chase", "shoot", "chase"])


func test_a_report_that_starts_a_chase_is_called_in_and_a_call_is_not_passed_on() -> void:
	var row := await add_row()
	var calls := row.map(func(sentry: Sentry) -> Array: return record(sentry.behavior.squad_called))
	var unseen := add_intruder(100, 100)
	row[0].guard.report(spot(-15, -20), 100.0, unseen)
	check(await enters(row[1], &"chase", 1.5), "the squadmate is called")
	await seconds(3.0)
	check_eq(calls.map(func(made: Array) -> int: return made.size()), [1, 0, 0])
	check_eq(row[2].states, [])
	unseen.position = row[1].body.position - row[1].body.basis.z * 2.5
	check(await until(func() -> bool: return not calls[1].is_empty(), 3.0), "it calls once it sees the target")


func test_a_report_that_starts_no_chase_is_not_called_in() -> void:
	var row := await add_row()
	row[0].guard.report(spot(-15, -20), 100.0)
	row[2].guard.report(spot(15, -20), 70.0, add_intruder(100, 100))
	await seconds(4.0)
	check_eq(row.map(func(sentry: Sentry) -> Array: return sentry.states), [["search"], [], ["search"]])


func test_the_states_follow_the_diagram() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2(0, 9), [], {"search_time": 4.0})
	await settle()
	make_noise(0, 13)
	check(await enters(sentry, &"alert", 1.0) and await enters(sentry, &"patrol", 20.0))
	await seconds(10.0)
	var player := add_intruder(0, 0)
	check(await enters(sentry, &"chase", 9.0))
	move(player, 100, 0)
	check(await enters(sentry, &"patrol", 40.0))
	check_eq(sentry.states, ["alert", "return", "patrol", "alert", "search", "chase", "search", "return", "patrol"])


func test_2d_lengths_and_speeds_follow_pixels_per_meter() -> void:
	var solid := StealthBehavior.new()
	for pixels: float in [16.0, 100.0]:
		StealthServer.pixels_per_meter = pixels
		var flat := StealthBehavior2D.new()
		for property: String in ["walk_speed", "run_speed", "stop_distance", "call_distance", "wander_distance"]:
			check_near(flat.get(property), solid.get(property) * pixels, 0.001, property)
		flat.free()
	solid.free()
