@tool
extends "res://tests/editor/editor_case.gd"

const FOLDER := "res://tests/editor/palette/"


func before_each() -> void:
	var level := Node3D.new()
	Props.ground(level).position.y = -1.5
	Props.add(level, Node3D.new(), "Group").position = Vector3(3, 3, 3)
	await open(level)
	var folder: OptionButton = control("Folder")
	await frames()
	for index in folder.item_count:
		if folder.get_item_text(index) == FOLDER:
			folder.select(index)
			folder.item_selected.emit(index)
	await frames()
	control("Prefabs").select(0)


func _click(point: Vector3) -> void:
	await mouse_button(point, true)
	await mouse_button(point, false)


func test_a_click_places_an_instance_that_undoes_and_is_saved() -> void:
	check_eq(control("Prefabs").item_count, 2)
	await select(["Group"])
	await press("Placing")
	await key_press(KEY_R)
	await _click(Vector3(0.5, -1, -0.5))
	await key_press(KEY_ESCAPE)
	await _click(Vector3(-1, -1, 0))
	check_eq(steps(), 1)
	await undo()
	check_eq(scene.get_node("Group").get_child_count(), 0)
	await undo(true)
	check_eq(save().count("[node "), 5, "the crate's own nodes are not copied")
	await save_and_reload()
	var crate: Node3D = scene.get_node("Group/Crate")
	check_near(crate.global_position, Vector3(0.5, -0.5, -0.5), 0.01)
	check_near(crate.rotation_degrees.y, 45.0, 0.01)
	check_eq(crate.scene_file_path, FOLDER + "crate.tscn")


func test_scatter_is_one_step_that_undoes_and_is_saved() -> void:
	await select(["Floor"])
	control("Count").value = 12
	await press("Scatter")
	check_eq(status(), "Added 12 nodes.")
	await undo()
	check(not scene.has_node("Scatter"))
	await undo(true)
	await save_and_reload()
	check_eq(scene.get_node("Scatter").get_child_count(), 12)
	for crate: Node3D in scene.get_node("Scatter").get_children():
		check_near(crate.global_position.y, -0.5, 0.001)


func test_what_cannot_be_placed_gets_a_message() -> void:
	await select([])
	await press("Scatter")
	check("no extent" in status(), status())
	control("Prefabs").select(1)
	await press("Placing")
	check("needs a 3D node" in status(), status())
	control("Prefabs").deselect_all()
	await press("Placing")
	check("No prefab is picked" in status(), status())
	expect_message("cannot hold itself")
	StealthLevelTools.place(load(scene.scene_file_path), scene, Vector3.UP, Vector3.DOWN)
	check_eq(steps(), 0)


func test_a_scene_that_inherits_from_the_open_one_is_refused() -> void:
	var text := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % scene.scene_file_path
	var file := FileAccess.open("user://heir.tscn", FileAccess.WRITE)
	file.store_string(text + '[node name="Heir" instance=ExtResource("1")]\n')
	file.close()
	expect_message("cannot hold itself")
	StealthLevelTools.place(load("user://heir.tscn"), scene, Vector3.UP, Vector3.DOWN)
	check_eq(steps(), 0)
