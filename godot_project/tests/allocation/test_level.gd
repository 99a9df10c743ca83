extends "res://tests/engine/level/house.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func _a_fifth_of_a_second() -> void:
	for _tick in 12:
		await get_tree().physics_frame


## Godot itself allocates in move_and_slide and in playing clips, so these guards have neither bodies nor clips.
func _allocations(count: int) -> int:
	var level: Node = place(make("Node"), Vector3.ZERO)
	var route := add_route([Vector2(14, -14), Vector2(-14, -14)])
	var alarm := StealthAlarm.new()
	level.add_child(alarm)
	var sentries := []
	for index in count:
		var x := index * 0.2 - 10
		var senses := {"touch_distance": 0.7 * metre, "accepted_disguises": ["cook"]}
		var guard: Node = add_guard(senses, EYE + Vector3(x, 0, 10), level)
		sentries.append(equip(guard, guard, {"route": route, "avoidance_layers": 0, "squad": &"a"}))
		sentries[-1].meter.per_target = true
		guard.add_child(StealthVoice.new())
		guard.add_child(make("StealthAnimator", {"head": place(make("Node"), Vector3.ZERO, guard)}))
		place(make("StealthDoor"), Vector3(x, 0, 14), level)
		place(make("StealthHidingSpot"), Vector3(x, 0, 13), level)
		add_wall(Vector3(x, 1, 13), Vector3.ONE, 0, "StealthRestrictedArea").reparent(level)
	add_intruder(0, 0, {"disguise": &"cook"}).reparent(level)
	await slowly_until(func(): return true, 0.0)
	alarm.phase = StealthAlarm.PHASE_CAUTION
	await seconds(1.0)
	var counted: int = await Counter.steady(_a_fifth_of_a_second)
	check(sentries.all(func(sentry: Sentry) -> bool: return sentry.behavior.get_desired_velocity().length() > metre))
	level.free()
	return counted


func test_allocations_do_not_grow_with_doors_spots_areas_voices_and_animators() -> void:
	StealthServer.max_threads = 1
	await lay_out()
	var few := await _allocations(10)
	var many := await _allocations(100)
	check(many <= few + 6, "%d allocations with 10 of each, %d with 100" % [few, many])
