@tool
extends "res://tests/editor/editor_case.gd"

const EXTENSION := "res://addons/stealth_kit/stealth_kit.gdextension"


## Puts a new file in the library's place, as a build does, and has the editor load it.
func _rebuild() -> void:
	var folder := EXTENSION.get_base_dir().path_join("bin")
	for file in DirAccess.get_files_at(folder):
		if not file.begins_with("~"):
			DirAccess.copy_absolute(folder.path_join(file), folder.path_join("new"))
			DirAccess.rename_absolute(folder.path_join("new"), folder.path_join(file))
	check_eq(GDExtensionManager.reload_extension(EXTENSION), GDExtensionManager.LOAD_STATUS_OK)
	await frames(10)


func test_the_library_reloads_while_its_tools_are_at_work() -> void:
	var level := Node3D.new()
	Props.ground(level)
	Props.box(level, "Crate", Vector3(3, 4, 3))
	var guard: Node3D = Props.add(level, StealthGuard.new(), "Guard")
	guard.position.y = 1.6
	guard.view_distance = 7
	Props.add(guard, SuspicionMeter.new())
	await open(level)
	var before := save()
	for _round in 2:
		await select(["Crate"])
		await press("Drop")
		check_near(scene.get_node("Crate").position.y, 0.5, 0.001)
		await select(["Guard"])
		control("Seconds").value = 3600
		await press("Run")
		await _rebuild()
		check_eq(get_tree().root.find_children("*", "StealthDock", true, false).size(), 1, "docks")
		check_eq(get_tree().root.find_children("*", "StealthDebugger", true, false).size(), 1, "debugger tabs")
		check_eq(scene.get_node("Guard").get_gizmos().size(), 1, "gizmos")
		await undo()
		check_eq(save(), before)


func test_2d_handles_work_after_a_reload() -> void:
	var level := Node2D.new()
	Props.add(level, StealthGuard2D.new(), "Guard").view_distance = 100
	await open(level)
	await select(["Guard"])
	await _rebuild()
	await select([])
	await select(["Guard"])
	await mouse_button(Vector2(100, 0), true)
	await mouse_move(Vector2(150, 0), true)
	await mouse_button(Vector2(150, 0), false)
	check_eq(scene.get_node("Guard").view_distance, 150)
