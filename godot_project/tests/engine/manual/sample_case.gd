extends "../level/house.gd"
## Runs the manual's own code in a level, to check what its text says will happen. xtask copies the manual here.

const MANUAL := "res://tests/manual"


func variants() -> Array:
	return ["3d physics"]


static func samples_of(page: String) -> Array:
	var parts := FileAccess.get_file_as_string(MANUAL.path_join(page)).split("```gdscript\n")
	return Array(parts.slice(1)).map(func(part: String) -> String: return part.get_slice("```", 0))


## The page's one sample that contains this text. Give both as plain strings on one line: test_coverage.gd reads them.
func sample(page: String, text: String) -> GDScript:
	var found := samples_of(page).filter(func(source: String) -> bool: return text in source)
	var script := GDScript.new()
	if check_eq(found.size(), 1, "samples in %s with %s" % [page, text]):
		script.source_code = found[0]
		check_eq(script.reload(), OK, "it compiles")
	return script
