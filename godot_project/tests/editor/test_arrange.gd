@tool
extends "res://tests/editor/editor_case.gd"

const PROPS := ["A", "B", "C"]


func before_each() -> void:
	var level := Node3D.new()
	Props.ground(level)
	Props.box(level, "Wall", Vector3(-6, 5, 0), Vector3(1, 10, 20))
	Props.box(level, "A", Vector3(0, 3, 0))
	Props.box(level, "B", Vector3(2, 4, 4), Vector3.ONE * 2)
	Props.box(level, "C", Vector3(10, 5, -5), Vector3.ONE * 4)
	ResourceSaver.save(Props.crate_scene(), "res://arrange_crate.tscn")
	Props.add(level, load("res://arrange_crate.tscn").instantiate(), "Instance").position = Vector3(15, 6, 15)
	await open(level)


func _positions() -> Array:
	return PROPS.map(func(path: String) -> Vector3: return scene.get_node(path).position)


func test_each_button_is_one_step_that_undoes_and_redoes() -> void:
	var expected := {
		"Drop": Vector3(2, 1, 4),
		"Snap": Vector3(-4.5, 4, 4),
		"SnapBack": Vector3(-4.5, 4, 4),
		"AlignMin": Vector3(0.5, 4, 4),
		"AlignCenter": Vector3(5.75, 4, 4),
		"AlignMax": Vector3(11, 4, 4),
		"EqualCenters": Vector3(5, 4, 4),
		"EqualGaps": Vector3(4.25, 4, 4),
	}
	var before := _positions()
	await select(PROPS)
	for button: String in expected:
		await press(button)
		var after := _positions()
		check_near(after[1], expected[button], 0.001, button)
		check_eq(steps(), 1, button)
		await undo()
		check_eq(_positions(), before, button + " undone")
		await undo(true)
		check_eq(_positions(), after, button + " redone")
		await undo()


func test_a_script_call_is_one_step_too_and_survives_a_reload() -> void:
	StealthLevelTools.drop_to_surface([scene.get_node("A"), scene.get_node("Instance")])
	check_eq(steps(), 1)
	StealthLevelTools.drop_to_surface([scene.get_node("A")])
	check_eq(steps(), 1, "a call that moves nothing")
	await save_and_reload()
	check_near(scene.get_node("A").position.y, 0.5, 0.001)
	check_near(scene.get_node("Instance").position.y, 0.5, 0.001)


func test_the_inside_of_an_instance_moves_only_if_it_is_editable() -> void:
	expect_message("Shape: not saved with this scene")
	check_eq(StealthLevelTools.drop_to_surface([scene.get_node("Instance/Shape")]), 0)
	scene.set_editable_instance(scene.get_node("Instance"), true)
	check_eq(StealthLevelTools.drop_to_surface([scene.get_node("Instance/Shape")]), 1)
	await save_and_reload()
	check_near(scene.get_node("Instance/Shape").global_position.y, 0.5, 0.001)


func test_an_empty_or_locked_selection_gets_a_message() -> void:
	await select([])
	await press("Drop")
	check("at least 1 3D node" in status(), status())
	scene.get_node("A").set_meta("_edit_lock_", true)
	await select(["A", "B"])
	await press("AlignMin")
	check("A: locked" in status() and "at least 2" in status(), status())
	check_eq(steps(), 0)


func test_each_tab_shows_its_page() -> void:
	for page in ["Coverage", "Check", "Place", "Arrange"]:
		await press("Show" + page)
		check_eq(control("Pages").get_current_tab_control().name, page)
