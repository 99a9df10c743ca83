extends "res://tests/support/stage.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


## Allocations in 12 ticks of a steady scene, in which guards with bodies of their own see, hear and grow suspicious.
func _allocations(count: int) -> int:
	var level = place(make("Marker"), Vector3.ZERO)
	add_wall(Vector3(3, 2, -3)).reparent(level)
	var player = add_character(Vector3(0, 0, -6), 1, level)
	mark(player)
	var feet = place(make("NoiseEmitter", {"radius": 30 * metre}), EYE, player)
	var guards = []
	for i in count:
		var body = add_character(Vector3(i % 40 * 0.9 - 4, 0, floori(i / 40.0) * 0.9), 1, level)
		body.collision_mask = 0
		guards.append(add_guard({"detection_rate": 1, "noise_suspicion": 0.1}, EYE, body))
		add_meter(guards[-1])
	await settle()
	var walk = func():
		for tick in 12:
			feet.emit_noise()
			await get_tree().physics_frame
	var counted = await Counter.steady(walk)
	check(guards.any(func(guard): return guard.can_see(player) and guard.get_child(0).suspicion > 0))
	check(StealthServer.get_stats().rays >= count / 2)
	level.free()
	return counted


func test_allocations_do_not_grow_from_ten_guards_to_a_thousand():
	StealthServer.max_threads = 1
	var few = await _allocations(10)
	var many = await _allocations(1000)
	check(many <= few + 6, "%d allocations with 10 guards, %d with 1,000" % [few, many])


func test_a_noise_allocates_nothing():
	add_character(Vector3(0, 0, 45))
	add_guard()
	var emitter = place(make("NoiseEmitter", {"tag": "step"}), Vector3(3, 0, 0))
	await settle()
	var counted = 0
	for pass_number in 2:
		var before = Counter.allocations()
		for i in 100:
			emitter.emit_noise()
		counted = Counter.allocations() - before
		await ticks(1)
	check_eq(counted, 0)
