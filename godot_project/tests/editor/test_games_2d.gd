@tool
extends "res://tests/editor/editor_case.gd"
## The coverage map, the gizmos and the ready-made scenes in 2D.


func before_each() -> void:
	var level := Node2D.new()
	var guard: Node = Props.add(Props.add(level, CharacterBody2D.new(), "Body"), StealthGuard2D.new(), "Guard")
	guard.close_distance = 0
	guard.view_distance = 200
	await open(level)
	control("Seconds").value = 12
	control("Darkness").select(0)
	control("Stance").select(0)


func after_each() -> void:
	StealthServer.ground_scale_2d = Vector2.ONE
	StealthServer.pixels_per_meter = 32.0


func _paint() -> void:
	await press("Run")
	while control("Progress").visible:
		await frames(1)


## The percentages that the dock shows with the pointer on each place, or -1.
func _watched(places: Array) -> Array:
	var shares := []
	for place: Vector2 in places:
		await mouse_move(place)
		shares.append(control("Reading").text.to_int() if control("Reading").text else -1)
	return shares


func _add_patrol(stops: Array) -> Node:
	var behavior: Node = Props.add(scene.get_node("Body/Guard"), StealthBehavior2D.new())
	behavior.route = Props.add(scene, Node2D.new(), "Route")
	for stop: Vector2 in stops:
		Props.add(behavior.route, Marker2D.new()).position = stop
	return behavior


func test_walls_cover_and_low_cover_hide_the_player() -> void:
	Props.rectangle(scene, StaticBody2D.new(), Rect2(80, -60, 16, 40))
	Props.rectangle(scene, StaticBody2D.new(), Rect2(80, 20, 16, 40)).collision_layer = 16
	Props.rectangle(scene, StealthCover2D.new(), Rect2(150, -16, 32, 32))
	scene.get_node("Body/Guard").low_cover_mask = 16
	var before := save()
	await _paint()
	var places := [Vector2(40, 8), Vector2(-40, 8), Vector2(88, -40), Vector2(136, -56), Vector2(136, 56), Vector2(168, 8)]
	check_eq(await _watched(places), [100, 0, -1, 0, 100, 0])
	control("Stance").select(1)
	control("Stance").item_selected.emit(1)
	check_eq(await _watched(places), [100, 0, -1, 0, 0, 0])
	check_eq(save(), before, "the scene")


func test_the_map_is_round_on_an_isometric_ground() -> void:
	StealthServer.ground_scale_2d = Vector2(1, 0.5)
	scene.get_node("Body/Guard").view_angle = 360
	await _paint()
	check_eq(await _watched([Vector2(184, 4), Vector2(8, 92), Vector2(168, 84)]), [100, 100, 0])


func test_drawn_shadows_hide_a_player_that_uses_them() -> void:
	Props.add(scene, CanvasModulate.new()).color = Color.BLACK
	var sun: Light2D = Props.add(scene, DirectionalLight2D.new())
	sun.shadow_enabled = true
	var awning: LightOccluder2D = Props.add(scene, LightOccluder2D.new())
	awning.occluder = OccluderPolygon2D.new()
	awning.occluder.polygon = [Vector2(100, -90), Vector2(300, -90), Vector2(300, -99)]
	var target: Node = Props.add(Props.add(scene, Node2D.new(), "Player"), StealthTarget2D.new())
	target.use_light = true
	for uses_occluders: bool in [false, true]:
		target.use_occluders = uses_occluders
		await _paint()
		check_eq(await _watched([Vector2(56, 8), Vector2(136, 8)]), [100, 0 if uses_occluders else 100])


func test_a_patrol_is_played_on_the_navigation_mesh() -> void:
	var region := Props.region_2d(scene, Rect2(-50, -50, 400, 100))
	_add_patrol([Vector2(200, 0), Vector2.ZERO])
	var map: RID = region.get_navigation_map()
	var server := NavigationServer2D
	while not server.map_get_iteration_id(map) or not server.map_get_closest_point_owner(map, Vector2.ZERO):
		await frames(1)
	await _paint()
	var shares := await _watched([Vector2(300, 8), Vector2(-24, 8), Vector2(100, 72)])
	check(shares[0] > 10 and shares[0] < 50 and shares[1] > 10 and shares[1] < 60 and shares[2] == -1, str(shares))


func test_a_side_on_patrol_is_played_along_its_floor() -> void:
	Props.rectangle(scene, StaticBody2D.new(), Rect2(-200, 16, 600, 32))
	_add_patrol([Vector2(200, 16), Vector2(0, 16)]).side_on = true
	await _paint()
	var shares := await _watched([Vector2(300, -8), Vector2(-24, -8), Vector2(100, 40), Vector2(100, 72)])
	check(shares[0] > 10 and shares[0] < 50 and shares[1] > 10 and shares[1] < 60, str(shares))
	check_eq(shares.slice(2), [-1, 0])


func test_a_side_on_patrol_jumps_only_if_it_can() -> void:
	Props.rectangle(scene, StaticBody2D.new(), Rect2(-100, 16, 150, 32))
	Props.rectangle(scene, StaticBody2D.new(), Rect2(100, 16, 400, 32))
	Props.add(scene.get_node("Body"), CollisionShape2D.new()).shape = RectangleShape2D.new()
	var behavior := _add_patrol([Vector2(300, 16), Vector2(0, 16)])
	behavior.side_on = true
	for jump_height: float in [0.0, 48.0]:
		behavior.jump_height = jump_height
		await _paint()
		check_eq((await _watched([Vector2(400, -8)]))[0] > 0, jump_height > 0.0)


func test_a_handle_is_dragged_over_the_ground() -> void:
	StealthServer.ground_scale_2d = Vector2(1, 0.5)
	scene.get_node("Body/Guard").rotation_degrees = 90
	await select(["Body/Guard"])
	await mouse_button(Vector2(0, 100), true)
	await mouse_move(Vector2(0, 150), true)
	await mouse_button(Vector2(0, 150), false)
	check_near(scene.get_node("Body/Guard").view_distance, 300.0, 2.0)


func test_a_ready_made_scene_is_shown_to_scale_and_saved_without_it() -> void:
	StealthServer.pixels_per_meter = 16.0
	var packed: PackedScene = load("res://addons/stealth_kit/scenes/door_2d.tscn")
	var door := Props.add(scene, packed.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), "Door")
	scene.set_editable_instance(door, true)
	var shape: Node = door.get_node("Leaf/CollisionShape2D")
	var text := save()
	check("Leaf" not in text.replace('NodePath("Leaf")', "") and "RectangleShape2D" not in text, text)
	check_near(shape.shape.size, Vector2(2, 19.2), 1e-4)
	shape.shape.size = Vector2(3, 30)
	await save_and_reload()
	check_eq(scene.get_node("Door/Leaf/CollisionShape2D").shape.size, Vector2(3, 30), "an edit")
	check_near(scene.get_node("Door/Leaf").position, Vector2(0, -9.6), 1e-4)
