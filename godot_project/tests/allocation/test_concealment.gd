extends "res://tests/support/stage.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func variants() -> Array:
	return ["3d", "2d"]


func _half_a_second() -> void:
	for tick: int in 30:
		await get_tree().physics_frame


func test_many_covers_allocate_nothing() -> void:
	var guard: Node = add_guard()
	var bodies: Array[Node] = []
	for i: int in 50:
		bodies.append(add_character(Vector3(i % 10 * 3, 0, -5 - floori(i / 10.0) * 3)))
	await settle()
	var without: int = await Counter.steady(_half_a_second)
	for i: int in 50:
		add_wall(Vector3(i % 10 * 3, 1, -5 - floori(i / 10.0) * 3), Vector3(2, 3, 2), 0, "StealthCover")
	var counted: int = await Counter.steady(_half_a_second)
	check_eq(guard.explain(bodies[0]).reason, "concealed")
	check_eq(counted, without, "allocations")
