extends "res://tests/support/test_case.gd"
## The library that tests run with panics if a notification that comes in every frame gets past the filter.


func test_every_node_class_is_filtered():
	allow_message("Its parent is not a Node")
	var count = 0
	for name in ClassDB.get_inheriters_from_class("Node"):
		if ClassDB.class_has_method(name, "get_setup_warnings", true):
			var node = ClassDB.instantiate(name)
			add_child(node)
			for what in [NOTIFICATION_PROCESS, NOTIFICATION_PHYSICS_PROCESS, Node3D.NOTIFICATION_TRANSFORM_CHANGED]:
				node.notification(what)
			node.free()
			count += 1
	check(count >= 18, "only %d classes" % count)
