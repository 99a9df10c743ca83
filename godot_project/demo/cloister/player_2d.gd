class_name Player2D
extends CharacterBody2D
## The thief in 2D. Crouching hides it in tall grass and behind crates, which are on the guards' low_cover_mask.

const STONE := preload("res://demo/cloister/stone_2d.tscn")
const METRE := 32.0
const THROW_DISTANCE := 7.0 * METRE

@onready var _target: StealthTarget2D = $StealthTarget2D
@onready var _footsteps: NoiseEmitter2D = $Footsteps
@onready var _model: Node2D = $Model
@onready var _reload: Timer = $Reload


func _physics_process(delta: float) -> void:
	var gait := Gait.from_input()
	velocity = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * Gait.SPEEDS[gait] * METRE
	if not velocity.is_zero_approx():
		_model.rotation = lerp_angle(_model.rotation, velocity.angle(), 16.0 * delta)
	move_and_slide()
	_target.crouching = gait == Gait.Kind.CROUCH
	_model.scale = _model.scale.move_toward(Vector2.ONE * (0.75 if _target.crouching else 1.0), 3.0 * delta)
	_footsteps.radius = Gait.NOISE_RADII[gait] * METRE
	_footsteps.step_distance = 0.0 if _target.crouching else 1.3 * METRE


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"throw") and _reload.is_stopped():
		_reload.start()
		var aim := get_local_mouse_position() if event is InputEventMouse else _model.transform.x * THROW_DISTANCE * 2.0
		var stone: Stone2D = STONE.instantiate()
		stone.position = position
		stone.flight = aim.limit_length(THROW_DISTANCE)
		add_sibling(stone)
