@tool
extends "res://tests/editor/editor_case.gd"


func _click_first() -> TreeItem:
	var item: TreeItem = control("Findings").get_root().get_first_child()
	item.select(0)
	await frames()
	return item


func test_an_overlap_follows_moved_nodes_and_selects_both() -> void:
	var level := Node3D.new()
	Props.box(level, "A", Vector3.ZERO)
	Props.box(level, "B", Vector3.RIGHT)
	await open(level)
	await press("Overlaps")
	check_eq(status(), "Found no overlaps.")
	scene.get_node("B").position.x = 0.75
	await press("Overlaps")
	check_eq((await _click_first()).get_first_child().get_text(0), "0.250 m deep")
	check_eq(selected(), ["A", "B"])
	scene.get_node("B").free()
	await _click_first()
	check("has left the scene" in status(), status())


func test_a_finding_inside_an_instance_selects_the_instance() -> void:
	var room := Node3D.new()
	Props.add(room, StaticBody3D.new(), "Bare")
	ResourceSaver.save(Props.packed(room), "res://check_room.tscn")
	var level := Node3D.new()
	Props.add(level, load("res://check_room.tscn").instantiate(), "Room")
	await open(level)
	await press("Audit")
	check_eq((await _click_first()).get_text(0), "Room/Bare")
	check_eq(selected(), ["Room"])
	await open(Node3D.new())
	check_eq(control("Findings").get_root(), null, "the list of another scene")
