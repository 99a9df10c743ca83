extends "platform_case.gd"
## `pixels_per_meter`: the same level gives the same events at every scale.

const SCENES := "res://addons/stealth_kit/scenes/%s_2d.tscn"
const SCALES := [32.0, 8.0, 16.0, 128.0]

var _events := []
var _tick := 0


func variants() -> Array:
	return ["2d"]


func after_each() -> void:
	_set_gravity(ProjectSettings.get_setting("physics/2d/default_gravity"))
	super()


func _physics_process(_delta: float) -> void:
	_tick += 1


func _set_gravity(gravity: float) -> void:
	PhysicsServer2D.area_set_param(get_viewport().find_world_2d().space, PhysicsServer2D.AREA_PARAM_GRAVITY, gravity)


func _add(title: String, x: float, z: float) -> Node:
	return place(load(SCENES % title).instantiate(), Vector3(x, 0, z))


func _note(node: Node, signals: Array) -> void:
	for title: String in signals:
		node.connect(title, func(a = "", b = "", _c = "", _d = ""): _events.append([title, _word(a), _word(b), _tick]))


func _word(value: Variant) -> String:
	return str(value) if value is StringName or value is int else ""


## Plays a scenario at each scale, and compares the events and their times with those at 32 pixels.
func _check_same(scenario: Callable, wanted: Array) -> void:
	var first := []
	for pixels: float in SCALES:
		StealthServer.pixels_per_meter = pixels
		var kept := get_children()
		_events = []
		await scenario.call()
		var events := _events.duplicate()
		for node in get_children().filter(func(child): return child not in kept):
			node.free()
		await _await_region(spot(0, 0), RID())
		first = first if first else events
		var names := func(list: Array): return list.map(func(event): return " ".join(event.slice(0, 3)).strip_edges())
		for title: String in wanted:
			check(title in names.call(events), "%s at %d px" % [title, pixels])
		if check_eq(names.call(events), names.call(first), "at %d px" % pixels):
			for index in events.size():
				check_near(events[index][3], first[index][3], 12, "the tick of %s at %d px" % [events[index], pixels])


func _top_down() -> void:
	walls = [Rect2(-8, -4.2, 7.4, 0.4), Rect2(0.6, -4.2, 7.4, 0.4), Rect2(2, -9, 0.5, 3)]
	await lay_out(Rect2(-8, -12, 16, 18))
	await ticks(2)
	var door := _add("door", 0, -4)
	var body := _add("guard", -5, 3)
	var camera := _add("security_camera", 6, 5)
	var guard := body.get_node("StealthGuard2D")
	var behavior := guard.get_node("StealthBehavior2D")
	behavior.route = add_route([Vector2(-5, 0), Vector2(0, -1)])
	behavior.random_seed = 1
	var player: Node = add_character(Vector3(5, 0, -8))
	_tick = 0
	_note(guard, ["target_spotted", "target_lost", "noise_heard"])
	_note(behavior, ["state_changed", "waypoint_reached"])
	_note(guard.get_node("SuspicionMeter"), ["target_caught"])
	_note(camera.get_node("StealthGuard2D"), ["target_spotted"])
	_note(door, ["opened"])
	await seconds(5.0)
	make_noise(-3, -2, 0.6)
	await seconds(2.0)
	guard.report(spot(4, -5), 70.0)
	await until(func(): return _events[-1][0] == "target_caught", 20.0)
	player.position = spot(6, -1)
	guard.enabled = false
	await seconds(6.0)


func _side_on() -> void:
	_set_gravity(30.0 * metre)
	var rows := ["", "", "", "", "              b ", "        ----####", "", "    _#  ", "   _####", "########   #####"]
	await build(rows)
	var sentry := add_platformer(feet(1, 8), {"jump_height": 1.6 * metre, "max_drop": 3.0 * metre})
	_tick = 0
	_note(sentry.behavior, ["link_reached", "destination_reached", "path_blocked"])
	check(await goes_to(sentry, find(rows, "b")) and await goes_to(sentry, feet(13, 8)), "at %d px" % metre)


func test_a_level_seen_from_above_gives_the_same_events_at_every_scale() -> void:
	var wanted := ["waypoint_reached 0", "opened", "state_changed patrol alert", "target_spotted", "target_caught"]
	await _check_same(_top_down, wanted)


func test_a_side_on_level_gives_the_same_events_at_every_scale() -> void:
	await _check_same(_side_on, ["link_reached", "destination_reached"])


func test_every_default_in_pixels_follows_the_setting() -> void:
	var count := 0
	for type: String in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) != ClassDB.API_EXTENSION or not type.ends_with("2D") or "Relay" in type:
			continue
		var nodes := [32.0, 8.0].map(
			func(pixels):
				StealthServer.pixels_per_meter = pixels
				return ClassDB.instantiate(type)
		)
		for info in ClassDB.class_get_property_list(type, true).filter(func(it): return "suffix:px" in it.hint_string):
			check_near(nodes[1].get(info.name) * 4.0, nodes[0].get(info.name), 1e-3, type + "." + info.name)
			count += 1
		nodes.map(func(node): node.free())
	check(count >= 20, "%d properties" % count)


func test_ready_made_scenes_are_scaled_once_and_values_that_were_set_stay() -> void:
	StealthServer.pixels_per_meter = 16.0
	var camera := _add("security_camera", 0, 0)
	var guard := _add("guard", 5, 0)
	check_eq(camera.get_node("StealthGuard2D").view_distance, 160.0)
	for node: Node in [guard, guard.duplicate(), load(SCENES % "guard").instantiate()]:
		check_eq(node.get_node("CollisionShape2D").shape.radius, 5.5)
		check_eq(node.get_node("StealthGuard2D/Indicator").mesh.size, Vector2(13, 13))
		check_eq(node.get_node("StealthGuard2D/Indicator").badge.get_shader_parameter("lift"), 14.0)
		node.free()
	camera.get_node("StealthGuard2D").view_distance = 300.0
	var scene := PackedScene.new()
	scene.pack(camera)
	var loaded := scene.instantiate()
	check_eq(loaded.get_node("StealthGuard2D").view_distance, 300.0)
	loaded.free()
	StealthServer.pixels_per_meter = 32.0
	check_eq(_add("guard", 5, 0).get_node("CollisionShape2D").shape.radius, 11.0)


func test_each_scaled_length_is_the_one_that_its_scene_has() -> void:
	for title: String in ["guard", "door", "lamp", "locker", "security_camera", "indicator", "player_view"]:
		var scene: Node = load(SCENES % title).instantiate()
		var scaler := scene.get_node("Scale")
		for path: NodePath in scaler.lengths:
			var node := scaler.get_node(NodePath(path.get_concatenated_names()))
			var value = node.get_indexed(NodePath(path.get_concatenated_subnames()))
			check(is_same(value, scaler.lengths[path]), "%s: %s is %s" % [title, path, value])
		scene.free()


func test_a_wrong_scale_is_not_used() -> void:
	allow_message("pixels_per_meter is 0, but must be from 1 to 4096")
	allow_message("ground_scale_2d is (1, 0), but must be")
	StealthServer.pixels_per_meter = 0.0
	StealthServer.ground_scale_2d = Vector2(1, 0)
	check_eq([StealthServer.pixels_per_meter, StealthServer.ground_scale_2d], [1.0, Vector2.ONE])
