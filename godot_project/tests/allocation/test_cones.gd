extends "res://tests/engine/cones/cone_case.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")
const TICKS_PER_TURN := 40


func turn(cones: Array) -> void:
	for tick in TICKS_PER_TURN:
		for i in cones.size():
			face(cones[i], tick * 360.0 / TICKS_PER_TURN)
		if not is_2d:
			cones[-1].rotation.x = 0.1 * sin(tick * TAU / TICKS_PER_TURN) * (cones.size() - 1) / 10
		await ticks(1)


func test_more_turning_cones_allocate_no_more() -> void:
	add_floor()
	add_character(Vector3(90, 0, 0))
	for i in 8:
		add_wall(Vector3(7, 1.5, 0).rotated(Vector3.UP, i), Vector3(2, 3, 0.4))
	var cones := [add_cone({"view_distance": 9 * metre})]
	await settle()
	var few := await Counter.steady(turn.bind(cones))
	for i in 10:
		var settings := {"view_distance": 9 * metre, "adaptive": i % 2 == 0, "resolution": 16}
		cones.append(add_cone(settings, EYE + Vector3(i * 0.1, 0, 0)))
	var many := await Counter.steady(turn.bind(cones))
	# A live 2D ray allocates once in a tick in which it hits after missing, and more cones probe in more ticks.
	var spare := TICKS_PER_TURN if variant == "2d auto" else TICKS_PER_TURN / 4
	check(many < few + spare, "%d allocations with 1 cone and %d with 11" % [few, many])
