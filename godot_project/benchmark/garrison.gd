extends Node3D
## A yard of walls with a baked navigation mesh, and squads of guards that patrol it.

## The side of the square that each wall and each pair of guards has to itself.
const PLOT := 8.0

var bodies: Array[CharacterBody3D] = []
var guards: Array[StealthGuard] = []
var meters: Array[SuspicionMeter] = []
var behaviors: Array[StealthBehavior] = []
var player: CharacterBody3D
var side := 0.0

var _random: RandomNumberGenerator
var _source := NavigationMeshSourceGeometryData3D.new()


## Call it in the tree, and await it.
func build(count: int, random: RandomNumberGenerator) -> void:
	_random = random
	var plots := ceili(sqrt(count / 2.0))
	side = plots * PLOT
	_add_box(Vector3(side / 2, -0.5, side / 2), Vector3(side + PLOT, 1, side + PLOT))
	for index: int in plots * plots:
		var size := Vector3(random.randf_range(2, 4.5), 3, 0.6)
		var centre := _plot_corner(index, plots) + Vector3(PLOT / 2, 1.5, PLOT / 2)
		_add_box(centre, size if random.randf() < 0.5 else Vector3(size.z, size.y, size.x))
	await _bake()
	player = _add_character(Vector3(-100, 0, -100), 2)
	for index: int in count:
		_add_guard(_plot_corner(index >> 1, plots) + Vector3.RIGHT * (index % 2) * 2, &"squad %d" % (index >> 2))


## A random walkable point at floor height, within [param reach] of [param centre] along each axis.
func random_place(centre: Vector3, reach: float) -> Vector3:
	var offset := Vector3(_random.randf_range(-reach, reach), 0, _random.randf_range(-reach, reach))
	return NavigationServer3D.map_get_closest_point(get_world_3d().navigation_map, centre + offset) * Vector3(1, 0, 1)


func _plot_corner(index: int, plots: int) -> Vector3:
	return Vector3(index % plots, 0, floorf(index / float(plots))) * PLOT


func _add_box(centre: Vector3, size: Vector3) -> void:
	var box := BoxShape3D.new()
	box.size = size
	var body := StaticBody3D.new()
	body.position = centre
	_add_shape(body, box)
	add_child(body)


func _add_shape(body: Node3D, shape: Shape3D, height: float = 0.0) -> void:
	var node := CollisionShape3D.new()
	node.shape = shape
	node.position.y = height
	body.add_child(node)


func _bake() -> void:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	NavigationServer3D.parse_source_geometry_data(mesh, _source, self)
	NavigationServer3D.bake_from_source_geometry_data(mesh, _source)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	var map := get_world_3d().navigation_map
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) != region.get_rid()
	):
		OS.delay_msec(1)
		await get_tree().physics_frame


func _add_character(place: Vector3, layer: int) -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.4
	capsule.height = 1.8
	var body := CharacterBody3D.new()
	body.position = place
	body.collision_layer = layer
	body.collision_mask = 1 | 4
	_add_shape(body, capsule, 0.9)
	add_child(body)
	return body


func _add_guard(place: Vector3, squad: StringName) -> void:
	var route := Node3D.new()
	for _point: int in 3:
		var marker := Marker3D.new()
		marker.position = random_place(place, 1.5 * PLOT)
		route.add_child(marker)
	add_child(route)
	bodies.append(_add_character(place, 4))
	guards.append(StealthGuard.new())
	meters.append(SuspicionMeter.new())
	behaviors.append(StealthBehavior.new())
	behaviors[-1].route = route
	behaviors[-1].squad = squad
	guards[-1].position.y = 1.6
	guards[-1].add_child(meters[-1])
	guards[-1].add_child(behaviors[-1])
	bodies[-1].add_child(guards[-1])
