@tool
extends "res://tests/editor/editor_case.gd"
## Drags handles with the mouse, in both views. Positions are given in metres ahead of the node and to its right.

var _unit := 1.0


func variants() -> Array:
	return ["3d", "2d"]


func before_each() -> void:
	_unit = 32.0 if variant == "2d" else 1.0
	var level: Node = Node2D.new() if variant == "2d" else Node3D.new()
	var suffix := "2D" if variant == "2d" else ""
	var guard: Node = Props.add(level, ClassDB.instantiate("StealthGuard" + suffix), "Guard")
	guard.scale *= 2.0  # Distances ignore it.
	guard.view_distance = 1.0 * _unit
	guard.close_distance = 0.5 * _unit
	guard.hearing_distance = 1.5 * _unit
	var zone := StealthVisionZone.new()
	zone.distance = 1.6 * _unit
	guard.extra_zones = [zone] as Array[StealthVisionZone]
	Props.add(level, ClassDB.instantiate("NoiseEmitter" + suffix), "Noise").radius = 1.0 * _unit
	await open(level)


func _at(distance: float, degrees := 0.0) -> Variant:
	var flat := Vector2.from_angle(deg_to_rad(degrees)) * distance * _unit
	return flat if variant == "2d" else Vector3(flat.y, 0, -flat.x)


func _drag(from: Variant, to: Variant, cancel := false) -> void:
	await mouse_move(from)
	await mouse_button(from, true)
	await mouse_move(from.lerp(to, 0.5), true)
	await mouse_move(to, true)
	if cancel:
		await mouse_button(to, true, MOUSE_BUTTON_RIGHT)
	await mouse_button(to, false)


func test_each_handle_sets_its_property_in_one_step_that_undoes() -> void:
	var guard := scene.get_node("Guard")
	for drag: Array in [
		["Guard", guard, "view_distance", _at(1), _at(2.25), 2.25 * _unit],
		["Guard", guard, "view_angle", _at(1, 45), _at(1, 110), 220.0],
		["Guard", guard, "close_distance", _at(0.5, -135), _at(1, -135), 1.0 * _unit],
		["Guard", guard, "hearing_distance", _at(1.5, 135), _at(1, 135), 1.0 * _unit],
		["Guard", guard.extra_zones[0], "distance", _at(1.6), _at(2), 2.0 * _unit],
		["Guard", guard.extra_zones[0], "angle", _at(1.6, 90), _at(1.6, 70), 140.0],
		["Noise", scene.get_node("Noise"), "radius", _at(1, 135), _at(1.5, 135), 1.5 * _unit],
	]:
		await select([drag[0]])
		var before: float = drag[1].get(drag[2])
		await _drag(drag[3], drag[4])
		check_near(drag[1].get(drag[2]), drag[5], 0.01, drag[2])
		check_eq(steps(), 1, drag[2])
		await undo()
		check_eq(drag[1].get(drag[2]), before, drag[2] + " undone")


func test_a_cancelled_drag_leaves_no_step_and_a_finished_one_is_saved() -> void:
	await select(["Guard"])
	await _drag(_at(1), _at(2), true)
	check_eq(scene.get_node("Guard").view_distance, _unit)
	check_eq(steps(), 0)
	await _drag(_at(1), _at(2))
	await save_and_reload()
	check_near(scene.get_node("Guard").view_distance, 2.0 * _unit, 0.01)


func test_handles_follow_an_eye_that_is_turned() -> void:
	var guard := scene.get_node("Guard")
	guard.eye = Props.add(scene, Marker2D.new() if variant == "2d" else Marker3D.new(), "Head")
	await select(["Guard"])
	guard.eye.rotation = PI if variant == "2d" else Vector3(0, PI, 0)
	await frames()
	await _drag(_at(1, 180), _at(2, 180))
	check_near(guard.view_distance, 2.0 * _unit, 0.01)
