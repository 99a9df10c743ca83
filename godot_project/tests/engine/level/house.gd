extends "../walking/course.gd"
## A course with doors, lockers and intruders. Doorways lie in walls along X.


## A door with a solid leaf, hinged at the doorway's lesser X.
func add_door(x := 0.0, z := 0.0, properties := {}, width := 1.2) -> Node:
	var leaf: Node = make("StaticBody", {"position": at(Vector3(-width / 2, 0, 0))})
	place(box_shape(Vector3(width, 2.4, 0.08)), Vector3(width / 2, 1.2, 0), leaf)
	var door: Node = make("StealthDoor", properties.merged({"leaf": leaf, "width": width * metre}))
	door.add_child(leaf)
	return place(door, Vector3(x, 0, z))


## Two rooms, 20 m by 10 m each, with doorways 1.2 m wide at these places in the wall between them.
func lay_out_rooms(doorways := [0.0], is_sealed := false, properties := {}) -> Array:
	add_ground(Rect2(-10, -10, 20, 20))
	var from := -10.0
	for x: float in doorways + [10.6]:
		add_block(Rect2(from, -0.1, x - 0.6 - from, 0.2))
		from = x + 0.6
	if not is_sealed:
		await bake_level(0.4, FINE_CELL)
	var doors := doorways.map(func(x: float) -> Node: return add_door(x, 0, properties))
	if is_sealed:
		await bake_level(0.4, FINE_CELL)
	return doors


func lay_out_hall(side := 40.0) -> void:
	add_ground(Rect2(-side / 2, -side / 2, side, side))
	await bake_level()


## As [method until], with time for the navigation thread to take in the doors' links.
func slowly_until(condition: Callable, duration: float) -> bool:
	for tick in 30:
		await slow_tick()
	return await until(condition, duration)


## A character with a StealthTarget, which is its last child.
func add_intruder(x: float, z: float, properties := {}) -> Node:
	var body: Node = add_character(Vector3(x, 0, z))
	mark(body, properties)
	return body


func move(node: Node, x: float, z: float) -> void:
	node.position = spot(x, z)


func add_evidence(x: float, z: float, properties := {}) -> Node:
	return place(make("StealthEvidence", properties), Vector3(x, 0.3, z))


func leaf_degrees(door: Node) -> float:
	return absf(door.leaf.rotation_degrees if is_2d else door.leaf.rotation_degrees.y)
