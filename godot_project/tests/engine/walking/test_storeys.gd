extends "course.gd"
## A guard looks for a noise on the storey where it was made, and keeps its feet on the real floor.


func variants() -> Array:
	return ["3d physics", "3d navigation"]


## An upper floor 3 m up, with a ramp on its east side.
func listen(guard_height: float, noise_heights: Array) -> void:
	add_ground()
	add_wall(Vector3(0, 2.9, 0), Vector3(12, 0.2, 12))
	add_wall(Vector3(9.95, 1.4, 0), Vector3(8.6, 0.2, 3)).rotation.z = -atan2(3, 8)
	await bake_level()
	for height: float in noise_heights:
		var sentry := add_walker(Vector2(-3, 0))
		sentry.body.position.y = guard_height
		var heard := record(sentry.guard.noise_heard)
		await ticks(10)
		NoiseEmitter.emit_at(level, Vector3(-3, height, 3), 20.0, 1.0)
		await ticks(2)
		check_eq(heard.size(), 1, "noises heard")
		var goal := Vector3(-3, 3.0 if height >= 3 else 0.0, 3)
		var has_come := await until(func() -> bool: return sentry.body.position.distance_to(goal) < 1.5, 30.0)
		check(has_come, "a noise at height %.1f left it at %s" % [height, sentry.body.position])
		sentry.body.free()


## Walks up to the goal and back, with the feet never further than the tolerance from what is under them.
func check_feet(goal: Vector3, tolerance: float) -> void:
	await bake_level()
	var sentry := add_walker(Vector2.ZERO)
	sentry.behavior.change_state(&"idle")
	for end: Vector3 in [goal, Vector3.ZERO]:
		sentry.arrivals.clear()
		sentry.behavior.set_destination(end)
		var worst := 0.0
		for _tick in _ticks_in(12.0):
			await ticks(1)
			var feet: Vector3 = sentry.body.position
			var ray := PhysicsRayQueryParameters3D.create(feet + Vector3.UP, feet + Vector3.DOWN * 3, 1)
			var hit: Dictionary = level.get_world_3d().direct_space_state.intersect_ray(ray)
			worst = maxf(worst, absf(feet.y - hit.position.y) if hit else INF)
			if have_arrived([sentry]):
				break
		check(have_arrived([sentry]), "to %s" % end)
		check_near(worst, 0.0, tolerance, "between feet and floor, on the way to %s" % end)
		await seconds(0.3)
		check_near(sentry.body.position.y, end.y, 0.03, "the height at the end")


func test_a_noise_in_its_own_room_at_any_height() -> void:
	await listen(0, [0.0, 1.6, 1.9, 2.1, 2.5])


func test_a_footstep_upstairs() -> void:
	await listen(0, [3.0])


func test_a_footstep_and_a_shout_downstairs() -> void:
	await listen(3, [0.0, 1.6])


func test_its_feet_are_on_a_ramp() -> void:
	add_ground()
	add_wall(Vector3(0, 1, -11), Vector3(6, 2, 6))
	add_wall(Vector3(0, 0.814, -5.574), Vector3(3, 0.4, 5.39)).rotation.x = atan2(2, 5)
	await check_feet(Vector3(0, 2, -11), 0.1)


## A round body rests on the edge of a step, so its feet may be one step from the tread under them. With
## move_and_slide, it also drops from each step on the way down.
func test_its_feet_are_on_stairs() -> void:
	add_ground()
	for step in 8:
		add_wall(Vector3(0, 0.1 + step * 0.2, -7 - step * 0.2), Vector3(3, 0.2, 8 - step * 0.4))
	await check_feet(Vector3(0, 1.6, -9), 0.25 if variant.ends_with("navigation") else 0.35)


func test_a_standing_guard_falls_when_its_floor_is_removed() -> void:
	add_ground()
	var trapdoor: Node = add_wall(Vector3(0, 2.9, 0), Vector3(6, 0.2, 6))
	await bake_level()
	var sentry := add_walker(Vector2.ZERO)
	sentry.body.position.y = 3.0
	await seconds(3.0)
	check_near(sentry.body.position.y, 3.0, 0.03, "before")
	trapdoor.free()
	await seconds(2.0)
	check_near(sentry.body.position.y, 0.0, 0.03, "after")
