extends "res://tests/engine/level_tools/level_case.gd"


func _findings() -> Dictionary:
	var findings := {}
	for finding in StealthLevelTools.audit(level):
		var path := str(level.get_path_to(finding.node))
		findings[path] = findings.get(path, "") + finding.message
	return findings


func test_overlaps_are_listed_deepest_first_and_touching_is_fine() -> void:
	var ground := Props.ground(level)
	var first := Props.box(level, "First", Vector3(0, 0.5, 0))
	Props.box(level, "Touching", Vector3(-1, 0.5, 0))
	var second := Props.box(level, "Second", Vector3(0.7, 0.5, 0))
	var ball := Props.body(level, "Ball", Vector3(5, 0.4, 0), SphereShape3D.new())
	Props.box(level, "Disabled", Vector3.ZERO).get_child(0).disabled = true
	Props.add(Props.add(level, Area3D.new()), CollisionShape3D.new()).shape = Props.box_shape()
	var overlaps := StealthLevelTools.find_overlaps(level)
	if check_eq(overlaps.size(), 2):
		check_eq([overlaps[0].a, overlaps[0].b, overlaps[1].a, overlaps[1].b], [first, second, ground, ball])
		check_near(overlaps[0].depth, 0.3, 0.001)
		check_near(overlaps[1].depth, 0.1, 0.001)


func test_another_world_overlaps_nothing_here() -> void:
	Props.box(level, "Here", Vector3.ZERO)
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	Props.box(Props.add(level, viewport), "There", Vector3.ZERO)
	check_eq(StealthLevelTools.find_overlaps(level).size(), 0)


func test_the_audit_finds_each_fault_of_collision_once() -> void:
	allow_message("scale")  # Jolt has its own word on uneven scale.
	Props.ground(level).scale = Vector3.ONE * 2
	check_eq(_findings(), {})
	Props.add(level, RigidBody3D.new(), "Bare")
	Props.add(level, Area2D.new(), "Flat")
	Props.body(level, "Empty", Vector3.ZERO, null)
	Props.box(level, "Squashed", Vector3.ZERO).scale = Vector3(1, 2, 1)
	Props.box(level, "Inner", Vector3.ZERO).get_child(0).scale = Vector3(3, 1, 1)
	Props.add(level, CollisionShape3D.new(), "Adrift").shape = Props.box_shape()
	var expected := {
		"Bare": "no collision shape",
		"Flat": "no collision shape",
		"Empty/Shape": "no shape resource",
		"Squashed": "unevenly (1.00, 2.00, 1.00)",
		"Inner/Shape": "unevenly (3.00, 1.00, 1.00)",
		"Adrift": "not a body",
	}
	var findings := _findings()
	check_eq(findings.keys(), expected.keys())
	for path: String in expected:
		check(expected[path] in findings.get(path, ""), path)


func test_the_audit_names_the_node_whose_script_is_gone() -> void:
	var stem := "user://audit_%d" % OS.get_process_id()
	FileAccess.open(stem + ".gd", FileAccess.WRITE).store_string("extends Node\n")
	var room := Node3D.new()
	room.name = "Room"
	Props.add(Props.add(room, Node.new(), "Doors"), Node.new(), "Back Door").set_script(load(stem + ".gd"))
	ResourceSaver.save(Props.packed(room), stem + ".tscn")
	Props.add(level, load(stem + ".tscn").instantiate())
	check_eq(_findings(), {})
	DirAccess.remove_absolute(stem + ".gd")
	check(".gd is missing" in _findings().get("Room/Doors/Back Door", ""), "deleted while loaded")
	# As the editor loads a node whose script it cannot find.
	level.get_node("Room/Doors/Back Door").set_script(null)
	check(".gd is missing" in _findings().get("Room/Doors/Back Door", ""), "missing at load")
	DirAccess.remove_absolute(stem + ".tscn")


func test_a_null_root_gets_a_message() -> void:
	expect_message("root is null", 2)
	check_eq(StealthLevelTools.audit(null).size() + StealthLevelTools.find_overlaps(null).size(), 0)


func test_the_audit_gives_stealth_warnings_and_runs_no_script() -> void:
	allow_message("no target")
	var guard: Node3D = Props.add(level, StealthGuard.new(), "Guard")
	guard.eye = Props.add(level, Marker3D.new(), "Head")
	Props.add(Props.box(level, "Player", Vector3(0, 0, 9)), StealthTarget.new())
	var script := GDScript.new()
	script.source_code = "extends Node\nfunc _enter_tree(): push_error('The audit ran a script.')"
	script.reload()
	Props.add(level, Node.new()).set_script(script)
	check("floor height" in _findings().get("Guard", ""))
	guard.eye.position.y = 1.6
	check_eq(_findings(), {})


func test_the_audit_finds_waypoints_off_the_navigation_mesh() -> void:
	allow_message("no target")
	Props.region(level, [Rect2(0, 0, 4, 4)]).position = Vector3(10, 0.5, 0)
	var guard: Node3D = Props.add(level, StealthGuard.new(), "Guard")
	guard.position.y = 1.6
	var route := Props.add(level, Node3D.new(), "Route")
	var spots := {"On": Vector3(12, 0, 2), "Beside": Vector3(7, 0.5, 2), "Above": Vector3(12, 5, 2)}
	for spot: String in spots:
		Props.add(route, StealthWaypoint.new(), spot).position = spots[spot]
	var behavior: Node = Props.add(guard, StealthBehavior.new())
	behavior.route = route
	var findings := _findings()
	check("Waypoint 1 of Route is 3.00 m off" in findings.get("Route/Beside", ""))
	check(findings.has("Route/Above") and not findings.has("Route/On"))
	behavior.route = Props.add(level, Path3D.new(), "Path")
	behavior.route.curve = Curve3D.new()
	for spot: Vector3 in spots.values():
		behavior.route.curve.add_point(spot)
	check_eq(_findings().get("Path", "").count("off the navigation mesh"), 2)


func test_the_ready_made_scenes_pass_the_audit() -> void:
	for title: String in ["guard", "guard_2d", "security_camera", "security_camera_2d"]:
		var prefab: Node = load("res://addons/stealth_kit/scenes/%s.tscn" % title).instantiate()
		check_eq(StealthLevelTools.audit(prefab), [], title)
		prefab.free()
