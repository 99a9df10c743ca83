extends "course.gd"
## Places where a sweep and the physics move disagree, or where there is no room to spare.


func variants() -> Array:
	return ["3d physics", "3d navigation"]


func check_arrives(sentry: Sentry, goal: Vector3, duration: float) -> void:
	sentry.behavior.change_state(&"idle")
	sentry.behavior.set_destination(goal)
	check(await arrives(sentry, duration), "at %s" % sentry.body.position)


func test_a_wide_body_gets_onto_stairs_from_the_side() -> void:
	add_ground(Rect2(-10, -10, 20, 20))
	for step in 12:
		add_wall(Vector3(0, 0.125 * (step + 1), -0.3 * (step + 0.5)), Vector3(2, 0.25 * (step + 1), 0.3))
	add_wall(Vector3(0, 1.5, -5.6), Vector3(6, 3, 4))
	await bake_level()
	await check_arrives(add_walker(Vector2(4, 1), [], {}, 0.5), Vector3(2, 3, -5.6), 15.0)


func test_a_doorway_with_a_sill_and_a_centimetre_of_headroom() -> void:
	await lay_out_doorway()
	add_wall(Vector3(0, 0.02, 0), Vector3(1.2, 0.04, 0.4))
	add_wall(Vector3(0, 2.35, 0), Vector3(1.2, 1, 0.4))
	await check_arrives(add_walker(Vector2(0, 3)), Vector3(0, 0, -3), 8.0)


func test_with_one_link_jammed_it_takes_the_other() -> void:
	add_ground(Rect2(-10, -10, 20, 20))
	add_block(Rect2(-10, -0.2, 14, 0.4))
	add_block(Rect2(6, -0.2, 4, 0.4))
	var second_door: Node = add_block(Rect2(4, -0.2, 2, 0.4))
	await bake_level()
	second_door.free()
	for x: float in [0, 5]:
		level.add_child(make("NavigationLink", {"start_position": spot(x, 1.2), "end_position": spot(x, -1.2)}))
	await await_link(spot(0, 2), spot(0, -2))
	var sentry := add_walker(Vector2(-3, 5))
	await check_arrives(sentry, Vector3(-3, 0, -5), 25.0)
	check_eq(sentry.blocks.size(), 1)
