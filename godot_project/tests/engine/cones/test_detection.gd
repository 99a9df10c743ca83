extends "res://tests/engine/cones/cone_case.gd"

const IN_VIEW := Vector3(0, 0, -6)
const OUT_OF_VIEW := Vector3(0, 0, 6)


## One cone alone and one under a guard.
func add_both(properties := {}) -> Array:
	return [add_cone(properties), add_cone_to(add_guard(), properties)]


## An array that gains the name of each of the cone's signals.
func history_of(cone: Node) -> Array:
	var history := []
	cone.target_entered.connect(func(_target) -> void: history.append("entered"))
	cone.target_exited.connect(func(target) -> void: history.append("exited" if target else "gone"))
	return history


func test_the_material_is_swapped_before_each_signal() -> void:
	var target: Node = add_character(OUT_OF_VIEW)
	var events := []
	var cones := add_both()
	for cone: Node in cones:
		cone.target_entered.connect(
			func(node) -> void: events.append([node, material_of(cone) == cone.detected_material])
		)
		cone.target_exited.connect(func(node) -> void: events.append([node, material_of(cone) == cone.idle_material]))
	await settle()
	for cone: Node in cones:
		check(cone.idle_material is ShaderMaterial and material_of(cone) == cone.idle_material, "idle at first")
		check(cone.idle_material != cone.detected_material)
	for point: Vector3 in [IN_VIEW, OUT_OF_VIEW]:
		events.clear()
		target.position = at(point)
		await ticks(2)
		check_eq(events, [[target, true], [target, true]])


func test_materials_of_ones_own_replace_the_built_in_ones() -> void:
	var target: Node = add_character(OUT_OF_VIEW)
	var materials := [0, 1].map(func(_i): return CanvasItemMaterial.new() if is_2d else StandardMaterial3D.new())
	var cone: Node = add_cone({"idle_material": materials[0], "detected_material": materials[1]})
	await settle()
	check_eq(material_of(cone), materials[0])
	target.position = at(IN_VIEW)
	await ticks(2)
	check_eq(material_of(cone), materials[1])
	cone.detected_material = null
	await ticks(1)
	check(material_of(cone) is ShaderMaterial)


func test_a_wall_hides_and_a_freed_target_exits_once() -> void:
	var target: Node = add_character(IN_VIEW)
	var wall: Node = add_wall(Vector3(0, 1.5, -3))
	var histories := add_both().map(history_of)
	await settle()
	check_eq(histories, [[], []])
	wall.free()
	await ticks(3)
	target.free()
	await ticks(3)
	check_eq(histories, [["entered", "gone"], ["entered", "gone"]])


func test_leaving_the_tree_exits_and_reparenting_does_not() -> void:
	add_character(IN_VIEW)
	var cone: Node = add_cone()
	var history := history_of(cone)
	await settle()
	cone.reparent(place(make("Marker"), Vector3.ZERO))
	await ticks(3)
	check_eq(history, ["entered"])
	cone.get_parent().remove_child(cone)
	await ticks(2)
	check_eq(history, ["entered", "exited"])
	add_child(cone)
	await ticks(3)
	check_eq(history, ["entered", "exited", "entered"])


func test_signals_pair_up_as_a_cone_moves_under_a_guard_and_away() -> void:
	add_character(IN_VIEW)
	var guard: Node = add_guard({"view_distance": 4 * metre})
	var cone: Node = add_cone()
	var history := history_of(cone)
	await settle()
	cone.reparent(guard)
	await ticks(3)
	check_eq(history, ["entered", "exited"])
	cone.reparent(self)
	await ticks(3)
	check_eq(history, ["entered", "exited", "entered"])


func test_a_hidden_cone_detects_and_costs_no_ray_for_its_mesh() -> void:
	add_wall(Vector3(3, 1.5, -6), Vector3(2, 3, 0.4))
	var target: Node = add_character(OUT_OF_VIEW)
	var cones := add_both({"visible": false})
	var histories := cones.map(history_of)
	await settle()
	check_eq(StealthServer.get_stats().rays, 0)
	target.position = at(IN_VIEW)
	await ticks(2)
	check_eq(histories, [["entered"], ["entered"]])
	for cone: Node in cones:
		check_eq(cone.mesh, null, "no mesh was built")
		check_eq([covers(cone, 0, -10), covers(cone, 5, -10)], [true, false], "the outline is there on demand")
		cone.show()
	await ticks(1)
	check(cones.all(func(cone): return cone.mesh != null))


func test_a_manual_cone_changes_only_on_refresh() -> void:
	var target: Node = add_character(IN_VIEW)
	var cone: Node = add_cone({"update_mode": FovMesh3D.UPDATE_MANUAL})
	var history := history_of(cone)
	await settle()
	check_eq([history, cone.get_outline().size()], [[], 0])
	cone.refresh()
	check(history == ["entered"] and covers(cone, 0, -10) and material_of(cone) == cone.detected_material)
	target.position = at(OUT_OF_VIEW)
	face(cone, 90)
	await ticks(5)
	check(history == ["entered"] and covers(cone, 0, -10))
	cone.refresh()
	check(history == ["entered", "exited"] and covers(cone, -10, 0) and material_of(cone) == cone.idle_material)
	target.position = at(Vector3(-6, 0, 0))
	cone.refresh()
	target.free()
	await ticks(2)
	check_eq(history, ["entered", "exited", "entered", "gone"])


func test_a_refresh_on_entering_the_tree_is_not_lost() -> void:
	add_character(IN_VIEW)
	var cone: Node = add_cone({"update_mode": FovMesh3D.UPDATE_MANUAL})
	var history := history_of(cone)
	cone.refresh()
	await settle()
	check(history == ["entered"] and covers(cone, 0, -10))


func test_each_mode_updates_as_often_as_it_says() -> void:
	var cones := [0, 1, 2].map(func(mode): return add_cone({"update_mode": mode, "update_interval": 0.25}))
	await settle()
	var changes := [0, 0, 0]
	for step in 60:
		var before := cones.map(outline_of)
		cones.map(face.bind(step + 1))
		await ticks(1)
		for i in 3:
			changes[i] += int(outline_of(cones[i]) != before[i])
	check_eq(changes, [60, 60, 4])


func test_a_paused_cone_stands_still() -> void:
	var target: Node = add_character(OUT_OF_VIEW)
	var cone: Node = add_cone()
	var history := history_of(cone)
	await settle()
	cone.process_mode = Node.PROCESS_MODE_DISABLED
	target.position = at(IN_VIEW)
	face(cone, 20)
	await ticks(3)
	check(history.is_empty() and covers(cone, 9, -10))
	cone.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(2)
	check(history == ["entered"] and not covers(cone, 9, -10))


func test_handlers_may_free_and_refresh_other_cones() -> void:
	var target: Node = add_character(OUT_OF_VIEW)
	var cones := add_both() + add_both()
	var history := history_of(cones[0])
	cones[0].target_entered.connect(
		func(_target) -> void:
			cones[1].get_parent().free()
			cones[2].free()
			cones[3].refresh()
			target.free()
			cones[0].refresh()
	)
	await settle()
	target.position = at(IN_VIEW)
	await ticks(3)
	check_eq(history, ["entered", "gone"])


func test_the_built_in_material_shows_the_meter_also_on_a_client() -> void:
	if not needs("SceneMultiplayer"):
		return
	add_character(OUT_OF_VIEW)
	var guard: Node = add_guard()
	var meter := add_meter(guard)
	var cone: Node = add_cone_to(guard)
	guard.set_multiplayer_authority(2)
	await settle()
	meter.suspicion = 40
	await ticks(1)
	check_near(material_of(cone).get_shader_parameter("suspicion"), 0.4, 0.001)
	check(material_of(cone) == cone.idle_material and covers(cone, 0, -10))
	meter.suspicion = 90
	meter.state = SuspicionMeter.CHASE
	await ticks(1)
	check_near(material_of(cone).get_shader_parameter("suspicion"), 0.9, 0.001)
	check_eq(material_of(cone), cone.detected_material)


func test_a_packed_or_copied_cone_takes_no_mesh_or_built_in_material_along() -> void:
	var cone: Node = add_cone({"resolution": 12})
	await settle()
	var scene := PackedScene.new()
	scene.pack(cone)
	var state := scene.get_state()
	var stored := range(state.get_node_property_count(0)).map(func(i): return state.get_node_property_name(0, i))
	check_eq(stored.filter(func(property): return property != &"transform"), [&"resolution"])
	var copy: Node = cone.duplicate()
	add_child(copy)
	await ticks(2)
	check(copy.mesh != null and copy.mesh != cone.mesh and material_of(copy) != material_of(cone))


func test_a_load_emits_its_signals_while_loading_also_in_a_pause() -> void:
	var target: Node = add_character(IN_VIEW)
	var cone: Node = add_cone_to(add_guard())
	await settle()
	var saved := StealthServer.save_state(self)
	target.position = at(OUT_OF_VIEW)
	await ticks(2)
	var loading := []
	cone.target_entered.connect(func(_target) -> void: loading.append(StealthServer.is_loading()))
	cone.get_parent().process_mode = Node.PROCESS_MODE_DISABLED
	target.position = at(IN_VIEW)
	StealthServer.load_state(self, saved)
	check_eq([loading, material_of(cone)], [[true], cone.detected_material])
	cone.get_parent().process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(3)
	check_eq(loading, [true])


func test_a_mesh_that_is_taken_away_comes_back_with_one_message() -> void:
	expect_message("mesh was replaced")
	var cone: Node = add_cone()
	await settle()
	var own: Mesh = cone.mesh
	for other: Mesh in [null, QuadMesh.new()]:
		cone.mesh = other
		check(await until(func() -> bool: return cone.mesh == own, 0.5))


func test_a_script_on_a_cone_hears_of_its_moves() -> void:
	var script := GDScript.new()
	script.source_code = """extends %s
var moves := 0
func _notification(what: int) -> void:
	moves += int(what == NOTIFICATION_TRANSFORM_CHANGED)
""" % ("FovMesh2D" if is_2d else "FovMesh3D")
	script.reload()
	var cone: Node = place(script.new(), EYE)
	cone.set_notify_transform(true)
	await settle()
	cone.moves = 0
	face(cone, 30)
	await ticks(2)
	check_eq(cone.moves, 1)
