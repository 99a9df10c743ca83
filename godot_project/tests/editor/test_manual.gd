@tool
extends "res://tests/editor/editor_case.gd"

const Samples := preload("res://tests/engine/manual/sample_case.gd")


func sample(page: String, text: String) -> String:
	return Samples.samples_of(page).filter(func(source): return text in source)[0]


func _level(crates: Array) -> Node3D:
	var level := Node3D.new()
	Props.ground(level)
	for index in crates.size():
		Props.box(level, "Crate%d" % index, crates[index])
	return level


func test_an_editor_script_spaces_crates_and_drops_them() -> void:
	await open(_level([Vector3(0, 3, 0), Vector3(1.5, 2, 0), Vector3(8, 4, 0)]))
	var script := GDScript.new()
	script.source_code = sample("editor.md", "extends EditorScript")
	script.reload()
	script.new()._run()
	for index in 3:
		check_near(scene.get_node("Crate%d" % index).position, Vector3(4 * index, 0.5, 0), 0.001)
	check_eq(steps(), 2, "undo steps")


func test_a_script_fails_a_level_whose_crates_overlap() -> void:
	var file := FileAccess.open("res://check_level.gd", FileAccess.WRITE)
	file.store_string(sample("editor.md", "extends SceneTree"))
	file.close()
	var results := []
	for x in [3.0, 0.5]:
		ResourceSaver.save(Props.packed(_level([Vector3(0, 0.5, 0), Vector3(x, 0.5, 0)])), "res://level.tscn")
		var output := []
		var arguments := ["--headless", "--quit-after", "600", "--path", ProjectSettings.globalize_path("res://")]
		var code := OS.execute(OS.get_executable_path(), arguments + ["--script", "check_level.gd"], output, true)
		results.append([code, "0.500 m deep in Crate" in output[0]])
	check_eq(results, [[0, false], [1, true]])
