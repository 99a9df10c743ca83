extends "comparison_case.gd"
## Needs: CSGBox3D


func variants() -> Array:
	return ["3d mirrored"]


func test_it_agrees_with_physics() -> void:
	for _root in 5:
		var root := scatter(make("CSGBox", {"size": Vector3(3, 2, 2), "use_collision": true}), 4.0, true)
		root.add_child(scatter(_hole(), 1.0, false))
		root.add_child(scatter(make("CSGCylinder"), 1.5, false))
		level.add_child(root)
	level.add_child(make("CSGBox", {"size": Vector3.ONE * 3}))
	await compare("csg")


func test_it_is_followed() -> void:
	await settle()
	var wall: Node = place(make("CSGBox", {"size": Vector3(6, 4, 1), "use_collision": true}), WALL)
	await ticks(2)
	check(not sees(), "added")
	wall.add_child(_hole())
	await seconds(0.5)
	check(sees(), "through a new hole")
	wall.position.x = 2
	await ticks(2)
	check(not sees(), "moved")
	wall.use_collision = false
	await seconds(0.5)
	check(sees(), "without collision")


func test_an_edit_counts_after_a_refresh_as_soon_as_physics_has_it() -> void:
	var wall: Node = place(make("CSGBox", {"size": Vector3(6, 4, 1), "use_collision": true}), WALL + Vector3.RIGHT)
	await settle()
	wall.size.x = 1
	StealthServer.refresh_mirror()
	await ticks(2)
	check(sees())


func test_one_that_has_become_empty_blocks_nothing() -> void:
	var root: Node = place(make("CSGCombiner", {"use_collision": true}), WALL + Vector3.RIGHT)
	root.add_child(make("CSGBox", {"size": Vector3(6, 4, 1)}))
	await settle()
	check(not sees())
	root.get_child(0).free()
	await seconds(0.5)
	check(sees())


func test_a_soft_body_is_left_to_physics() -> void:
	allow_message("was made directly on the physics server")
	var mesh := PlaneMesh.new()
	mesh.orientation = PlaneMesh.FACE_Z
	mesh.size = Vector2(8, 8)
	place(make("SoftBody", {"mesh": mesh}), WALL + Vector3.RIGHT)
	await settle()
	var mirrored := [sees(), sees(BEYOND + Vector3.RIGHT * 30)]
	set_mirrored(0)
	await ticks(1)
	check_eq(mirrored, [guard.can_see_point(BEYOND), true])
	check(not mirrored[0], "it blocks")


func _hole() -> Node:
	return make("CSGSphere", {"radius": 1.0, "operation": CSGShape3D.OPERATION_SUBTRACTION})
