extends "res://tests/support/stage.gd"
## `use_occluders`. tests/rendered compares its rules with pixels.

var _target: Node


func variants() -> Array:
	return ["2d"]


func before_each() -> void:
	add_child(make("CanvasModulate", {"color": Color.BLACK}))
	var image := Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	var lamp := {"texture": ImageTexture.create_from_image(image), "texture_scale": 100, "shadow_enabled": true}
	place(make("PointLight", lamp), Vector3(0, 0, -8))
	_target = mark(add_character(Vector3.ZERO), {"use_light": true})


func _add_occluder(point: Vector3, parent: Node = self) -> Node:
	var outline := {"polygon": [Vector2(-20, -20), Vector2(20, -20), Vector2(20, 20), Vector2(-20, 20)]}
	return place(make("LightOccluder", {"occluder": make("OccluderPolygon", outline)}), point, parent)


func _levels(wait := 0.05) -> Array:
	await seconds(wait)
	return [_target.get_light_level(), StealthServer.get_light_at(_target, Vector2.ZERO)].map(roundi)


func test_shadows_come_from_occluders_and_not_from_colliders() -> void:
	var occluder := _add_occluder(Vector3(0, 0, -4))
	check_eq(await _levels(), [1, 1], "as released")
	_target.use_occluders = true
	check_eq(await _levels(), [0, 0])
	occluder.position.y = 200
	add_wall(Vector3(0, 0, -4))
	check_eq(await _levels(), [1, 1], "a wall that casts no shadow")
	await seconds(0.4)
	occluder.position.y = 0
	check_eq(await _levels(), [0, 0], "an occluder that has moved before counts at once")
	occluder.free()
	check_eq(await _levels(), [1, 1])


func test_a_target_is_not_in_its_own_shadow() -> void:
	_target.use_occluders = true
	_add_occluder(Vector3.ZERO, _target.get_parent())
	check_eq((await _levels())[0], 1)


func test_evidence_goes_by_the_shadows_of_the_targets() -> void:
	_add_occluder(Vector3(0, 0, -4))
	_target.use_occluders = true
	_target.invisible = true
	var found := record(add_guard({"close_distance": 0.0}, Vector3(0, 0, 6)).evidence_found)
	var evidence: Node = place(make("StealthEvidence"), Vector3(0, 0, -2))
	await seconds(0.2)
	check(found.is_empty())
	evidence.position = at(Vector3(3, 0, -2))
	check(await until(func(): return not found.is_empty(), 0.5))


func test_a_target_that_would_ignore_occluders_warns() -> void:
	check(_target.get_setup_warnings().is_empty())
	_add_occluder(Vector3(0, 0, -4)).name = "Curtain"
	check('such as "Curtain"' in "".join(_target.get_setup_warnings()))
	_target.use_occluders = true
	check(_target.get_setup_warnings().is_empty())
