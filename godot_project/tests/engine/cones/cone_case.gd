extends "res://tests/support/stage.gd"
## Adds cones to a scenario, and reads their outlines back in its metres. Only the "auto" variants have the
## automatic mirror.


func variants() -> Array:
	return super() + ["3d auto", "2d auto"]


func before_each() -> void:
	super()
	StealthServer.auto_mirror = variant.ends_with("auto")


func add_cone(properties := {}, point := EYE, parent: Node = self) -> Variant:
	return place(make("FovMesh", properties), point, parent)


func add_cone_to(guard: Node, properties := {}) -> Variant:
	return add_cone(properties, Vector3.ZERO, guard)


## The outline as the scenario's X and Z.
func outline_of(cone: Node) -> PackedVector2Array:
	var outline := PackedVector2Array()
	for point: Variant in cone.get_outline():
		outline.append(Vector2(point.y, -point.x) / metre if is_2d else Vector2(point.x, point.z))
	return outline


## How far a point lies inside the cone's outline. Outside, it is negative.
func depth_in(cone: Node, x: float, z: float) -> float:
	return depth(outline_of(cone), Vector2(x, z))


func covers(cone: Node, x: float, z: float) -> bool:
	return depth_in(cone, x, z) > 0.0


func material_of(cone: Node) -> Material:
	return cone.material if is_2d else cone.material_override


static func depth(outline: PackedVector2Array, point: Vector2) -> float:
	var nearest := INF
	var inside := false
	for i in outline.size():
		var a := outline[i - 1]
		var b := outline[i]
		nearest = minf(nearest, point.distance_to(Geometry2D.get_closest_point_to_segment(point, a, b)))
		if (a.y > point.y) != (b.y > point.y) and point.x < lerpf(a.x, b.x, inverse_lerp(a.y, b.y, point.y)):
			inside = not inside
	return nearest if inside else -nearest
