@tool
extends "res://tests/support/test_case.gd"
## Opens scenes in the editor and works its controls as a user would.

const Props := preload("res://tests/engine/level_tools/props.gd")

## The root of the open scene.
var scene: Node:
	get:
		return EditorInterface.get_edited_scene_root()


## Saves [param root] under a new name, frees it, and opens that file.
func open(root: Node, path := "res://level_%d.tscn" % Time.get_ticks_usec()) -> void:
	root.name = "Level"
	EditorInterface.set_main_screen_editor("2D" if root is Node2D else "3D")
	ResourceSaver.save(Props.packed(root), path)
	EditorInterface.open_scene_from_path(path)
	await frames()


## Saves the open scene and returns the file's text.
func save() -> String:
	# Without a thumbnail, which needs a renderer.
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	return FileAccess.get_file_as_string(scene.scene_file_path)


func save_and_reload() -> void:
	save()
	EditorInterface.reload_scene_from_path(scene.scene_file_path)
	await frames()


func frames(count := 3) -> void:
	for _frame in count:
		await get_tree().process_frame


func select(paths: Array) -> void:
	EditorInterface.get_selection().clear()
	for path: String in paths:
		EditorInterface.get_selection().add_node(scene.get_node(path))
	await frames()


func selected() -> Array:
	return EditorInterface.get_selection().get_selected_nodes().map(func(node): return str(scene.get_path_to(node)))


## How many steps the open scene's history holds.
func steps() -> int:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene)).get_current_action() + 1


func undo(redo := false) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.shift_pressed = redo
	key.pressed = true
	get_tree().root.push_input(key)
	await frames()


func dock() -> Control:
	return get_tree().root.find_children("*", "StealthDock", true, false)[0]


## One of the dock's controls, brought into view.
func control(control_name: String) -> Control:
	var found: Control = dock().find_child(control_name, true, false)
	var node: Node = found
	while node.get_parent():
		if node.get_parent() is TabContainer:
			node.show()
			if node.get_parent().name == "Pages":
				var tab: Button = dock().find_child("Show" + node.name, true, false)
				tab.button_pressed = true
		node = node.get_parent()
	return found


func press(button_name: String) -> void:
	var button: Button = control(button_name)
	if button.toggle_mode:
		button.button_pressed = not button.button_pressed
	button.pressed.emit()
	await frames()


func status() -> String:
	return control("Status").text


func camera() -> Camera3D:
	return EditorInterface.get_editor_viewport_3d(0).get_camera_3d()


## The pixel of the view that shows a point of the scene.
func pixel(point: Variant) -> Vector2:
	return scene.get_viewport_transform() * point if point is Vector2 else camera().unproject_position(point)


func mouse_button(point: Variant, pressed: bool, button := MOUSE_BUTTON_LEFT) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if pressed else 0
	event.position = pixel(point)
	await view_input(event)


func mouse_move(point: Variant, held := false) -> void:
	var event := InputEventMouseMotion.new()
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if held else 0
	event.position = pixel(point)
	await view_input(event)


func key_press(keycode: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = keycode
	event.pressed = true
	await view_input(event)


## Hands an event to the control that takes the 2D or 3D view's input.
func view_input(event: InputEvent) -> void:
	var viewport := EditorInterface.get_editor_viewport_2d() if scene is Node2D else camera().get_viewport()
	for surface in viewport.get_parent().get_parent().get_children():
		if surface is Control and surface.focus_mode == Control.FOCUS_ALL and surface is not BaseButton:
			surface.gui_input.emit(event)
			break
	await frames(2)
