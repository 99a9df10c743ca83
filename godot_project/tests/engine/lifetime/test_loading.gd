extends "res://tests/support/stage.gd"
## Levels that are packed, loaded on threads and reloaded.


func variants():
	return ["3d", "2d"]


func _pack_level() -> PackedScene:
	var level = make("Marker")
	var guard = add_guard({"name": "Guard", "view_angle": 10}, EYE, level)
	guard.extra_zones = [make("StealthVisionZone", {"distance": 10 * metre})]
	guard.eye = place(make("Marker", {"name": "Head"}), EYE, level)
	add_meter(guard, {"name": "Meter", "suspicion_floor": 5})
	var player = add_character(Vector3(5, 0, -1), 2, level)
	mark(player)
	place(make("NoiseEmitter", {"step_distance": 1}), EYE, player)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene = PackedScene.new()
	scene.pack(level)
	level.free()
	return scene


func _load_in_background(path: String) -> PackedScene:
	ResourceLoader.load_threaded_request(path, "", false, ResourceLoader.CACHE_MODE_IGNORE)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_msec(5)
	# Godot leaks an object of its own if the result is taken before its loading task has wound down.
	OS.delay_msec(500)
	return ResourceLoader.load_threaded_get(path)


func test_a_level_loaded_and_built_on_threads_works_a_hundred_times():
	if not needs("threads"):
		return
	var path = "user://level_%d_%s.tscn" % [OS.get_process_id(), variant]
	check_eq(ResourceSaver.save(_pack_level(), path), OK)
	await ticks(2)
	var objects = 0
	var detections = 0
	for turn in 100:
		var scene = _load_in_background(path) if turn < 2 else null
		var builder = Thread.new()
		builder.start(func(): return (scene if scene else load(path)).instantiate())
		var level = builder.wait_to_finish()
		add_child(level)
		await ticks(3)
		detections += int(level.get_node("Guard/Meter").suspicion > 5 and level.get_node("Guard").eye.name == "Head")
		level.free()
		await ticks(2)
		if turn == 10:
			objects = Performance.get_monitor(Performance.OBJECT_COUNT)
	check_eq(detections, 100)
	check(Performance.get_monitor(Performance.OBJECT_COUNT) <= objects + 3, "no object leaks")
	DirAccess.remove_absolute(path)


func test_a_duplicate_is_a_guard_of_its_own():
	var guard = add_guard({"view_distance": 9 * metre})
	add_meter(guard)
	var player = add_character(Vector3(0, 0, -6))
	await settle()
	var twin = guard.duplicate()
	add_child(twin)
	guard.free()
	await ticks(2)
	check_eq([twin.view_distance, twin.can_see(player), twin.get_child_count(true)], [9 * metre, true, 1])


func test_can_see_point_works_while_the_first_scene_gets_ready():
	var viewport = make("SubViewport", {"own_world_3d": true})
	var level = place(make("Marker"), Vector3.ZERO, viewport)
	var guard = add_guard({}, EYE, level)
	place(add_wall(Vector3.ZERO).duplicate(), Vector3(3, 2, -3), level)
	var player = add_character(Vector3(-3, 0, -6), 2, level)
	var points = [Vector3(-3, 1, -6), Vector3(3, 1, -6)].map(at)
	var answers = []
	level.ready.connect(func(): answers.append_array(points.map(guard.can_see_point)))
	add_child(viewport)
	await ticks(3)
	check_eq([answers, guard.can_see(player), guard.get_child_count(true)], [[true, false], true, 0])
