extends "res://tests/support/stage.gd"

const SPOT := Vector3(0, 0, -6)


func _add_grass(properties := {}) -> Node:
	var grass = make("StealthCover", properties)
	grass.add_child(box_shape(Vector3(3, 1, 3)))
	return place(grass, SPOT + Vector3(0, 0.5, 0))


func test_cover_conceals_at_any_distance_until_the_target_leaves():
	var grass = _add_grass()
	var guard = add_guard({}, EYE + SPOT + Vector3(0, 0, 1))
	var player = add_character(SPOT)
	await settle()
	check_eq([guard.explain(player).reason, guard.can_see(player)], ["concealed", false])
	player.position = at(SPOT + Vector3(0, 0, -2))
	await ticks(1)
	check(guard.can_see(player))
	grass.position += at(Vector3(0, 0, -2))
	await ticks(1)
	check(not guard.can_see(player))
	grass.free()
	await ticks(1)
	check(guard.can_see(player))


func test_of_overlapping_covers_the_best_counts():
	_add_grass({"visibility": 0.5})
	_add_grass({"visibility": 0.5})
	var low = _add_grass({"visibility": 0.25, "crouch_only": true})
	var guard = add_guard({"crouch_multiplier": 1})
	var player = add_character(SPOT)
	var stance = mark(player)
	await settle()
	check_eq(guard.explain(player).stealth, 0.5)
	stance.crouching = true
	await ticks(1)
	check_eq(guard.explain(player).stealth, 0.25)
	low.get_child(0).disabled = true
	await ticks(1)
	check_eq(guard.explain(player).stealth, 0.5)


func test_round_and_convex_covers_end_at_their_surface():
	var diamond = [Vector3(2, 0, 0), Vector3(0, 0, 2), Vector3(-2, 0, 0), Vector3(0, 0, -2)]
	var corners = diamond if is_2d else diamond + [Vector3(0, 9, 0), Vector3(0, -9, 0)]
	var convex = make("ConvexPolygonShape", {"points": corners.map(at)})
	var round_shape = make("CircleShape" if is_2d else "CylinderShape", {"radius": 2 * metre})
	var cover = place(make("StealthCover"), SPOT)
	var shape = place(make("CollisionShape"), Vector3.ZERO, cover)
	var guard = add_guard()
	var players = [0.8, 1.2, 1.6].map(func(offset): return add_character(SPOT + Vector3(offset, 0, offset)))
	shape.shape = convex
	await settle()
	check_eq(guard.get_visible_targets(), players.slice(1))
	shape.shape = round_shape
	await ticks(1)
	check_eq(guard.get_visible_targets(), players.slice(2))


func test_evidence_is_found_once_by_the_nearest_guard_and_can_be_rearmed():
	var far = add_guard({}, EYE + Vector3(0, 0, 2))
	var near = add_guard()
	var meter = add_meter(near)
	var evidence = place(make("StealthEvidence"), SPOT)
	var found = record(evidence.found)
	var finds = [record(far.evidence_found), record(near.evidence_found)]
	var spotted = record(near.target_spotted)
	add_floor()
	await settle()
	await ticks(5)
	check_eq([found, finds, spotted, evidence.active], [[[near]], [[], [[evidence]]], [], false])
	check_eq([meter.suspicion, near.get_focus_cause(), near.get_focus_position()], [60.0, &"evidence", at(SPOT)])
	evidence.active = true
	await ticks(2)
	check_eq([found.size(), meter.suspicion], [2, 75.0])


func test_evidence_behind_a_wall_or_in_cover_stays_unfound():
	add_guard()
	var grass = _add_grass({"crouch_only": true})
	var wall = add_wall(Vector3(0, 2, -3))
	var evidence = place(make("StealthEvidence"), SPOT)
	await settle()
	wall.free()
	await ticks(3)
	check(evidence.active)
	grass.free()
	await ticks(1)
	check(not evidence.active)


func test_evidence_is_seen_on_its_own_collider_which_goes_on_blocking():
	var guard = add_guard()
	var door = add_wall(Vector3(0, 1, -3), Vector3(2, 4, 0.2))
	var evidence = place(make("StealthEvidence"), Vector3.ZERO, door)
	var player = add_character(SPOT)
	await settle()
	check_eq([evidence.active, guard.can_see(player)], [false, false])
