@tool
extends Node3D
## A bed of tall grass. Its [StealthCover] hides whoever crouches in it; the blades are only for show.

const BLADES_PER_SQUARE_METRE := 42.0

@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector2(4.0, 3.0):
	set(value):
		size = value.max(Vector2.ONE)
		if is_node_ready():
			_grow()


func _ready() -> void:
	_grow()


func _grow() -> void:
	var box: BoxShape3D = ($StealthCover/CollisionShape3D as CollisionShape3D).shape
	box.size = Vector3(size.x, box.size.y, size.y)
	($Soil as Node3D).scale = Vector3(size.x, 1.0, size.y)
	var blades := ($Blades as MultiMeshInstance3D).multimesh
	blades.instance_count = int(size.x * size.y * BLADES_PER_SQUARE_METRE)
	var random := RandomNumberGenerator.new()
	random.seed = hash(size)
	for index: int in blades.instance_count:
		var spot := Vector3((random.randf() - 0.5) * size.x, 0.0, (random.randf() - 0.5) * size.y)
		var lean := Basis.from_euler(Vector3(random.randf_range(-0.3, 0.3), random.randf() * TAU, 0.0))
		blades.set_instance_transform(index, Transform3D(lean * random.randf_range(0.7, 1.15), spot))
