extends "res://tests/support/test_case.gd"
## What a release has promised stays. The fixtures are never edited: later releases add files beside them.

const PublicApi := preload("public_api.gd")
const FIXTURES := "res://tests/engine/compatibility/fixtures/"


func _fixtures(pattern: String) -> Array:
	var files = Array(DirAccess.get_files_at(FIXTURES)).filter(func(file): return file.match(pattern))
	check(not files.is_empty(), "there are fixtures named " + pattern)
	return files.map(func(file): return FIXTURES + file)


func _promised() -> Array:
	var lines = []
	for path in _fixtures("api_*.txt"):
		lines.append_array(FileAccess.get_file_as_string(path).split("\n", false))
	return lines


func test_nothing_public_is_removed_or_changed():
	var current = PublicApi.lines()
	for line in _promised():
		check(line in current, "no longer so: " + line)


func test_everything_public_is_in_a_snapshot():
	var promised = _promised()
	for line in PublicApi.lines():
		check(line in promised, "add to the next release's api_*.txt: " + line)


## Each scene sets every stored property to something other than its default. The values are listed beside it.
func test_scenes_of_every_release_load_unchanged():
	for path in _fixtures("every_property_*.tscn"):
		var scene = load(path).instantiate()
		var expected = ConfigFile.new()
		check_eq(expected.load(path.get_basename() + ".cfg"), OK)
		for node_path in expected.get_sections():
			for property in expected.get_section_keys(node_path):
				var value = scene.get_node(node_path).get_indexed(property)
				check_eq(_plain(value, scene), expected.get_value(node_path, property), node_path + ":" + property)
		scene.free()


func test_every_stored_property_is_in_the_scene_of_a_release():
	var covered = {}
	for path in _fixtures("every_property_*.tscn"):
		var scene = load(path).instantiate()
		var expected = ConfigFile.new()
		expected.load(path.get_basename() + ".cfg")
		for node_path in expected.get_sections():
			for property in expected.get_section_keys(node_path):
				covered[scene.get_node(node_path).get_class() + "." + property] = true
		scene.free()
	for name in PublicApi.classes().filter(func(name): return ClassDB.is_parent_class(name, "Node")):
		for info in PublicApi.properties(name).filter(func(info): return info.usage & PROPERTY_USAGE_STORAGE):
			check(name + "." + info.name in covered, "set in the next release's every_property scene: " + name + "." + info.name)


func _plain(value: Variant, scene: Node) -> Variant:
	if value is Node:
		return scene.get_path_to(value)
	if value is StealthVisionZone:
		return [value.distance, value.angle, value.vertical_angle, value.sensitivity]
	if value is Array:
		return value.map(_plain.bind(scene))
	if value is Dictionary:
		return value.keys().map(func(key): return [key, _plain(value[key], scene)])
	return value.resource_name if value is Resource else value
