extends Node3D
## Carries the camera after its subject.

@export var subject: Node3D
## Higher follows more tightly.
@export var stiffness := 4.0
## The part of the ground that the view's centre stays over.
@export var bounds := Rect2(-10.0, -10.0, 20.0, 20.0)


func _ready() -> void:
	global_position = _goal()
	reset_physics_interpolation()


func _physics_process(delta: float) -> void:
	global_position = global_position.lerp(_goal(), 1.0 - exp(-stiffness * delta))


func _goal() -> Vector3:
	var spot := Vector2(subject.global_position.x, subject.global_position.z).clamp(bounds.position, bounds.end)
	return Vector3(spot.x, 0.0, spot.y)
