@tool
extends "res://tests/editor/editor_case.gd"


func before_each() -> void:
	var level := Node3D.new()
	Props.ground(level, 20)
	var guard: Node3D = Props.add(Props.add(level, Node3D.new(), "Mount"), StealthGuard.new(), "Guard")
	guard.position.y = 1.6
	guard.close_distance = 0
	await open(level)
	control("Seconds").value = 8
	control("Stance").select(0)


func _paint() -> void:
	await press("Run")
	while control("Progress").visible:
		await frames(1)


## The percentage that the dock shows with the pointer on that spot of the floor, or -1.
func _watched(x: float, z: float) -> int:
	await mouse_move(Vector3(x, 0, z))
	var text: String = control("Reading").text
	return text.to_int() if text else -1


func _crouch() -> void:
	control("Stance").select(1)
	control("Stance").item_selected.emit(1)
	await frames()


func test_a_wall_moved_in_the_editor_hides_only_a_crouching_player() -> void:
	Props.box(scene, "Wall", Vector3(30, 0, 0), Vector3(2, 1.4, 0.2)).position = Vector3(0, 0.7, -5)
	var before := save()
	await _paint()
	check_eq([await _watched(0.2, -3.2), await _watched(0.2, -5.7), await _watched(-3.2, -1.2)], [100, 100, 0])
	await _crouch()
	check_eq([await _watched(0.2, -3.2), await _watched(0.2, -5.7)], [100, 0])
	check_eq(save(), before, "the scene")
	await press("ClearMap")
	check_eq(await _watched(0.2, -3.2), -1)


func test_darkness_hides_a_player_that_uses_light() -> void:
	var lamp: OmniLight3D = Props.add(scene, OmniLight3D.new(), "Lamp")
	lamp.position = Vector3(3, 2, -6)
	lamp.omni_range = 3.5
	lamp.light_energy = 4
	var night: WorldEnvironment = Props.add(scene, WorldEnvironment.new(), "Night")
	night.environment = Environment.new()
	night.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	var target: StealthTarget = Props.add(Props.add(scene, Node3D.new(), "Player"), StealthTarget.new())
	for case: Array in [[false, 0, 100], [true, 0, 0], [true, 2, 100], [false, 1, 0]]:
		target.use_light = case[0]
		control("Darkness").select(case[1])
		await _paint()
		check_eq([await _watched(3.2, -5.7), await _watched(-3.2, -5.7)], [100, case[2]], str(case))


func test_a_camera_is_followed_through_its_autoplay_animation() -> void:
	var player: AnimationPlayer = Props.add(scene, AnimationPlayer.new())
	player.add_animation_library("", AnimationLibrary.new())
	for type in [Animation.TYPE_VALUE, Animation.TYPE_ROTATION_3D]:
		var animation := Animation.new()
		animation.length = 4
		animation.loop_mode = Animation.LOOP_PINGPONG
		animation.add_track(type)
		animation.track_set_path(0, "Mount:rotation:y" if type == Animation.TYPE_VALUE else "Mount")
		for key in 3:
			var angle := key * PI / 2
			animation.track_insert_key(0, key * 2, angle if type == Animation.TYPE_VALUE else Quaternion(Vector3.UP, angle))
		player.get_animation_library("").add_animation("sweep", animation)
		player.autoplay = "sweep"
		await _paint()
		# The cone is 90 degrees wide and turns through 180, so it passes the middle in half of the time.
		check_near(await _watched(-8.2, -0.2), 52, 4, "mid sweep")
		check_near(await _watched(-0.2, -8.2), 27, 4, "at the end of the sweep")
		check_eq(scene.get_node("Mount").rotation, Vector3.ZERO)


func test_the_ready_made_sweep_is_followed() -> void:
	var sweep: Node = Props.add(scene.get_node("Mount"), Node.new())
	sweep.set_script(load("res://addons/stealth_kit/scenes/sweep.gd"))
	sweep.angle = 180
	sweep.period = 8
	await _paint()
	# A sine spends a third of its time within half of its swing, and lingers at its ends.
	check_near(await _watched(-0.2, -8.2), 35, 6, "mid sweep")
	check_near(await _watched(-8.2, -0.2), 35, 6, "at the end of the sweep")


func test_a_patrol_is_walked_on_the_navigation_mesh() -> void:
	var guard: Node3D = scene.get_node("Mount/Guard")
	guard.body = guard.get_parent()
	guard.view_distance = 0
	guard.close_distance = 1.5
	var route: Node3D = Props.add(scene, Node3D.new(), "Route")
	for spot in [Vector3.ZERO, Vector3(-6, 0, -6)]:
		Props.add(route, Marker3D.new()).position = spot
	Props.add(guard, StealthBehavior.new()).route = route
	control("Seconds").value = 60
	await _paint()
	check("1 guard could not patrol" in status(), status())
	# An L, so that the way leads round a corner and not along the diagonal.
	Props.region(scene, [Rect2(-0.5, -5.5, 1, 6), Rect2(-0.5, -6.5, 1, 1), Rect2(-6.5, -6.5, 6, 1)])
	var map: RID = scene.get_world_3d().navigation_map
	while not NavigationServer3D.map_get_iteration_id(map):
		await frames()
	while not NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid():
		await frames()
	await _paint()
	# It is sensed along about 3.5 m of a way that is 11 m long.
	check_near(await _watched(-0.2, -3.2), 30, 8, "on the way")
	check_near(await _watched(-3.2, -5.7), 30, 8, "round the corner")
	check_eq(await _watched(-3.7, -2.2), 0, "by the diagonal")
	check_eq(guard.global_position, Vector3(0, 1.6, 0))


func test_cover_hides_a_crouching_player() -> void:
	var cover: Area3D = Props.add(scene, ClassDB.instantiate("StealthCover"))
	cover.crouch_only = true
	cover.position = Vector3(0, 0.5, -5)
	Props.add(cover, CollisionShape3D.new()).shape = Props.box_shape(Vector3(2, 1, 2))
	await _paint()
	check_eq(await _watched(0.2, -5.2), 100)
	await _crouch()
	check_eq([await _watched(0.2, -5.2), await _watched(0.2, -7.2)], [0, 100])


func test_it_shows_progress_and_can_be_cancelled() -> void:
	control("Seconds").value = 3600
	await press("Run")
	check(control("Progress").visible and control("Progress").value > 0 and control("Progress").value < 1)
	await press("Run")
	check_eq([status(), control("Progress").visible, await _watched(0.2, -3.2)], ["Canceled.", false, -1])


func test_nodes_may_be_freed_while_it_runs() -> void:
	control("Seconds").value = 600
	await press("Run")
	scene.get_node("Mount").free()
	while control("Progress").visible:
		await frames(1)
	check_eq(await _watched(0.2, -3.2), 100)


func test_a_scene_without_floor_or_guard_gets_a_message() -> void:
	scene.get_node("Floor").free()
	await _paint()
	check("no floor" in status(), status())
	scene.get_node("Mount/Guard").enabled = false
	await _paint()
	check("no enabled guard" in status(), status())
