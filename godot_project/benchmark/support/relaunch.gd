extends Object
## For running the benchmark in a second copy of this program.


## The arguments to give [method OS.get_executable_path], in the editor or in an exported game.
static func command(user_arguments: PackedStringArray) -> PackedStringArray:
	var arguments := PackedStringArray(["--headless", "--no-header", "--fixed-fps", "60"])
	if OS.has_feature("editor"):
		arguments.append_array(["--path", ProjectSettings.globalize_path("res://")])
	arguments.append_array(["--", "--benchmark"])
	return arguments + user_arguments
