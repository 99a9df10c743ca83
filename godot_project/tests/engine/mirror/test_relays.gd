extends "mirror_case.gd"
## The internal nodes that report moves stay out of the game's way.

var wall: Node


func before_each() -> void:
	super()
	wall = add_wall(WALL)
	await settle()


func test_a_relay_is_internal_and_never_saved() -> void:
	check_eq(relays_of(wall).size(), 1)
	check_eq(wall.get_child_count(), 1)
	wall.get_child(0).owner = wall
	var scene := PackedScene.new()
	scene.pack(wall)
	check_eq(scene.get_state().get_node_count(), 2)


func test_a_duplicate_gets_a_relay_of_its_own() -> void:
	var copy: Node = wall.duplicate()
	wall.free()
	add_child(copy)
	await ticks(3)
	check_eq(relays_of(copy).size(), 1)
	check_eq(copy.get_child_count(), 1)
	check(not sees())
	copy.position = at(Vector3(20, 0, 0))
	await ticks(2)
	check(sees())


func test_a_freed_relay_is_replaced() -> void:
	relays_of(wall)[0].free()
	await ticks(3)
	wall.position = at(Vector3(20, 0, 0))
	await ticks(2)
	check(sees())


func test_relays_go_with_the_mirror() -> void:
	set_mirrored(0)
	check(not is_ready())
	await ticks(3)
	check_eq(relays_of(wall), [])


func test_handlers_may_do_anything_while_a_relay_enters() -> void:
	var first: Node = add_wall(Vector3(20, 0, 0))
	var second: Node = add_wall(Vector3(30, 0, 0))
	var answers := []
	first.child_entered_tree.connect(
		func(_relay: Node) -> void:
			second.free()
			wall.free()
			StealthServer.refresh_mirror()
			answers.append(guard.can_see_point(at(BEYOND)))
	)
	await ticks(4)
	check_eq(answers, [true])
	check(sees())
