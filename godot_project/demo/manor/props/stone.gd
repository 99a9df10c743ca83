class_name Stone
extends RigidBody3D
## A thrown stone. It makes one noise where it first lands, which draws guards to that place.

const FLIGHT_TIME := 0.8
const LIFETIME := 5.0

@onready var _clatter: NoiseEmitter = $Clatter


func throw(from: Vector3, to: Vector3) -> void:
	global_position = from
	reset_physics_interpolation()
	var gravity: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	linear_velocity = (to - from) / FLIGHT_TIME + Vector3.UP * gravity * FLIGHT_TIME / 2.0
	body_entered.connect(_land.unbind(1), CONNECT_ONE_SHOT)
	get_tree().create_timer(LIFETIME, false).timeout.connect(queue_free)


func before_load() -> void:
	queue_free()


func _land() -> void:
	_clatter.emit_noise()
	linear_damp = 8.0
