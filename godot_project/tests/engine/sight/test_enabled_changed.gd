extends "res://tests/support/stage.gd"


func variants() -> Array:
	return ["3d", "2d"]


func before_each() -> void:
	add_character(Vector3(0, 0, 40))


func test_it_comes_once_for_a_frame_with_changes() -> void:
	var guard: Node = make("StealthGuard")
	var changes := record(guard.enabled_changed)
	guard.enabled = false
	place(guard, EYE)
	var counts := []
	for values: Array in [[], [false], [true], [false, true, false]]:
		for value: bool in values:
			guard.enabled = value
		await ticks(2)
		counts.append(changes.size())
	check_eq(counts, [0, 0, 1, 2])


func test_it_comes_while_the_game_is_paused() -> void:
	var guard: Node = add_guard()
	var changes := record(guard.enabled_changed)
	get_tree().paused = true
	guard.enabled = false
	await ticks(2)
	check_eq(changes.size(), 1)


func test_it_comes_after_a_saved_game_is_loaded() -> void:
	var guard: Node = add_guard({"enabled": false})
	var state := StealthServer.save_state(self)
	guard.enabled = true
	await ticks(2)
	var changes := record(guard.enabled_changed)
	StealthServer.load_state(self, state)
	check_eq(changes.size(), 0, "while loading")
	await ticks(2)
	check_eq([changes.size(), guard.enabled], [1, false])


func test_a_handler_that_keeps_switching_the_guard_does_not_hang_the_game() -> void:
	var guard: Node = add_guard()
	var changes := record(guard.enabled_changed)
	guard.enabled_changed.connect(func() -> void: guard.enabled = not guard.enabled)
	guard.enabled = false
	await ticks(10)
	check_near(changes.size(), 10, 2)


func test_a_guard_that_is_freed_meanwhile_emits_nothing() -> void:
	var guard: Node = add_guard()
	var changes := record(guard.enabled_changed)
	guard.enabled = false
	guard.free()
	await ticks(2)
	check_eq(changes, [])
