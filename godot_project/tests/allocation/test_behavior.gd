extends "res://tests/engine/behavior/yard.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


## Godot itself allocates in move_and_slide, so these guards have no bodies.
func _allocations(count: int) -> int:
	var level: Node = place(make("Node"), Vector3.ZERO)
	var route := add_route([Vector2(14, -14), Vector2(-14, -14)])
	var sentries := []
	for index in count:
		var guard: Node = add_guard({}, EYE + Vector3(index * 0.2 - 10, 0, 10), level)
		sentries.append(equip(guard, guard, {"route": route, "avoidance_layers": 0, "squad": &"a"}))
	await ticks(3)
	for index in range(0, count, 2):
		sentries[index].guard.report(spot(-14, -14), 70.0)
	await seconds(1.0)
	var walk := func() -> void:
		for _tick in 12:
			await get_tree().physics_frame
	var counted: int = await Counter.steady(walk)
	check(sentries.all(func(sentry: Sentry) -> bool: return sentry.behavior.get_desired_velocity().length() > metre))
	check(sentries[0].behavior.state == &"search" and sentries[1].behavior.state == &"patrol")
	level.free()
	return counted


func test_allocations_do_not_grow_from_ten_walking_guards_to_a_hundred() -> void:
	StealthServer.max_threads = 1
	await lay_out()
	var few := await _allocations(10)
	var many := await _allocations(100)
	check(many <= few + 6, "%d allocations with 10 guards, %d with 100" % [few, many])
