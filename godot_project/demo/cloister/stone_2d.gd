class_name Stone2D
extends CharacterBody2D
## A thrown stone. It makes one noise where it lands or meets a wall.

const SPEED := 420.0

## The way that it has yet to fly.
var flight := Vector2.ZERO

@onready var _clatter: NoiseEmitter2D = $Clatter


func _physics_process(delta: float) -> void:
	var step := flight.limit_length(SPEED * delta)
	flight -= step
	if move_and_collide(step) != null or flight.is_zero_approx():
		set_physics_process(false)
		_clatter.emit_noise()
		get_tree().create_timer(4.0, false).timeout.connect(queue_free)


func before_load() -> void:
	queue_free()
