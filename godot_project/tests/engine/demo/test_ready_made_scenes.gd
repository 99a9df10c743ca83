extends "res://tests/support/stage.gd"

const FOLDER := "res://addons/stealth_kit/scenes/"


func variants() -> Array:
	return ["3d", "2d"]


func test_a_guard_finds_out_a_target_and_its_badge_follows() -> void:
	add_floor()
	var guard := _place("guard", Vector3.ZERO)
	var other := _place("guard", Vector3(30, 0, 0))
	for each in [guard, other]:
		each.find_child("StealthBehavior*").change_state(&"idle")
	var badge: StealthIndicator = guard.find_child("Indicator")
	var meter: SuspicionMeter = guard.find_child("SuspicionMeter")
	check(not badge.get("visible"), "hidden at no suspicion")
	add_character(Vector3(0, 0, -5))
	check(await until(func(): return meter.state == SuspicionMeter.ALERT, 2.0), "alert")
	check(badge.get("visible"), "shown")
	check_near(badge.badge.get_shader_parameter(&"fill"), 25.0 / 85.0, 0.03)
	check_eq(badge.badge.get_shader_parameter(&"exclaims"), false)
	check(await until(func(): return meter.state == SuspicionMeter.CHASE, 3.0), "found out")
	check_eq(badge.badge.get_shader_parameter(&"exclaims"), true)
	check_eq(other.find_child("Indicator").badge.get_shader_parameter(&"exclaims"), false, "the other guard's")
	check_eq(badge.get("material" if is_2d else "material_override"), badge.badge, "the material on show")
	allow_message("navigation")
	guard.find_child("StealthBehavior*").change_state(&"search")
	check_eq([meter.state, badge.badge.get_shader_parameter(&"exclaims")], [SuspicionMeter.CHASE, false], "searching")


func test_a_knocked_out_guard_shows_no_badge_until_it_wakes() -> void:
	add_character(Vector3(0, 0, 40))
	for scene: String in ["guard", "security_camera"]:
		var enemy := _place(scene, Vector3.ZERO)
		enemy.propagate_call(&"change_state", [&"idle"])
		var badge: StealthIndicator = enemy.find_child("Indicator")
		var guard := badge.get_parent()
		var shown: Array[bool] = []
		for change: Callable in [
			func() -> void: badge.meter.suspicion = 20.0,
			func() -> void: guard.set(&"enabled", false),
			func() -> void: badge.meter.suspicion = 22.0,
			func() -> void: guard.set(&"enabled", true),
		]:
			change.call()
			await ticks(3)
			shown.append(badge.get(&"visible"))
		check_eq(shown, [true, false, false, true] as Array[bool], scene)
		guard.set(&"enabled", false)
		enemy.process_mode = Node.PROCESS_MODE_DISABLED
		await ticks(2)
		check(not badge.get(&"visible"), scene + " that has also stopped processing")
		guard.set(&"enabled", true)
		badge.meter.free()
		await ticks(2)
		check(not badge.get(&"visible"), scene + " with its meter freed")
		enemy.free()


func test_a_duplicated_guard_has_a_badge_of_its_own() -> void:
	var original := _place("security_camera", Vector3(0, 3, 0))
	var badges := [original, place(original.duplicate(), Vector3(9, 3, 0))].map(
		func(camera: Node) -> Material: return camera.find_child("Indicator", true, false).badge
	)
	check(badges[0] != badges[1])


func test_a_camera_sweeps_until_it_finds_a_target() -> void:
	add_floor()
	var camera := _place("security_camera", Vector3(0, 3, 0))
	var sweep: StealthSweep = camera.find_child("Sweep")
	var meter: SuspicionMeter = camera.find_child("SuspicionMeter")
	var target: Node = add_character(Vector3(4, 0, -4))
	await seconds(0.2)
	check(not sweep.guard.can_see(target), "unseen at first")
	check(await until(func(): return meter.state == SuspicionMeter.CHASE, sweep.period), "found out within a sweep")
	var phase := sweep.phase
	await seconds(1.0)
	check_eq(sweep.phase, phase, "the phase while it stares")
	target.set("position", at(Vector3(0, 0, 30)))
	await seconds(1.0)
	check(sweep.phase != phase, "it sweeps on")


func test_the_light_gem_follows_its_target_and_outlives_it() -> void:
	var target: Node = mark(add_character(Vector3.ZERO), {"use_light": true, "light_override": 0.7})
	var gem: StealthLightGem = load(FOLDER + "light_gem.tscn").instantiate()
	gem.target = target
	add_child(gem)
	await seconds(0.5)
	check_near(gem.level, 0.7, 0.001)
	target.free()
	await ticks(2)


func test_an_indicator_with_no_meter_says_so() -> void:
	expect_message("there is no SuspicionMeter beside it")
	check(not _place("indicator", Vector3.ZERO).get("visible"))


func test_the_scenes_need_nothing_outside_the_addon() -> void:
	for file in ResourceLoader.list_directory(FOLDER):
		for dependency in ResourceLoader.get_dependencies(FOLDER + file):
			check(dependency.get_slice("::", dependency.count("::")).begins_with(FOLDER), file + " needs " + dependency)
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with("res://addons/"):
			check(entry["class"].begins_with("Stealth"), entry["class"] + " is a global name")


func _place(scene: String, point: Vector3) -> Node:
	return place(load(FOLDER + scene + ("_2d" if is_2d else "") + ".tscn").instantiate(), point)
