extends "res://tests/engine/mirror/mirror_case.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func test_the_audit_of_bodies_and_a_moving_door_allocate_nothing() -> void:
	# Out of reach of everything, since a live 2D ray allocates when it hits after missing.
	guard.position = at(Vector3(0, 0, -100))
	for i in 40:
		var wall: Node = add_wall(Vector3(i * 7, 0, 20))
		wall.add_child(make("CollisionPolygon", {"polygon": [Vector2.ZERO, Vector2(2, 0), Vector2(0, 2)]}))
	var door: Node = add_wall(WALL)
	var counts := []
	for layers in [0, 1]:
		set_mirrored(layers)
		counts.append(await Counter.steady(_slide.bind(door)))
	check(is_ready())
	check(counts[1] <= counts[0], "mirrored %d, live %d" % [counts[1], counts[0]])


func test_an_endless_map_takes_no_more_memory_as_it_goes() -> void:
	# A TileMapLayer grows by itself, with no mirror. A GridMap does not.
	var own := (await _growth_of_endless_map(0)) if is_2d else 0
	var growth := await _growth_of_endless_map(1)
	check(growth - own < 200_000, "%d bytes more after 1,280 m, and %d with no mirror" % [growth, own])


func _growth_of_endless_map(mirrored_layers: int) -> int:
	set_mirrored(mirrored_layers)
	var map: Node = place(make_map(), Vector3.ZERO)
	var heaps := []
	for stretch in 120:
		map.clear()
		for i in 512:
			set_cell(map, Vector3(i % 32 * 4, 0, -16 * stretch - i / 32))
		StealthServer.refresh_mirror()
		await ticks(2)
		heaps.append(Counter.heap())
	check((mirrored_layers == 0 or is_ready()) and heaps[0] > 0)
	map.free()
	return heaps[-1] - heaps[39]


func _slide(door: Node) -> void:
	for tick in 60:
		door.position = at(WALL + Vector3.RIGHT * (tick % 30) * 0.1)
		await ticks(1)
