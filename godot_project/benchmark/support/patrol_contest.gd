extends "res://benchmark/workload.gd"
## Guards that patrol among walls, avoid each other and look, beside GDScript.
##
## "default" changes no setting, and its rival calls move_and_slide. "tuned" is MOVE_NAVIGATION with the mirror, and its
## rival only sets its position. A cost is the wall time of a whole tick per guard: the best of several rounds, taken in
## turns. Progress is the waypoints reached, as a share of the rival's.

const ScriptGuard := preload("res://benchmark/rivals/guard.gd")
const ScriptWalker := preload("res://benchmark/rivals/walker.gd")
const RIVALS: Dictionary[String, String] = {"default": "script", "tuned": "script_glide"}
const RADIUS := 0.35
const SQUARE_METRES_PER_GUARD := 72.0
const WALLS_PER_GUARD := 2
const STOPS := 4
## How far along each axis a guard's stops lie from the middle of its beat.
const BEAT := 8.0
const LEAST_PROGRESS := 0.8

## What the results call the guards.
var noun := "guards"
var full_count := 200
var full_ticks := 480

var _guards := 0
var _half_side := 0.0
var _level: Node3D
var _bodies: Array[CharacterBody3D] = []
var _arrivals := 0


class Score:
	var usec := INF
	var arrivals := 0
	var faults := 0


func run() -> void:
	_level = Node3D.new()
	_guards = 20 if quick else full_count
	_half_side = sqrt(_guards * SQUARE_METRES_PER_GUARD) / 2.0
	if not await _build_level():
		return
	var scores: Dictionary[String, Score] = {}
	for kind: String in RIVALS.values() + RIVALS.keys():
		scores[kind] = Score.new()
	for round_index: int in 1 if quick else 3:
		for kind: String in scores:
			await _play(kind, seeded(round_index + 2), scores[kind])
	for kind: String in RIVALS:
		_compare(kind, scores[kind], scores[RIVALS[kind]])


## A body that has a guard with a behaviour under it.
func make_kit_body() -> CharacterBody3D:
	var guard := StealthGuard.new()
	guard.position.y = 1.6
	guard.add_child(SuspicionMeter.new())
	guard.add_child(StealthBehavior.new())
	var body := _with_capsule(CharacterBody3D.new())
	body.add_child(guard)
	return body


## Override to give the GDScript side what [method make_kit_body] adds.
func equip_script_body(_body: CharacterBody3D, _guard: Node3D) -> void:
	pass


## Override to check more of a body of either side, once the clock has stopped.
func inspect(_kind: String, _bodies_of_kind: Array[CharacterBody3D]) -> void:
	pass


func _build_level() -> bool:
	add_child(_level)
	var slab := BoxShape3D.new()
	slab.size = Vector3(_half_side * 2.0 + 10.0, 1.0, _half_side * 2.0 + 10.0)
	_level.add_child(_solid(StaticBody3D.new(), slab, -0.5, 1))
	_add_camera()
	var random := seeded(1)
	for _index: int in _guards * WALLS_PER_GUARD:
		var box := BoxShape3D.new()
		box.size = Vector3(random.randf_range(1.0, 6.0), 3.0, 0.4)
		var wall := _solid(StaticBody3D.new(), box, 1.5, 1)
		wall.position = _scatter(random, _half_side)
		wall.rotation.y = random.randf() * TAU
		_level.add_child(wall)
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, _level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	_level.add_child(region)
	var map := _level.get_world_3d().navigation_map
	var is_ready := func() -> bool:
		return (
			NavigationServer3D.map_get_iteration_id(map) > 0
			and NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) == region.get_rid()
		)
	return await _wait_for("the navigation map", is_ready)


## It shows the whole level, so that no cone is spared for being off the screen.
func _add_camera() -> void:
	var camera := Camera3D.new()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = _half_side * 2.0 + 10.0
	camera.position.y = 50.0
	camera.rotation.x = -PI / 2.0
	_level.add_child(camera)
	camera.make_current()


func _play(kind: String, random: RandomNumberGenerator, score: Score) -> void:
	StealthServer.mirrored_layers = int(kind == "tuned")
	var crowd := Node3D.new()
	add_child(crowd)
	var target := _solid(CharacterBody3D.new(), SphereShape3D.new(), 1.0, 2)
	target.position.x = 500.0
	crowd.add_child(target)
	for _index: int in _guards:
		var stops := _pick_stops(random)
		var body := _script_walker(kind, stops, target) if kind not in RIVALS else _kit_walker(kind, stops, crowd)
		body.position = stops[-1]
		_bodies.append(body)
		crowd.add_child(body)
	await ticks(60)
	if kind == "tuned":
		await _wait_for("the mirror", func() -> bool: return StealthServer.get_stats()["mirror_ready"])
	# A quick run has few guards, and needs longer to count enough waypoints.
	var timed_ticks := 900 if quick else full_ticks
	_arrivals = 0
	var start := Time.get_ticks_usec()
	await ticks(timed_ticks)
	score.usec = minf(score.usec, float(Time.get_ticks_usec() - start) / timed_ticks / _guards)
	score.arrivals += _arrivals
	score.faults += _count_faults()
	inspect(kind, _bodies)
	_bodies.clear()
	crowd.free()


func _script_walker(kind: String, stops: PackedVector3Array, target: Node3D) -> CharacterBody3D:
	var walker := ScriptWalker.new()
	walker.waypoints = stops
	walker.glides = kind == "script_glide"
	walker.waypoint_reached.connect(_on_waypoint_reached)
	var guard := ScriptGuard.new()
	guard.position.y = 1.6
	guard.targets.append(target)
	walker.add_child(guard)
	equip_script_body(walker, guard)
	return _with_capsule(walker)


func _kit_walker(kind: String, stops: PackedVector3Array, crowd: Node3D) -> CharacterBody3D:
	var route := Node3D.new()
	for stop: Vector3 in stops:
		var marker := Marker3D.new()
		marker.position = stop
		route.add_child(marker)
	crowd.add_child(route)
	var body := make_kit_body()
	var behavior: StealthBehavior = body.find_children("*", "StealthBehavior", true, false)[0]
	behavior.route = route
	if kind == "tuned":
		behavior.move_mode = StealthBehavior.MOVE_NAVIGATION
	behavior.waypoint_reached.connect(_on_waypoint_reached)
	return body


## The bodies that are in a wall, off the floor or deep in each other.
func _count_faults() -> int:
	var core := SphereShape3D.new()
	core.radius = RADIUS / 2.0
	var probe := PhysicsShapeQueryParameters3D.new()
	probe.shape = core
	var space := _level.get_world_3d().direct_space_state
	var count := 0
	for body: CharacterBody3D in _bodies:
		probe.transform = Transform3D(Basis.IDENTITY, body.position + Vector3.UP * 0.9)
		probe.exclude = [body.get_rid()]
		count += int(not space.intersect_shape(probe, 1).is_empty() or absf(body.position.y) > 0.1)
	return count


func _compare(kind: String, score: Score, rival: Score) -> void:
	var ratio := rival.usec / score.usec
	var progress := float(score.arrivals) / maxi(rival.arrivals, 1)
	if progress < LEAST_PROGRESS:
		fail("%s: %d waypoints were reached, against %d in GDScript" % [kind, score.arrivals, rival.arrivals])
	if score.faults > 0:
		fail("%s: %d bodies ended in a wall, in each other or off the floor" % [kind, score.faults])
	report(
		(
			"%d %s, %s: GDScript %.2f µs each, Stealth Kit %.2f µs (%.2fx, with %.0f%% of its progress)"
			% [_guards, noun, kind, rival.usec, score.usec, ratio, 100.0 * progress]
		),
		{
			"guards": _guards,
			"settings": kind,
			"script_us": snappedf(rival.usec, 0.01),
			"kit_us": snappedf(score.usec, 0.01),
			"ratio": snappedf(ratio, 0.01),
			"progress": snappedf(progress, 0.01),
			"faults": score.faults,
		}
	)


func _wait_for(what: String, is_ready: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + 30_000
	while not is_ready.call():
		if Time.get_ticks_msec() > deadline:
			fail("%s was not ready after 30 seconds" % what)
			return false
		await ticks(1)
	return true


## Places on the floor that can all be walked to, and not in a pocket between walls, where waypoints would come cheap.
func _pick_stops(random: RandomNumberGenerator) -> PackedVector3Array:
	var map := _level.get_world_3d().navigation_map
	var outside := Vector3(_half_side + 4.0, 0.0, 0.0)
	var center := _scatter(random, _half_side - BEAT - 2.0)
	var stops := PackedVector3Array()
	while stops.size() < STOPS:
		var stop := NavigationServer3D.map_get_closest_point(map, center + _scatter(random, BEAT))
		var path := NavigationServer3D.map_get_path(map, stop, outside, true)
		if not path.is_empty() and path[-1].distance_to(outside) < 2.0:
			stops.append(stop * Vector3(1.0, 0.0, 1.0))
	return stops


func _on_waypoint_reached(_index: int) -> void:
	_arrivals += 1


static func _scatter(random: RandomNumberGenerator, reach: float) -> Vector3:
	return Vector3(random.randf_range(-reach, reach), 0.0, random.randf_range(-reach, reach))


static func _with_capsule(body: CharacterBody3D) -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = RADIUS
	capsule.height = 1.8
	_solid(body, capsule, 0.9, 4)
	body.collision_mask = 1
	return body


static func _solid(body: PhysicsBody3D, shape: Shape3D, height: float, layer: int) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position.y = height
	body.add_child(collider)
	body.collision_layer = layer
	body.collision_mask = 0
	return body
