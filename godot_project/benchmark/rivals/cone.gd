extends MeshInstance3D
## The usual GDScript view cone: an even fan of rays, made into a mesh in every tick.

const RANGE := 15.0
const RAYS := 64

var _rim := PackedVector3Array()
var _vertices := PackedVector3Array()
var _arrays: Array = []
var _fan := ArrayMesh.new()
var _ray := PhysicsRayQueryParameters3D.new()

@onready var _space := get_world_3d().direct_space_state


func _ready() -> void:
	mesh = _fan
	_ray.collision_mask = 1
	_ray.hit_from_inside = true
	_vertices.resize(RAYS + 1)
	var indices := PackedInt32Array()
	for index: int in RAYS:
		var angle := lerpf(-PI / 4.0, PI / 4.0, index / (RAYS - 1.0))
		_rim.append(Vector3.FORWARD.rotated(Vector3.UP, angle) * RANGE)
		if index > 0:
			indices.append_array([0, index + 1, index])
	_arrays.resize(Mesh.ARRAY_MAX)
	_arrays[Mesh.ARRAY_INDEX] = indices


func _physics_process(_delta: float) -> void:
	var to_world := global_transform
	var from_world := to_world.affine_inverse()
	_ray.from = to_world.origin
	for index: int in RAYS:
		_ray.to = to_world * _rim[index]
		var hit := _space.intersect_ray(_ray)
		_vertices[index + 1] = _rim[index] if hit.is_empty() else from_world * (hit["position"] as Vector3)
	_arrays[Mesh.ARRAY_VERTEX] = _vertices
	_fan.clear_surfaces()
	_fan.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _arrays)


func get_outline() -> PackedVector3Array:
	return global_transform * _vertices
