@tool
extends "res://tests/editor/editor_case.gd"

var is_2d: bool:
	get:
		return variant == "2d"


func variants() -> Array:
	return ["3d", "2d"]


func add(parent: Node, kind: String, node_name: String, ahead := 0.0) -> Variant:
	var suffixed := kind + variant.to_upper()
	var node: Node = ClassDB.instantiate(suffixed if ClassDB.class_exists(suffixed) else kind)
	node.name = node_name
	node.position = forward(ahead)
	if parent:
		Props.add(parent, node)
	return node


func add_body(parent: Node, kind: String, node_name: String, ahead: float, side: float) -> Variant:
	var body: Node = add(parent, kind, node_name, ahead)
	var shape: Node = add(body, "CollisionShape", "Shape")
	shape.shape = RectangleShape2D.new() if is_2d else BoxShape3D.new()
	shape.shape.size = Vector2(32, side * 32) if is_2d else Vector3(side, 4, 1)
	return body


func forward(metres: float) -> Variant:
	return Vector2(metres * 32, 0) if is_2d else Vector3(0, 0, -metres)


## A guard in a body on the wall's layer, which faces a target and, behind that, a wide wall.
func open_level() -> Node:
	var root: Node = add(null, "Node", "Level")
	add_body(root, "StaticBody", "Wall", 6.5, 40)
	add_body(root, "CharacterBody", "Player", 3, 1).collision_layer = 3
	var guard: Node = add(add_body(root, "CharacterBody", "Enemy", 0, 1), "StealthGuard", "Guard")
	if not is_2d:
		guard.position.y = 1.6
	add(guard, "FovMesh", "Cone")
	await open(root)
	return scene.get_node("Enemy/Guard/Cone")


## Waits until the outline reaches this many metres ahead.
func reaches(cone: Node, metres: float) -> bool:
	var reach := func() -> float:
		return ([0.0] + Array(cone.get_outline()).map(func(p): return p.x / 32 if is_2d else -p.z)).max()
	return await until(func() -> bool: return absf(reach.call() - metres) < 0.05, 2.0)


func test_the_preview_follows_the_level_and_the_guard_and_simulates_nothing() -> void:
	var cone := await open_level()
	var entries := record(cone.target_entered)
	check(await reaches(cone, 6), "cut by the wall, and by neither body")
	check_eq(cone.mesh.get_surface_count(), 1)
	scene.get_node("Wall").position = forward(9.5)
	check(await reaches(cone, 9), "the wall has moved")
	scene.get_node("Wall/Shape").shape.size = Vector2(96, 1280) if is_2d else Vector3(40, 4, 3)
	check(await reaches(cone, 8), "the wall has grown")
	cone.get_parent().view_distance = 5 * (32 if is_2d else 1)
	check(await reaches(cone, 5), "the guard sees less far")
	check_eq([entries, StealthServer.get_stats().guards], [[], 0])


func test_saving_adds_nothing_to_the_scene() -> void:
	var cone := await open_level()
	check(await reaches(cone, 6))
	check((cone.material if is_2d else cone.material_override) is ShaderMaterial and cone.idle_material == null)
	var text := save().to_lower()
	check_eq(["arraymesh", "material", "shader", "connection"].filter(text.contains), [])
	cone.idle_material = CanvasItemMaterial.new() if is_2d else StandardMaterial3D.new()
	await ticks(2)
	await save_and_reload()
	check(scene.get_node("Enemy/Guard/Cone").idle_material != null, "a material of one's own is kept")


func test_warnings_say_what_to_do() -> void:
	var cone := await open_level()
	var warnings := func() -> String: return "\n".join(cone.get_setup_warnings())
	check_eq(warnings.call(), "")
	cone.obstacle_mask = 0
	check("obstacle_mask has no effect under a guard" in warnings.call())
	cone.reparent(scene)
	cone.target_mask = 0
	cone.view_angle = 0
	for text: String in ["obstacle_mask is empty", "target_mask is empty", "there is no cone"]:
		check(text in warnings.call(), text)
	if not is_2d:
		cone.position.y = 0
		cone.rotation_degrees.x = -40
		check("at floor height" in warnings.call() and "pitched 40 degrees down" in warnings.call())
		cone.shape = FovMesh3D.SHAPE_CONE
		check("pitched" not in warnings.call())
