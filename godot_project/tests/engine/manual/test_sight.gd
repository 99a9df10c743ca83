extends "sample_case.gd"


func test_a_default_guard_sees_layer_2_within_its_cone_and_not_through_walls() -> void:
	var guard: Node = add_guard()
	var spotted := record(guard.target_spotted)
	var lost := record(guard.target_lost)
	var player: Node = add_character(Vector3(0, 0, -14.5))
	await settle()
	check_eq(spotted, [[player]], "spotted")
	add_wall(Vector3(0, 2, -7))
	await settle()
	check_eq(lost.size(), 1, "lost")
	check_eq(guard.explain(player).reason, "blocked")
	await check_view(guard, player, [[40, 6, true], [55, 6, false], [35, 14, true], [35, 16, false]])


func test_the_guard_with_three_zones() -> void:
	var guard: Node = place(sample("sight.md", "peripheral").new(), EYE)
	var player: Node = add_point_target(Vector3(0, 0, 30))
	await check_view(guard, player, [[25, 19, true], [0, 21, false], [35, 19, false]])
	await check_view(guard, player, [[85, 9, true], [85, 11, false], [95, 9, false]])
	await check_view(guard, player, [[180, 1.9, true], [180, 2.1, false]])
	move(player, 0, -5)
	await until(guard.can_see.bind(player), 1.0)
	move(player, 0, 5)
	await seconds(0.3)
	check(guard.can_see(player), "it has not looked again")
	await seconds(0.15)
	check(not guard.can_see(player), "it has after 0.4 s")


func test_guests_are_seen_and_never_suspected() -> void:
	var guard: Node = place(sample("sight.md", "guests").new(), EYE)
	var meter := add_meter(guard)
	var guest := add_intruder(0, -4)
	guest.add_to_group("guests")
	await seconds(3.0)
	check(guard.can_see(guest), "seen")
	check_eq(meter.suspicion, 0.0, "suspicion of a guest")
	guest.remove_from_group("guests")
	await seconds(3.0)
	check_eq(meter.state, SuspicionMeter.CHASE, "anybody else")


## Each case is degrees from straight ahead, metres, and whether the player is seen there.
func check_view(guard: Node, player: Node, cases: Array) -> void:
	for case: Array in cases:
		var point: Vector2 = Vector2.UP.rotated(deg_to_rad(case[0])) * case[1]
		move(player, point.x, point.y)
		await seconds(0.5)
		check_eq(guard.can_see(player), case[2], "at %s degrees and %s m" % case.slice(0, 2))
