extends "res://tests/engine/level/house.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func variants() -> Array:
	return ["3d navigation", "2d navigation"]


func _two_samples() -> void:
	for _tick in 24:
		await get_tree().physics_frame


func _allocations(count: int) -> int:
	var crowd: Node = place(make("Node"), Vector3.ZERO)
	var route := add_route([Vector2(14, -14), Vector2(-14, -14)])
	crowd.add_child(StealthTally.new())
	var guards := []
	for index in count:
		guards.append(add_guard({"accepted_disguises": ["cook"]}, EYE + Vector3(index * 0.2 - 10, 0, 10), crowd))
		equip(guards[-1], guards[-1], {"route": route, "avoidance_layers": 0})
	add_intruder(0, 0, {"disguise": &"cook"}).reparent(crowd)
	await seconds(1.5)
	var counted: int = await Counter.steady(_two_samples)
	check(guards.any(func(guard): return not guard.get_history().is_empty()), "something was recorded")
	crowd.free()
	return counted


func test_allocations_do_not_grow_with_the_guards_that_are_recorded() -> void:
	StealthServer.max_threads = 1
	StealthServer.recording = true
	await lay_out()
	var few := await _allocations(10)
	var many := await _allocations(100)
	check(many <= few + 6, "%d allocations with 10 guards, %d with 100" % [few, many])
