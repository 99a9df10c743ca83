extends "sample_case.gd"
## The first guard, with every setting and layer left at its default.


func variants() -> Array:
	return ["3d physics", "2d physics"]


func add_enemy() -> Node:
	var enemy: Node = add_character(Vector3.ZERO, 1)
	level.remove_child(enemy)
	var guard: Node = add_guard({}, EYE, enemy)
	guard.name = guard.get_class()
	add_meter(guard).name = "SuspicionMeter"
	guard.add_child(make("FovMesh"))
	if is_2d:
		enemy.set_script(sample("first-guard.md", "extends CharacterBody2D"))
	else:
		enemy.add_child(Label3D.new(), true)
		enemy.set_script(sample("first-guard.md", "extends CharacterBody3D"))
	enemy.request_ready()
	level.add_child(enemy)
	return enemy


func add_player(x: float, z: float) -> Node:
	var player: Node = add_character(Vector3(x, 0, z), 1)
	mark(player)
	return player


func shows_detection(enemy: Node) -> bool:
	return enemy.modulate == Color.RED if is_2d else enemy.label.text == "Intruder!"


func test_it_glimpses_at_once_and_detects_in_about_two_seconds() -> void:
	add_ground()
	var enemy := add_enemy()
	var player := add_player(0, 5)
	await seconds(3.0)
	check(not shows_detection(enemy) and (is_2d or enemy.label.text == ""), "nothing from behind")
	move(player, 0, -4)
	await ticks(3)
	check(is_2d or enemy.label.text == "Who's there?", "the glimpse")
	await seconds(1.5)
	check(not shows_detection(enemy), "not yet")
	check(await until(shows_detection.bind(enemy), 1.0), "detected")


func test_it_takes_much_longer_at_the_edge_of_the_cone() -> void:
	add_ground()
	var enemy := add_enemy()
	add_player(0, -14)
	await seconds(6.0)
	check(not shows_detection(enemy), "not yet")
	check(await until(shows_detection.bind(enemy), 30.0), "detected")


func test_with_a_behaviour_it_patrols_and_chases() -> void:
	await lay_out_hall()
	var enemy := add_enemy()
	var behavior: Node = make("StealthBehavior", {"route": add_route([Vector2(5, 0), Vector2(5, -5)])})
	var waypoints := record(behavior.waypoint_reached)
	enemy.meter.add_sibling(behavior)
	check(await until(func() -> bool: return waypoints.size() == 2, 20.0), "it patrols")
	check_near(on_plan(enemy.position), Vector2(5, -5), 0.7, "the second waypoint")
	var ahead := on_plan(enemy.position) + facing(behavior.get_parent()) * 5.0
	var player := add_player(ahead.x, ahead.y)
	var catches := record(enemy.meter.target_caught)
	await until(func() -> bool: return not catches.is_empty(), 10.0)
	check_eq(catches, [[player]], "catches")
