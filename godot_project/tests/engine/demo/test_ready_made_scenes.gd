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


func test_no_script_runs_while_nothing_changes() -> void:
	add_floor()
	var guard := _place("guard", Vector3(30, 0, 0))
	guard.propagate_call(&"change_state", [&"idle"])
	guard.find_child("SuspicionMeter").suspicion = 20.0
	var sweep := await _staring_sweep()
	for enemy: Node in [guard, sweep.owner]:
		check(enemy.find_child("Indicator").get(&"visible"), "the badge shows")
		check_eq(_running_scripts(enemy), [], "suspicious")
		enemy.find_child("StealthGuard*").enabled = false
		await ticks(3)
		check_eq(_running_scripts(enemy), [], "knocked out")
	sweep.guard.reset()
	sweep.guard.enabled = true
	await ticks(3)
	check_eq(_running_scripts(sweep.owner), [sweep], "swinging")


func test_a_resting_camera_follows_changes() -> void:
	var sweep := await _staring_sweep()
	sweep.guard.enabled = false
	var turn_path := ^"rotation" if is_2d else ^"rotation:y"
	for change: Array in [[&"phase", 0.25, 45.0], [&"angle", 40.0, 20.0]]:
		await ticks(3)
		sweep.set(change[0], change[1])
		await ticks(2)
		check_near(rad_to_deg(sweep.get_parent().get_indexed(turn_path)), change[2], 0.01, change[0])
	sweep.guard = null
	await ticks(3)
	check(sweep.phase > 0.25, "it swings with no guard")


func test_a_staring_camera_swings_on_once_its_meter_is_calm_or_gone() -> void:
	for release: Callable in [
		func(sweep: StealthSweep) -> void: sweep.meter.suspicion = 0.0,
		func(sweep: StealthSweep) -> void: sweep.meter.free(),
	]:
		var sweep := await _staring_sweep()
		var phase := sweep.phase
		release.call(sweep)
		await ticks(4)
		check(sweep.phase != phase)
		sweep.owner.free()


func test_a_sweep_that_the_game_stopped_stays_stopped() -> void:
	add_character(Vector3(0, 0, 40))
	var sweep: StealthSweep = _place("security_camera", Vector3(0, 3, 0)).find_child("Sweep")
	sweep.set_physics_process(false)
	sweep.phase = 0.5
	for is_enabled: bool in [false, true]:
		sweep.guard.enabled = is_enabled
		await ticks(3)
	check_eq(sweep.phase, 0.5)


func test_a_badge_follows_a_meter_that_is_set_later() -> void:
	add_character(Vector3(0, 0, 40))
	var badge: StealthIndicator = _place("security_camera", Vector3(0, 3, 0)).find_child("Indicator")
	var other := add_meter(add_guard())
	badge.meter.suspicion = 20.0
	await ticks(2)
	badge.meter = other
	check(not badge.get(&"visible"), "the other meter is calm")
	other.suspicion = 20.0
	await ticks(2)
	check(badge.get(&"visible"), "it has risen")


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


func _staring_sweep() -> StealthSweep:
	var sweep: StealthSweep = _place("security_camera", Vector3(0, 3, 0)).find_child("Sweep")
	add_character(Vector3(0, 0, -4))
	check(await until(func(): return sweep.meter.suspicion == 100.0, sweep.period), "the meter fills")
	await ticks(2)
	return sweep


func _running_scripts(scene: Node) -> Array:
	var is_running := func(node: Node) -> bool: return node.is_processing() or node.is_physics_processing()
	return (scene.find_children("*", "", true, false) + [scene]).filter(is_running)


func _place(scene: String, point: Vector3) -> Node:
	return place(load(FOLDER + scene + ("_2d" if is_2d else "") + ".tscn").instantiate(), point)
