extends "sample_case.gd"


func test_the_player_works_the_door_in_reach_and_needs_its_key() -> void:
	await lay_out_hall()
	var scene: PackedScene = load("res://addons/stealth_kit/scenes/door.tscn")
	var doors := [0, 5].map(func(x: int) -> Node: return place(scene.instantiate(), Vector3(x, 0, 0)))
	var door: StealthDoor = doors[0]
	var player := add_intruder(0, 1)
	player.set_script(sample("doors.md", "func use_doors"))
	var refusals := record(player.found_locked)
	await settle()
	for side: int in [1, -1]:
		move(player, 0, side)
		player.use_doors()
		await seconds(2.0)
		check_eq([door.is_open, doors[1].is_open], [true, false])
		check(door.leaf.get_node("Board").global_position.z * side < -0.3, "the leaf swings away")
		player.use_doors()
		await seconds(2.0)
		check_eq([door.is_open, refusals], [false, []])
	door.locked = true
	door.key = &"brass"
	player.use_doors()
	check_eq([door.is_open, refusals], [false, [[door]]])
	player.get_child(-1).keys = ["brass"]
	player.use_doors()
	check_eq([door.is_open, refusals.size()], [true, 1])
