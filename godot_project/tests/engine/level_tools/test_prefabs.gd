extends "res://tests/engine/level_tools/level_case.gd"

const AREA := AABB(Vector3(-8, 0, -8), Vector3(16, 3, 16))


func test_a_prefab_stands_on_the_floor_or_against_a_wall() -> void:
	Props.ground(level)
	Props.box(level, "Wall", Vector3(5, 2, 0), Vector3(1, 4, 4))
	var crate: Node3D = StealthLevelTools.place(Props.crate_scene(), level, Vector3(1, 9, 2), Vector3.DOWN)
	check_near(crate.position, Vector3(1, 0.5, 2), 0.001)
	check_eq(crate.owner, level)
	var lamp: Node3D = StealthLevelTools.place(Props.crate_scene(), level, Vector3(0, 2, 0), Vector3.RIGHT, true)
	check_near(lamp.position, Vector3(4, 2, 0), 0.001)
	check_near(lamp.basis.y, Vector3.LEFT, 0.001)


func test_scatter_repeats_with_its_seed_and_overlaps_nothing() -> void:
	Props.ground(level)
	Props.box(level, "Pillar", Vector3(0, 5, 0), Vector3(6, 10, 6))
	var runs := []
	for random_seed in [7, 7, 8]:
		var options := {"count": 15, "spacing": 2, "seed": random_seed, "min_scale": 0.5, "max_scale": 1.5}
		var crates := StealthLevelTools.scatter([Props.crate_scene()], level, AREA, options)
		check_eq(crates.size(), 15)
		check_eq(StealthLevelTools.find_overlaps(level).size(), 0)
		runs.append(crates.map(func(crate: Node3D) -> Transform3D: return crate.transform))
		for crate: Node3D in crates:
			check_near(crate.position.y, crate.scale.y / 2, 0.001)
			crate.free()
	check(runs[0] == runs[1] and runs[0] != runs[2])


func test_what_cannot_be_placed_gets_one_message() -> void:
	var crates := [Props.crate_scene()]
	for text in ["meets no collider", "scene is null", "needs a 3D node", "empty or broken", "at least 1 scene"]:
		expect_message(text)
	for text in ["Only 0 of 20", 'no option "cuont"', "spacing is -1"]:
		expect_message(text)
	for scene in [crates[0], null, Props.packed(Node2D.new()), PackedScene.new()]:
		check_eq(StealthLevelTools.place(scene, level, Vector3.UP, Vector3.DOWN), null)
	StealthLevelTools.scatter([], level, AREA, {})
	for options in [{}, {"cuont": 3}, {"spacing": -1}]:
		StealthLevelTools.scatter(crates, level, AREA, options)
	check_eq(level.get_child_count(), 0)
