extends "res://tests/engine/cones/cone_case.gd"


func variants() -> Array:
	return ["3d", "2d", "3d auto", "2d auto"]


func test_outside_a_tick_a_refresh_waits_for_the_next() -> void:
	add_character(Vector3(0, 0, -6))
	var cone: Node = add_cone({"update_mode": FovMesh3D.UPDATE_MANUAL})
	var entries := record(cone.target_entered)
	await settle()
	await get_tree().process_frame
	cone.refresh()
	check_eq([entries.size(), cone.get_outline().size()], [0, 0])
	await ticks(2)
	check(entries.size() == 1 and covers(cone, 0, -10))


func test_process_and_hidden_cones_are_served_in_ticks() -> void:
	add_wall(Vector3(0, 1.5, -5), Vector3(2, 3, 0.4))
	var cones := [add_cone({"update_mode": FovMesh3D.UPDATE_PROCESS}), add_cone({"visible": false})]
	await settle()
	for frame in 3:
		await get_tree().process_frame
		cones.map(outline_of)
	for cone: Node in cones:
		check_eq([covers(cone, 0, -10), covers(cone, 5, -10)], [false, true])
