extends "res://tests/engine/behavior/yard.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func variants() -> Array:
	return ["3d navigation", "2d navigation"]


## Rows of guards that walk against each other on long, straight ways, and so need no new path.
func _allocations(count: int) -> int:
	var level: Node = place(make("Node"), Vector3.ZERO)
	var sentries := []
	for index in count:
		var start := Vector2(index % 40 * 2.0 - 40, floorf(index / 40.0) * 3.0 - 40)
		sentries.append(add_sentry(start.x, start.y, {}, level))
		# Godot Physics allocates for each pair of bodies that come near and could collide.
		sentries[-1].body.collision_mask = 1
		send(sentries[-1], start.x, 95.0 if (index + index / 40) % 2 else -95.0)
	await seconds(3.0)
	var walk := func() -> void:
		for _tick in 12:
			await get_tree().physics_frame
	var counted: int = await Counter.steady(walk)
	var walking := sentries.filter(func(sentry: Sentry) -> bool: return sentry.body.velocity.length() > metre)
	check(walking.size() > 0.9 * count, "%d of %d walk" % [walking.size(), count])
	level.free()
	return counted


func test_allocations_do_not_grow_from_ten_carried_guards_to_a_thousand() -> void:
	time_limit = 240.0
	StealthServer.max_threads = 1
	add_floor(200)
	await bake(Rect2(-100, -100, 200, 200))
	var few := await _allocations(10)
	var many := await _allocations(1000)
	check(many <= few + 6, "%d allocations with 10 guards, %d with 1,000" % [few, many])
