extends "res://tests/engine/level_tools/level_case.gd"
## Needs: CSGBox3D GridMap


func _floors() -> Dictionary:
	var mesh := MeshInstance3D.new()
	mesh.mesh = PlaneMesh.new()
	var csg := CSGCombiner3D.new()
	csg.add_child(CSGBox3D.new())
	csg.position.y = -0.5
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [Props.box_shape(Vector3.ONE * 2), Transform3D()])
	grid.set_cell_item(Vector3i(0, -1, 0), 0)
	var floors := {"mesh": mesh, "csg": csg, "grid map": grid}
	for shape in [HeightMapShape3D.new(), WorldBoundaryShape3D.new(), PlaneMesh.new().create_trimesh_shape()]:
		floors[shape.get_class()] = StaticBody3D.new()
		Props.add(floors[shape.get_class()], CollisionShape3D.new()).shape = shape
	floors.polygon = StaticBody3D.new()
	Props.add(floors.polygon, CollisionPolygon3D.new()).polygon = [Vector2(-2, 0), Vector2(2, 0), Vector2(0, -1)]
	return floors


func test_a_prop_lands_on_every_kind_of_floor() -> void:
	var floors := _floors()
	var crate := Props.box(level, "Crate", Vector3.ZERO)
	for kind: String in floors:
		level.add_child(floors[kind])
		crate.position = Vector3(0.2, 5, 0.1)
		check_eq(StealthLevelTools.drop_to_surface([crate]), 1, kind)
		check_near(crate.position, Vector3(0.2, 0.5, 0.1), 0.001, kind)
		floors[kind].free()


func test_a_drop_sees_a_floor_that_has_just_moved_but_no_area_and_nothing_hidden() -> void:
	Props.ground(level).position.y = 1.5
	Props.box(level, "Roof", Vector3(0, 4, 0)).hide()
	Props.add(Props.add(level, Area3D.new()), CollisionShape3D.new()).shape = Props.box_shape(Vector3.ONE * 8)
	var marker: Node3D = Props.add(level, Marker3D.new())
	marker.position.y = 9
	StealthLevelTools.drop_to_surface([marker])
	check_near(marker.position.y, 2.0, 0.001)


func test_a_drop_works_in_world_space_and_moves_a_child_only_with_its_parent() -> void:
	Props.ground(level)
	var group: Node3D = Props.add(level, Node3D.new())
	group.transform = Transform3D(Basis(Vector3.BACK, PI / 2).scaled(Vector3.ONE * 2), Vector3(0, 8, 0))
	var crate := Props.box(group, "Crate", Vector3.ZERO)
	var nodes: Array[Node] = [crate.get_child(0), crate, crate]
	check_eq(StealthLevelTools.drop_to_surface(nodes), 1)
	check_near(group.transform * crate.position, Vector3(0, 1, 0), 0.001)
	check_eq(crate.get_child(0).position, Vector3.ZERO)


func test_a_drop_can_follow_the_slope() -> void:
	var ramp := Props.ground(level)
	ramp.rotation.x = 0.3
	var crate := Props.box(level, "Crate", Vector3(0, 5, 0))
	StealthLevelTools.drop_to_surface([crate], true)
	check_near(crate.basis.y, ramp.basis.y, 0.001)
	check_near((crate.position - ramp.position).dot(ramp.basis.y), 1.0, 0.001)


func test_a_snap_goes_to_the_nearer_side_unless_told() -> void:
	Props.ground(level)
	Props.box(level, "West", Vector3(-3, 0.5, 0))
	Props.box(level, "East", Vector3(6, 0.5, 0))
	var crate := Props.box(level, "Crate", Vector3(0, 0.5, 0))
	StealthLevelTools.snap_to_neighbor([crate], Vector3.AXIS_X)
	check_near(crate.position, Vector3(-2, 0.5, 0), 0.001)
	StealthLevelTools.snap_to_neighbor([crate], Vector3.AXIS_X, 1)
	check_near(crate.position, Vector3(5, 0.5, 0), 0.001)


func test_align_and_distribute_go_by_bounds() -> void:
	var props := []
	for entry in [[0, 1], [2, 2], [10, 4]]:
		props.append(Props.box(level, "Prop", Vector3(entry[0], 0, 0), Vector3.ONE * entry[1]))
	for expected in [[0, -1.5], [2, 1.5], [1, 0.0]]:
		StealthLevelTools.align(props, Vector3.AXIS_Y, expected[0])
		check_near(props[0].position.y, expected[1], 0.001, "edge %d" % expected[0])
	check_eq(StealthLevelTools.distribute(props, Vector3.AXIS_X, false), 1)
	check_near(props[1].position.x, 5.0, 0.001)
	StealthLevelTools.distribute(props, Vector3.AXIS_X, true)
	check_near(props[1].position.x, 4.25, 0.001)


func test_unsuitable_input_gets_one_message_and_moves_nothing() -> void:
	var crate := Props.box(level, "Crate", Vector3.UP)
	var gone := Node3D.new()
	var with_freed := [crate, gone]
	gone.free()
	for text in ["at least 1 3D node, and got 0", "Crate: no collider or mesh lies below", "nodes[1] is"]:
		expect_message(text)
	for text in ["Plain: not a 3D node", "at least 3 3D nodes", "axis is 3", "edge is -1"]:
		expect_message(text)
	var moved := StealthLevelTools.drop_to_surface([]) + StealthLevelTools.drop_to_surface([crate])
	moved += StealthLevelTools.drop_to_surface(with_freed)
	moved += StealthLevelTools.align([crate, Props.add(level, Node.new(), "Plain")], 0, 0)
	moved += StealthLevelTools.distribute([crate], 0, true)
	moved += StealthLevelTools.align([crate], 3, 0) + StealthLevelTools.align([crate], 0, -1)
	check_eq(moved, 0)
	check_eq(crate.position, Vector3.UP)


func test_csg_shapes_under_a_combiner_move_by_their_own_bounds() -> void:
	var root := Props.add(level, CSGCombiner3D.new())
	var ground: CSGBox3D = Props.add(root, CSGBox3D.new())
	ground.size = Vector3(20, 1, 20)
	ground.position.y = -0.5
	var box: CSGBox3D = Props.add(root, CSGBox3D.new())
	box.size = Vector3.ONE * 2
	box.position = Vector3(0, 5, 0)
	var pillar: CSGCylinder3D = Props.add(root, CSGCylinder3D.new())
	pillar.height = 3
	pillar.position = Vector3(4, 8, 0)
	StealthLevelTools.drop_to_surface([box, pillar])
	check_near(Vector2(box.position.y, pillar.position.y), Vector2(1, 1.5), 0.001)


func test_a_model_anywhere_under_a_body_is_no_surface() -> void:
	Props.ground(level)
	var model := Props.add(Props.box(level, "Tree", Vector3(0, 1.5, 0), Vector3(0.4, 3, 0.4)), Node3D.new())
	var canopy: MeshInstance3D = Props.add(model, MeshInstance3D.new())
	canopy.mesh = BoxMesh.new()
	canopy.scale = Vector3(5, 2, 5)
	var crate := Props.box(level, "Crate", Vector3(1.5, 8, 0))
	StealthLevelTools.drop_to_surface([crate])
	check_near(crate.position.y, 0.5, 0.001)


func test_a_csg_shape_lands_in_a_room_that_is_cut_out_of_its_root() -> void:
	var block: CSGCylinder3D = Props.add(level, CSGCylinder3D.new())
	block.radius = 20
	block.height = 10
	var room: CSGBox3D = Props.add(block, CSGBox3D.new())
	room.size = Vector3(10, 6, 10)
	room.operation = CSGShape3D.OPERATION_SUBTRACTION
	var crate: CSGBox3D = Props.add(block, CSGBox3D.new())
	var hole: CSGBox3D = Props.add(crate, CSGBox3D.new())
	hole.size = Vector3(0.2, 3, 0.2)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	StealthLevelTools.drop_to_surface([crate])
	check_near(crate.position.y, -2.5, 0.001)
	check(crate.visible)
