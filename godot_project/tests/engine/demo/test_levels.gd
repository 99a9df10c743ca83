extends "res://tests/engine/demo/level_case.gd"


func variants() -> Array:
	return ["3d", "2d", "house", "2d isometric", "2d side-on"]


func test_no_node_has_a_setup_warning() -> void:
	await start()
	for node in level.find_children("*"):
		if node.has_method(&"get_setup_warnings"):
			check_eq(Array(node.get_setup_warnings()), [], str(level.get_path_to(node)))


func test_every_saved_property_exists() -> void:
	await start()
	for node in get_tree().get_nodes_in_group(&"saved"):
		for property in node.get_meta(&"saved"):
			check(property in node, "%s has %s" % [node.name, property])
