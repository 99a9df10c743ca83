@tool
extends "res://tests/editor/editor_case.gd"
## Runs real games from the editor, and works the debugger's Stealth tab.

var _tab: Control


func after_each() -> void:
	await stop_game()
	# The bottom panel would leave the other tests' 3D view too small.
	var plugin := EditorPlugin.new()
	plugin.hide_bottom_panel()
	plugin.free()
	await frames()


func tab() -> Control:
	if not is_instance_valid(_tab):
		_tab = get_tree().root.find_children("*", "StealthDebugger", true, false)[0]
	return _tab


func part(part_name: String) -> Variant:
	return tab().find_child(part_name, true, false)


func show_tab() -> void:
	var node: Node = tab()
	while node.get_parent():
		if node.get_parent() is TabContainer:
			node.show()
		node = node.get_parent()
	# Before Godot 4.6 the bottom panel is no TabContainer.
	for button: Button in get_tree().root.find_children("*", "Button", true, false):
		if not tab().is_visible_in_tree() and button.toggle_mode and button.text.begins_with("Debugger"):
			button.button_pressed = true
	await frames()


## Runs a scene whose root has this script, as fast as it goes.
func play(script: String, arguments := "", options := "--headless") -> void:
	var root := Node.new()
	root.name = "Game"
	root.set_script(load(script))
	root.add_child(preload("games/time_limit.gd").new(), true)
	root.get_child(0).owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, "res://game.tscn")
	ProjectSettings.set_setting("editor/run/main_run_args", "%s --fixed-fps 60 -- %s" % [options, arguments])
	EditorInterface.get_editor_settings().set_setting("run/auto_save/save_before_running", false)
	ProjectSettings.settings_changed.emit()
	await frames()
	EditorInterface.play_custom_scene("res://game.tscn")
	await frames()
	await show_tab()


func stop_game() -> void:
	EditorInterface.stop_playing_scene()
	await frames()


## As until, in real seconds, since the game has a clock of its own.
func comes_true(condition: Callable, limit := 40.0) -> bool:
	var deadline := Time.get_ticks_msec() + limit * 1000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await frames(1)
	return condition.call()


## The texts of the guards' table.
func rows() -> Array:
	var root: TreeItem = part("Guards").get_root()
	return root.get_children().map(func(row): return range(5).map(row.get_text)) if root else []


func pick(guard_name: String) -> void:
	for row: TreeItem in part("Guards").get_root().get_children():
		if row.get_text(0) == guard_name:
			row.select(0)
	await frames()


func marks() -> Array:
	return range(part("Marks").item_count).map(part("Marks").get_item_text)


func find_mark(pattern: String) -> int:
	return marks().find_custom(func(text): return text.match("*  " + pattern))


func go_to_mark(pattern: String) -> void:
	part("Marks").select(find_mark(pattern))
	part("Marks").item_selected.emit(find_mark(pattern))
	await frames()


func choose_file(dialog: String, path: String) -> void:
	part(dialog).file_selected.emit(ProjectSettings.globalize_path(path))
	await frames()
