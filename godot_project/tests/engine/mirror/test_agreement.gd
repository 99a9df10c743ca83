extends "comparison_case.gd"

const SOLIDS := ["box", "sphere", "capsule", "convex", "polygon", "separation"]
const ONLY_3D := ["cylinder", "mesh", "two_sided_mesh", "heightmap"]
const ONLY_2D := ["segment", "segments", "outline"]


func test_each_kind_of_shape() -> void:
	for kind: String in SOLIDS + (ONLY_2D if is_2d else ONLY_3D):
		for _body in 6:
			_add_body([kind])
		await compare(kind, 0 if kind == "separation" else 40)


func test_world_boundaries() -> void:
	for distance: float in [-2.0, 0.0, 1.0]:
		var shape: Resource = make("WorldBoundaryShape")
		if is_2d:
			shape.normal = random_vector(-1, 1).normalized()
			shape.distance = distance * metre
		else:
			shape.plane = Plane(random_vector(-1, 1).normalized(), distance)
		var body := scatter(make("StaticBody"), 1.0, false)
		body.add_child(make("CollisionShape", {"shape": shape}))
		level.add_child(body)
		await compare("boundary", 40, is_2d or not is_jolt or distance == 0.0)


func test_mixed_levels_with_every_kind_of_body() -> void:
	for _round in 3:
		for body: String in ["StaticBody", "AnimatableBody", "CharacterBody", "RigidBody", "Area"]:
			_add_body(["box", "capsule", "convex"], body)
		for kind: String in ONLY_2D if is_2d else ONLY_3D:
			_add_body([kind, "sphere"])
		await compare("mixed")


func test_maps_of_cells() -> void:
	if not is_2d and not needs("GridMap"):
		return
	for turned: bool in [false, true]:
		var map := make_map()
		for _cell in 60 if is_2d else 500:
			set_cell(map, random_point(-5, 5), random.randi() % 3, random.randi())
		for step in 40:
			set_cell(map, Vector3(step % 10 - 5, step / 20, step / 10 % 2))
		if turned:
			scatter(map, 1.0, false)
			map.set("cell_scale", 0.8)
			map.set("cell_center_y", false)
		level.add_child(map)
		await compare("cells")


func test_what_cannot_be_copied_is_asked_live() -> void:
	allow_message("Failed to correctly scale")
	allow_message("Concave polygon is assigned")
	for kind: String in ["sphere", "capsule", "box", "convex"]:
		for _body in 2:
			_add_body([kind, "box"]).scale = random_vector(0.6, 1.8)
	var dart := [Vector2(-40, -40), Vector2(40, 0), Vector2(-40, 40), Vector2(-20, 0)]
	var sheet := [Vector3(-2, -2, 0), Vector3(2, -2, 0), Vector3(2, 2, 0), Vector3(-2, 2, 0)]
	var odd: Node = place(make("StaticBody"), Vector3.ZERO, level)
	odd.add_child(make("CollisionShape", {"shape": make("ConvexPolygonShape", {"points": dart if is_2d else sheet})}))
	_add_body(["box"]).collision_layer = 4
	guard.obstacle_mask = 5
	await compare("uncopied", 40, false)


func _add_body(kinds: Array, body_class := "StaticBody") -> Node:
	var body := scatter(make(body_class, {"collision_mask": 0, "freeze": true, "sync_to_physics": false}), 4.0, false)
	if body_class == "StaticBody":
		body.scale *= random.randf_range(0.7, 1.4)
	has_hull = has_hull or "convex" in kinds and not is_2d
	for kind: String in kinds:
		var is_round: bool = kind in ["sphere", "capsule", "cylinder", "separation"]
		body.add_child(scatter(_shape_node(kind), 1.0, is_2d or not (is_round and is_jolt)))
	level.add_child(body)
	return body


func _shape_node(kind: String) -> Node:
	var unit := metre * (0.6 if is_2d else 1.0)
	if kind in ["polygon", "outline"]:
		var star := []
		for i in 8:
			star.append(Vector2.from_angle(i * TAU / 8) * unit * (0.7 + i % 2))
		return make("CollisionPolygon", {"polygon": star, "build_mode": int(kind == "outline")})
	var points := range(24).map(func(_i: int) -> Variant: return random_vector(-2, 2) * unit)
	var size := {"radius": random.randf_range(0.6, 1.2) * unit, "height": random.randf_range(2.5, 4) * unit}
	var hull: Variant = Geometry2D.convex_hull(points).slice(1) if is_2d else points
	var depth := random.randi_range(6, 7)
	var heights := range(7 * depth).map(func(_i: int) -> float: return random.randf_range(-0.7, 0.7))
	var recipe: Array = {
		"box": ["RectangleShape" if is_2d else "BoxShape", {"size": random_vector(0.5, 4) * unit}],
		"sphere": ["CircleShape" if is_2d else "SphereShape", size],
		"capsule": ["CapsuleShape", size],
		"cylinder": ["CylinderShape", size],
		"convex": ["ConvexPolygonShape", {"points": hull}],
		"separation": ["SeparationRayShape", {"length": 3 * unit}],
		"mesh": ["ConcavePolygonShape", {"data": points}],
		"two_sided_mesh": ["ConcavePolygonShape", {"data": points, "backface_collision": true}],
		"heightmap": ["HeightMapShape", {"map_width": 7, "map_depth": depth, "map_data": heights}],
		"segment": ["SegmentShape", {"a": points[0], "b": points[1]}],
		"segments": ["ConcavePolygonShape", {"segments": points.slice(0, 8)}],
	}[kind]
	return make("CollisionShape", {"shape": make(recipe[0], recipe[1])})
