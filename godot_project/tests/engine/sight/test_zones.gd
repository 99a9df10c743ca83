extends "res://tests/support/stage.gd"
## Where a guard sees, and how fast that makes it suspicious.


class Suspicious3D:
	extends StealthGuard
	var answer: Variant = 7.0
	var asked := []

	func _modify_rate(target, rate):
		asked.append([target, rate])
		return answer


class Suspicious2D:
	extends StealthGuard2D
	var answer: Variant = 7.0
	var asked := []

	func _modify_rate(target, rate):
		asked.append([target, rate])
		return answer


func _polar(degrees: float, distance: float) -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(degrees)) * distance


func _zone(distance: float, angle: float, sensitivity := 1.0) -> StealthVisionZone:
	return make("StealthVisionZone", {"distance": distance * metre, "angle": angle, "sensitivity": sensitivity})


func test_range_is_distance_and_not_depth():
	var guard = add_guard({"view_angle": 150})
	var far = add_character(_polar(70, 16))
	var near = add_character(_polar(-70, 14))
	var aside = add_character(_polar(85, 10))
	await settle()
	check_eq(guard.get_visible_targets(), [near])
	check_eq(guard.explain(far).reason, "out_of_range")
	check_eq(guard.explain(aside).reason, "outside_cone")
	check(not guard.get_last_known_position(far).is_finite())


func test_a_full_circle_has_no_seam():
	var guard = add_guard({"view_angle": 360})
	add_character(_polar(0, 6))
	var spotted = record(guard.target_spotted)
	var lost = record(guard.target_lost)
	await settle()
	for degrees in 360:
		face(guard, degrees)
		await ticks(1)
	check_eq([spotted.size(), lost.size()], [1, 0])


func test_the_rate_follows_the_formula():
	var guard = add_guard()
	var meter = add_meter(guard)
	var player = add_point_target(_polar(15, 5), {"visibility": 0.5, "crouching": true})
	await settle()
	var rate = 50 * 0.5 * 0.4 * (1 - pow(5.0 / 15, 2)) * (1 - pow(15.0 / 45, 2))
	check_near(guard.explain(player).rate, rate, 0.001)
	var before = meter.suspicion
	await seconds(1)
	check_near(meter.suspicion - before, rate, 0.001)
	meter.suspicion = 61
	guard.distance_falloff = 0
	guard.angle_falloff = 1
	await ticks(1)
	check_near(guard.explain(player).rate, 50 * 0.2 * 1.5 * (1 - 15.0 / 45), 0.001, "searching")


func test_the_close_zone_senses_behind():
	var guard = add_guard()
	var player = add_point_target(_polar(180, 1.5), {"crouching": true})
	await settle()
	check_near(guard.explain(player).rate, 40.0, 0.001)
	guard.close_distance = 0
	await ticks(1)
	check(not guard.can_see(player), "a takedown from behind")


func test_the_stock_three_zone_guard_is_a_matter_of_settings():
	var guard = add_guard({"view_distance": 20 * metre, "view_angle": 60, "update_interval": 0.4})
	guard.extra_zones = [_zone(10, 180)]
	var seen = [_polar(25, 19), _polar(85, 9), _polar(180, 1.9)].map(add_point_target)
	for point in [_polar(35, 19), _polar(0, 21), _polar(-85, 11), _polar(100, 5), _polar(170, 2.1)]:
		add_point_target(point)
	await settle()
	check_eq(guard.get_visible_targets(), seen)


func test_zones_may_be_changed_in_place():
	var guard = add_guard()
	var player = add_point_target(_polar(80, 5))
	await settle()
	var zones = guard.extra_zones
	await ticks(1)
	var zone = _zone(10, 180, 0.5)
	zones.append(zone)
	zones.append(null)
	await ticks(1)
	check_eq(guard.explain(player).sensitivity, 0.5)
	check(guard.can_see(player))
	zone.distance = 4 * metre
	await ticks(1)
	check(not guard.can_see(player))


func test_each_reason_is_explained():
	var guard = add_guard({"team": "red"})
	var ahead = _polar(0, 5)
	var cases = {
		"visible": add_point_target(ahead, {"team": "blue"}),
		"same_team": add_point_target(ahead, {"team": "red"}),
		"invisible": add_point_target(ahead, {"invisible": true}),
		"concealed": add_point_target(_polar(0, 1), {"visibility": 0}),
		"too_dark": add_point_target(ahead, {"use_light": true, "light_override": 0.0}),
		"not_a_target": add_character(ahead, 4),
	}
	await settle()
	for reason in cases:
		check_eq(guard.explain(cases[reason]).reason, reason)
	check_eq(guard.get_visible_targets(), [cases.visible])
	check_eq(guard.explain(null).reason, "not_a_target")
	guard.enabled = false
	check_eq(guard.explain(cases.visible).reason, "disabled")


func test_a_script_has_the_last_word_on_the_rate():
	var guard = place(Suspicious2D.new() if is_2d else Suspicious3D.new(), EYE)
	var meter = add_meter(guard)
	var player = add_point_target(_polar(0, 7.5))
	await settle()
	check_eq(guard.asked[0][0], player)
	check_near(guard.asked[-1][1], 37.5, 0.001)
	meter.reset()
	await seconds(1)
	check_near(meter.suspicion, 7.0, 0.001)
	guard.answer = 0
	guard.reset()
	await seconds(0.2)
	check(guard.can_see(player), "seen but innocent")
	check_eq([meter.suspicion, guard.get_focus_target()], [0.0, null])
	expect_message("_modify_rate gave much, but must return a number")
	guard.answer = "much"
	await ticks(5)


func test_the_most_suspicious_target_is_the_focus_before_any_signal():
	var guard = add_guard()
	var meter = add_meter(guard)
	var far = add_point_target(_polar(0, 12))
	var near = add_point_target(_polar(0, 3))
	var focus_when_spotted = []
	guard.target_spotted.connect(func(_target): focus_when_spotted.append(guard.get_focus_target()))
	await settle()
	check_eq(focus_when_spotted, [near, near])
	check_eq([guard.get_focus_cause(), guard.get_focus_position()], [&"sight", near.position])
	var before = meter.suspicion
	await seconds(0.5)
	check_near(meter.suspicion - before, guard.explain(near).rate / 2, 0.001, "rates do not add up")
	check_eq(far.get_child(1).get_observers(), [guard])
	check_eq(near.get_child(1).get_highest_suspicion(), meter.suspicion)


func test_it_looks_from_its_eye_node_and_survives_that_being_freed():
	var guard = add_guard()
	guard.eye = place(make("Marker"), EYE)
	face(guard.eye, 180)
	var behind = add_character(_polar(180, 6))
	var ahead = add_character(_polar(0, 6))
	await settle()
	check_eq(guard.get_visible_targets(), [behind])
	guard.eye.free()
	await ticks(1)
	check_eq([guard.eye, guard.get_visible_targets()], [null, [ahead]])


func test_scale_is_ignored_but_a_mirrored_parent_mirrors():
	var parent = place(make("Marker"), EYE)
	var guard = add_guard({}, Vector3.ZERO, parent)
	parent.scale = Vector2(-3, 3) if is_2d else Vector3(3, 3, -3)
	var behind = add_character(_polar(180, 6))
	add_character(_polar(180, 20))
	add_character(_polar(0, 6))
	await settle()
	check_eq(guard.get_visible_targets(), [behind])


func test_sight_scale_sets_the_difficulty():
	var guard = add_guard()
	var player = add_point_target(_polar(0, 20))
	await settle()
	check(not guard.can_see(player))
	StealthServer.sight_scale = 1.5
	await ticks(1)
	check(guard.can_see(player))
	check(guard.can_see_point(at(EYE + _polar(0, 22))))
