@tool
extends "res://tests/editor/debugger_case.gd"
## Takes the pictures of docs/editor.md and docs/debugger.md, into the folder that is given:
## cargo xtask godot --xvfb -- --editor --audio-driver Dummy res://tests/editor/screenshots.tscn -- FOLDER

const WINDOW := Vector2i(1440, 860)
## The layers of the 3D view's grid and of its arrows for moving a node.
const CLUTTER := 1 << 25 | 1 << 27
## Each is a name, a size and a colour.
const PREFABS := [
	["Barrel", Vector3(0.7, 1, 0.7), Color("4f7f9f")],
	["Boulder", Vector3(1.1, 1.1, 1.1), Color("8b8f94")],
	["Crate", Vector3.ONE, Color("b98a55")],
	["Locker", Vector3(0.7, 2, 0.6), Color("5f8f6b")],
	["Planter", Vector3(2, 0.6, 0.7), Color("a8644e")],
]

var _view := Transform3D()


func _ready() -> void:
	if not Engine.is_editor_hint() or OS.get_cmdline_user_args().is_empty():
		return
	# This scene is about to lose its place to another, so a copy outside it does the work.
	if get_parent() != get_tree().root:
		if not get_tree().root.has_node("Photographer"):
			var photographer: Node = get_script().new()
			photographer.name = "Photographer"
			get_tree().root.add_child.call_deferred(photographer)
		return
	get_window().mode = Window.MODE_WINDOWED
	get_window().size = WINDOW
	await frames(30)
	await _shoot_3d()
	await _shoot_2d()
	await _shoot_debugger()
	get_tree().quit()


func _shoot(title: String) -> void:
	for _frame in 8:
		camera().global_transform = _view
		camera().cull_mask &= ~CLUTTER
		await frames(1)
	RenderingServer.force_draw()
	var picture := get_viewport().get_texture().get_image()
	picture.save_png(OS.get_cmdline_user_args()[0].path_join("editor_%s.png" % title))


func _look(from: Vector3, at: Vector3) -> void:
	_view = Transform3D(Basis.looking_at(at - from), from)


func _shoot_3d() -> void:
	await _save_prefabs()
	await open(_yard(), "res://yard.tscn")
	var region: NavigationRegion3D = scene.get_node("Yard")
	region.bake_navigation_mesh(false)
	region.get_gizmos().map(func(gizmo): gizmo.set_hidden(true))
	await frames(20)
	_look(Vector3(0, 11.5, 11), Vector3(-1, 0, 1.5))
	await select(["Sentry/StealthGuard"])
	control("Drop")
	await _shoot("gizmos")

	await select([])
	_look(Vector3(0, 19.5, 8), Vector3(0, 0, 1.8))
	await press("Run")
	while control("Progress").visible:
		await frames(1)
	control("Stance").select(1)
	control("Stance").item_selected.emit(1)
	await _shoot("coverage")
	await press("ClearMap")

	var folder: OptionButton = control("Folder")
	await frames()
	for index in folder.item_count:
		if folder.get_item_text(index) == "res://props/":
			folder.select(index)
			folder.item_selected.emit(index)
	await frames(40)
	control("Prefabs").select(0)
	control("Prefabs").select(2, false)
	await select(["Yard/Floor"])
	await press("Scatter")
	_look(Vector3(3, 15, 14), Vector3(0, 0, 2))
	await _shoot("palette")

	scene.get_node("Scatter").get_child(0).position = Vector3(4.1, 0.5, 4.6)
	scene.get_node("Yard/Tower").scale = Vector3(1, 1.3, 1)
	scene.get_node("Route").get_child(1).position = Vector3(8, 0, -1)
	scene.get_node("Camera/StealthGuard").obstacle_mask = 0
	await select([])
	await press("Audit")
	await _shoot("audit")


func _shoot_2d() -> void:
	var level := Node2D.new()
	var guard: Node2D = Props.add(level, StealthGuard2D.new())
	guard.position = Vector2(200, 200)
	guard.rotation = 0.3
	guard.view_distance = 280
	guard.hearing_distance = 190
	var route := Props.add(level, Node2D.new(), "Route")
	for spot in [Vector2(200, 200), Vector2(520, 120), Vector2(560, 470), Vector2(260, 470)]:
		Props.add(route, StealthWaypoint2D.new()).position = spot
	Props.add(guard, StealthBehavior2D.new()).route = route
	var region: NavigationRegion2D = Props.add(level, NavigationRegion2D.new())
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.vertices = [Vector2(0, 0), Vector2(700, 0), Vector2(700, 560), Vector2(0, 560)]
	region.navigation_polygon.add_polygon([0, 1, 2, 3])
	region.hide()
	var wall: Node2D = Props.add(level, StaticBody2D.new(), "Pillar")
	wall.position = Vector2(370, 290)
	Props.add(wall, CollisionShape2D.new()).shape = RectangleShape2D.new()
	wall.get_child(0).shape.size = Vector2(44, 44)
	for kind in ["FovMesh2D", "SuspicionMeter"]:
		Props.add(guard, ClassDB.instantiate(kind))
	for kind in ["StealthTarget2D", "NoiseEmitter2D", "StealthEvidence2D"]:
		Props.add(level, ClassDB.instantiate(kind))
	await open(level, "res://cellar.tscn")
	await select(["StealthGuard2D"])
	await _shoot("gizmos_2d")


func _shoot_debugger() -> void:
	await play("res://tests/editor/games/house.gd")
	await comes_true(func(): return FileAccess.file_exists("res://paused.txt"), 200)
	await comes_true(func(): return false, 2)
	await choose_file("SaveDialog", OS.get_cmdline_user_args()[0].path_join("house.stealthrec"))
	EditorInterface.distraction_free_mode = true
	tab().custom_minimum_size.y = 430
	await pick("Sergeant")
	part("Span").select(1)
	await go_to_mark("meter rose to chase*")
	await frames(8)
	RenderingServer.force_draw()
	var area := Rect2i(tab().get_global_rect().grow_individual(2, 38, 2, 2))
	var picture := get_viewport().get_texture().get_image().get_region(area)
	picture.save_png(OS.get_cmdline_user_args()[0].path_join("debugger.png"))


func _dress(body: Node3D, mesh: PrimitiveMesh, color: Color) -> Node3D:
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = color
	Props.add(body, MeshInstance3D.new()).mesh = mesh
	return body


func _block(parent: Node, block_name: String, foot: Vector3, size: Vector3, color := Color("8a909c")) -> void:
	var mesh := BoxMesh.new()
	mesh.size = size
	_dress(Props.box(parent, block_name, foot + Vector3.UP * size.y / 2, size), mesh, color)


func _save_prefabs() -> void:
	DirAccess.make_dir_absolute("res://props")
	for prefab: Array in PREFABS:
		var mesh: PrimitiveMesh = {"Barrel": CylinderMesh, "Boulder": SphereMesh}.get(prefab[0], BoxMesh).new()
		for property in ["radius", "top_radius", "bottom_radius"]:
			mesh.set(property, prefab[1].x / 2)
		mesh.set("height", prefab[1].y)
		mesh.set("size", prefab[1])
		var body := _dress(StaticBody3D.new(), mesh, prefab[2])
		body.name = prefab[0]
		Props.add(body, CollisionShape3D.new()).shape = mesh.create_convex_shape()
		ResourceSaver.save(Props.packed(body), "res://props/%s.tscn" % prefab[0].to_lower())
	# A full scan would replace the folder tree, which the editor's documentation thread may still be walking.
	var files := EditorInterface.get_resource_filesystem()
	while not files.get_filesystem_path("res://props"):
		files.scan_sources()
		await frames(10)


func _yard() -> Node3D:
	var level := Node3D.new()
	var yard: NavigationRegion3D = Props.add(level, NavigationRegion3D.new(), "Yard")
	yard.navigation_mesh = NavigationMesh.new()
	yard.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	Props.add(level, DirectionalLight3D.new()).transform = Transform3D(
		Basis.from_euler(Vector3(-1, 0.6, 0)), Vector3.UP * 50
	)
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color("1d2026")
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.3, 0.3, 0.35)
	Props.add(level, WorldEnvironment.new()).environment = environment
	_block(yard, "Floor", Vector3.DOWN, Vector3(26, 1, 22), Color("3c424d"))
	_block(yard, "Tower", Vector3(-2, 0, -2), Vector3(5, 3, 4))
	_block(yard, "Wall", Vector3(8, 0, -3), Vector3(0.4, 3, 7))
	_block(yard, "Wall", Vector3(-9.5, 0, 7.5), Vector3(7, 3, 0.4))
	_block(yard, "LowWall", Vector3(4, 0, 5), Vector3(5, 1.3, 0.4))
	_block(yard, "LowWall", Vector3(-10, 0, -2), Vector3(0.4, 1.3, 6))

	var route := Props.add(level, Node3D.new(), "Route")
	for spot in [Vector3(-7, 0, 3), Vector3(4, 0, 3), Vector3(4, 0, -7), Vector3(-7, 0, -7)]:
		Props.add(route, StealthWaypoint.new()).transform = Transform3D(Basis.looking_at(spot), spot)
	var sentry: Node3D = Props.add(level, CharacterBody3D.new(), "Sentry")
	sentry.transform = Transform3D(Basis(Vector3.UP, -PI / 2), Vector3(-4, 1, 3))
	Props.add(_dress(sentry, CapsuleMesh.new(), Color("d95b52")), CollisionShape3D.new()).shape = CapsuleShape3D.new()
	var guard := _guard(sentry, Vector3.UP * 0.6)
	Props.add(guard, StealthBehavior.new()).route = route
	Props.add(guard, FovMesh3D.new())

	var mount: Node3D = Props.add(level, Node3D.new(), "Camera")
	mount.position = Vector3(12, 0, 10)
	_guard(mount, Vector3.UP * 2.5).rotation.x = -0.3
	var sweep := Animation.new()
	sweep.length = 4
	sweep.loop_mode = Animation.LOOP_PINGPONG
	sweep.track_set_path(sweep.add_track(Animation.TYPE_VALUE), ".:rotation:y")
	sweep.track_insert_key(0, 0, 0.2)
	sweep.track_insert_key(0, 4, 1.3)
	var player: AnimationPlayer = Props.add(mount, AnimationPlayer.new())
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("sweep", sweep)
	player.autoplay = "sweep"

	var intruder: Node3D = Props.add(level, Node3D.new(), "Player")
	intruder.position = Vector3(-11, 0, 9.5)
	for kind in ["StealthTarget", "NoiseEmitter", "StealthEvidence"]:
		Props.add(intruder, ClassDB.instantiate(kind))
	level.move_child(sentry, 0)
	level.move_child(route, 1)
	return level


func _guard(parent: Node, eye: Vector3) -> Node3D:
	var guard: Node3D = Props.add(parent, StealthGuard.new())
	guard.position = eye
	guard.view_distance = 10
	guard.view_angle = 70
	guard.hearing_distance = 6
	Props.add(guard, SuspicionMeter.new())
	return guard
