extends CharacterBody2D
## The thief seen from the side. Up jumps or climbs, and down drops through a grating or climbs down.

const JUMP_HEIGHT := 76.0
const CLIMB_SPEED := 80.0

@onready var _target: StealthTarget2D = $StealthTarget2D
@onready var _footsteps: NoiseEmitter2D = $Footsteps
@onready var _figure: Node2D = $Figure
@onready var _hands: Area2D = $Hands


func _physics_process(delta: float) -> void:
	var gait := Gait.from_input()
	var metre := StealthServer.pixels_per_meter
	var vertical := Input.get_axis(&"move_up", &"move_down")
	velocity.x = Input.get_axis(&"move_left", &"move_right") * Gait.SPEEDS[gait] * metre
	if _hands.has_overlapping_areas():
		velocity.y = vertical * CLIMB_SPEED
	elif is_on_floor() and vertical < 0.0:
		velocity.y = -sqrt(2.0 * get_gravity().y * JUMP_HEIGHT)
	else:
		velocity.y += get_gravity().y * delta
	# A one-way platform lets go of a body that is a little way into it.
	if vertical > 0.0 and is_on_floor() and not test_move(global_transform.translated(Vector2(0, 3)), Vector2.DOWN):
		position.y += 3.0
	move_and_slide()
	_target.crouching = gait == Gait.Kind.CROUCH
	_figure.scale = Vector2(signf(velocity.x) if velocity.x else _figure.scale.x, 0.7 if _target.crouching else 1.0)
	_footsteps.radius = Gait.NOISE_RADII[gait] * metre
	_footsteps.step_distance = 1.3 * metre if is_on_floor() and not _target.crouching else 0.0
