extends "house.gd"

const SCENES := "res://addons/stealth_kit/scenes/"


func variants() -> Array:
	return ["3d physics", "2d physics"]


func add_hud(scene: String, target: Node) -> Control:
	var hud: Control = load(SCENES + scene + ".tscn").instantiate()
	hud.target = target
	level.add_child(hud)
	return hud


func test_an_arc_points_at_each_suspicious_guard() -> void:
	var intruder := add_intruder(0, 0)
	var arcs := add_hud("suspicion_arcs", intruder.get_child(-1))
	var guards := [Vector3(30, 1.6, 0), Vector3(0, 1.6, -30)].map(func(point): return add_guard({}, point, level))
	var meters := guards.map(func(guard): return add_meter(guard, {"decay_delay": 60.0}))
	await seconds(0.3)
	check_eq(arcs.get_arcs(), [] as Array[Dictionary])
	meters[0].suspicion = 34.0
	await seconds(0.3)
	var angle := PI / 2 if is_2d else 0.0
	check_eq(arcs.get_arcs().map(func(arc): return [arc.guard, arc.state]), [[guards[0], SuspicionMeter.ALERT]])
	check_near(Vector2(arcs.get_arcs()[0].angle, arcs.get_arcs()[0].fill), Vector2(angle, 0.4), 0.001)
	var camera: Node = place(make("Camera"), Vector3.ZERO)
	face(camera, -90)
	if is_2d:
		camera.ignore_rotation = false
	await ticks(3)
	check_near(arcs.get_arcs()[0].angle, angle - PI / 2, 0.001, "as the camera has turned to it")
	guards[1].report(spot(0, 0), 100.0, add_intruder(50, 0))
	await seconds(0.3)
	check_eq(arcs.get_arcs().size(), 1, "none for a guard who is after somebody else")
	guards[0].enabled = false
	check_eq(arcs.get_arcs().size(), 0, "nor for one who is down")
	guards[1].free()
	intruder.free()
	await seconds(0.3)


func test_the_minimap_shows_the_guards_of_the_storey() -> void:
	await lay_out_hall()
	var intruder := add_intruder(2, 3)
	var map := add_hud("minimap", intruder)
	var places := [Vector3(8, 1.6, 3), Vector3(8, 4.6, 3), Vector3(90, 1.6, 3)]
	var guards := places.map(func(point): return add_guard({}, point, level))
	guards[0].add_child(make("FovMesh", {"visible": false}))
	await ticks(5)
	check_eq(Array(map.get_shown_guards()), guards.slice(0, 2 if is_2d else 1))
	check_near(map.to_map_position(spot(8, 3)), Vector2(90, 135) if is_2d else Vector2(135, 90), 0.01)
	if not is_2d:
		face(place(make("Camera"), Vector3.ZERO), -90)
		check_near(map.to_map_position(spot(8, 3)), Vector2(90, 45), 0.01, "up is ahead")
	intruder.free()
	await ticks(2)
	check_eq(map.get_shown_guards().size(), 0)
