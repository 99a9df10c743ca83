extends "res://benchmark/support/contest.gd"
## View cones that are cut and rebuilt in every tick. Headless, the renderer's share of an upload counts for no side.
##
## "script" and "live" cast the same 64 rays. The others find corners: "adaptive" with rays, "default" in the automatic
## mirror, and "mirrored" in that of a named layer.

const ScriptCone := preload("res://benchmark/rivals/cone.gd")
const ScriptCone2D := preload("res://benchmark/rivals/cone_2d.gd")
const CONES_PER_TILE := 25
const EDGE_TOLERANCE := 0.02
## Each kind's outline is held against this many true rays, for a few cones of each round.
const PROBE_RAYS := 400
const PROBED_CONES := 10

## For each kind: how many probes ended within the tolerance of the outline, and how many there were.
var _probes: Dictionary[String, Vector2i] = {}


func run() -> void:
	var setup := Setup.new(10 if quick else 100, CONES_PER_TILE)
	setup.timed_ticks = 10 if quick else 40
	setup.rounds = 5
	var scores := await measure(setup, ["script", "live", "adaptive", "default", "mirrored"])
	compare("%d cones" % setup.agents, scores, {"cones": setup.agents})
	var figures := {"tolerance_m": EDGE_TOLERANCE}
	var parts := PackedStringArray()
	for kind: String in _probes:
		var share := float(_probes[kind].x) / _probes[kind].y
		figures[kind + "_share"] = snappedf(share, 0.0001)
		parts.append("%s %.2f%%" % ["GDScript" if kind == "script" else kind, 100.0 * share])
	report("true edge within 2 cm of the outline: " + ", ".join(parts), figures)


func make_agent(kind: String) -> Node:
	if kind == "inert":
		return MeshInstance2D.new() as Node if is_2d else MeshInstance3D.new()
	if kind == "script":
		return ScriptCone2D.new() as Node if is_2d else ScriptCone.new()
	var cone: Node = FovMesh2D.new() as Node if is_2d else FovMesh3D.new()
	if kind == "live":
		cone.set(&"adaptive", false)
		cone.set(&"resolution", ScriptCone.RAYS)
	return cone


## The area in square metres; nonsense if there is no mesh to show it.
func answer_of(cone: Node) -> Variant:
	var outline := _outline_of(cone)
	var twice := 0.0
	for index: int in range(2, outline.size()):
		twice += (outline[index - 1] - outline[0]).cross(outline[index] - outline[0])
	var area := absf(twice) / 2.0
	if area < 1.0:
		return 0.0
	return area if (cone.get(&"mesh") as Mesh).get_surface_count() > 0 else -100.0


## The margin is for what 64 rays get wrong at corners.
func is_same_answer(expected: Variant, actual: Variant) -> bool:
	return absf(expected - actual) <= 0.06 * expected + 2.0


func inspect(kind: String, cones: Array[Node]) -> void:
	var tally: Vector2i = _probes.get(kind, Vector2i.ZERO)
	for cone: Node in cones.slice(0, PROBED_CONES):
		var outline := _outline_of(cone)
		for index: int in PROBE_RAYS:
			var edge := _true_edge(cone, lerpf(-PI / 4.0, PI / 4.0, (index + 0.5) / PROBE_RAYS))
			tally += Vector2i(int(_is_near(outline, edge)), 1)
	_probes[kind] = tally


## On the ground, in metres.
func _outline_of(cone: Node) -> PackedVector2Array:
	var outline := PackedVector2Array()
	for point: Variant in cone.call(&"get_outline"):
		outline.append(point / Arena.PIXELS if is_2d else Vector2(point.x, point.z))
	return outline


## Where the physics engine ends a ray at that angle from straight ahead.
func _true_edge(cone: Node, angle: float) -> Vector2:
	if is_2d:
		var eye := (cone as Node2D).global_transform
		var rim := eye * (Vector2.from_angle(angle) * ScriptCone2D.RANGE)
		var flat := PhysicsRayQueryParameters2D.create(eye.origin, rim, 1)
		flat.hit_from_inside = true
		return get_viewport().world_2d.direct_space_state.intersect_ray(flat).get("position", flat.to) / Arena.PIXELS
	var pose := (cone as Node3D).global_transform
	var reach := Vector3.FORWARD.rotated(Vector3.UP, angle) * ScriptCone.RANGE
	var ray := PhysicsRayQueryParameters3D.create(pose.origin, pose * reach, 1)
	ray.hit_from_inside = true
	var end: Vector3 = get_viewport().world_3d.direct_space_state.intersect_ray(ray).get("position", ray.to)
	return Vector2(end.x, end.z)


static func _is_near(outline: PackedVector2Array, point: Vector2) -> bool:
	for index: int in outline.size():
		var nearest := Geometry2D.get_closest_point_to_segment(point, outline[index - 1], outline[index])
		if nearest.distance_to(point) <= EDGE_TOLERANCE:
			return true
	return false
