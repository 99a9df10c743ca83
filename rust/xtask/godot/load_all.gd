extends SceneTree
## Loads each file listed in res://load_all.txt, so that Godot compiles its scripts and prints their errors.


func _initialize() -> void:
	for file: String in FileAccess.get_file_as_string("res://load_all.txt").split("\n", false):
		load("res://" + file)
	print("@@ done")
	quit()
