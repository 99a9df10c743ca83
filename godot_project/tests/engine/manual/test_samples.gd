extends "res://tests/support/stage.gd"
## Runs each GDScript sample of the manual on the node that it is written for, in a small level, and calls its public
## methods. Any error fails the test. xtask copies the manual here.
## Needs: RegEx

const MANUAL := "res://tests/manual"


func variants():
	var samples = []
	for file in DirAccess.get_files_at(MANUAL):
		for i in _samples(file).size():
			var prefix = "2d" if "2D" in _samples(file)[i] else "3d"
			samples.append("%s %s %d" % [prefix, file, i])
	return samples


func _samples(file: String) -> Array:
	var blocks = RegEx.create_from_string("(?s)```gdscript\n(.*?)```")
	var text = FileAccess.get_file_as_string(MANUAL.path_join(file))
	return blocks.search_all(text).map(func(found): return found.get_string(1))


func _named(base_name: String, parent: Node) -> Node:
	var node = make(base_name)
	node.name = node.get_class()
	parent.add_child(node)
	return node


## The nodes that a script may be written for, the most special first.
func _build_level() -> Array:
	var level = make("Marker", {"name": "Level"})
	var mesh = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	mesh.vertices = [Vector3(-20, 0, -20), Vector3(20, 0, -20), Vector3(20, 0, 20), Vector3(-20, 0, 20)].map(at)
	mesh.add_polygon([0, 1, 2, 3])
	level.add_child(make("NavigationRegion", {"navigation_polygon" if is_2d else "navigation_mesh": mesh}))
	var player = add_character(Vector3(4, 0, -5), 2, level)
	player.name = "Player"
	player.add_to_group("player")
	var enemy = add_character(Vector3(2, 0, 0), 1, level)
	var guard = _named("StealthGuard", enemy)
	guard.position = at(EYE)
	var parts = ["SuspicionMeter", "StealthBehavior", "FovMesh"].map(func(part): return _named(part, guard))
	_named("StealthEvidence", enemy).active = false
	var stone = make("RigidBody")
	stone.add_child(box_shape(Vector3.ONE * 0.2))
	place(stone, Vector3(3, 1, 0), level)
	return [level, player, enemy, guard, _named("StealthTarget", player), stone] + parts


func _argument(info: Dictionary, player: Node) -> Variant:
	if info.type != TYPE_OBJECT:
		return type_convert(1, info.type)
	return player if player.is_class(info.class_name) else player.find_children("*", info.class_name, true, false)[0]


func test_the_sample_runs():
	var words = variant.split(" ")
	var script = GDScript.new()
	script.source_code = _samples(words[1])[words[2].to_int()]
	var base = RegEx.create_from_string("(?m)^extends (\\S+)").search(script.source_code).get_string(1)
	# Editor scripts and tests have nowhere to run in a level, and are only compiled.
	if not check_eq(script.reload(), OK, "it compiles") or not ClassDB.class_exists(base):
		return
	if not ClassDB.is_parent_class(base, "Node") or base.begins_with("Editor"):
		return
	add_floor()
	var nodes = _build_level()
	var player = nodes[1]
	var hosts = nodes.filter(func(node): return node != player and node.is_class(script.get_instance_base_type()))
	var host = hosts[0] if hosts else _named(base, nodes[7] if base == "StealthState" else nodes[0])
	host.set_script(script)
	host.set("player", player)
	add_child(nodes[0])
	get_tree().current_scene = get_tree().current_scene if get_tree().current_scene else get_parent()
	await seconds(0.5)
	if base == "StealthState":
		nodes[7].change_state(host.name.to_snake_case())
	await seconds(2.5)
	for method in script.get_script_method_list():
		if not method.name.begins_with("_") and not method.name.begins_with("@") and not method.name.begins_with("test_"):
			host.callv(method.name, method.args.map(_argument.bind(player)))
	await ticks(3)
	if words[1] == "README.md":
		check(host.get_child(-2) in host.get_child(-1).get_visible_targets(), "the README's guard sees its player")
