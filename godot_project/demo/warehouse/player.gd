extends CharacterBody2D
## The thief on an isometric floor. It is as fast up the screen, over the ground, as across it.

@onready var _target: StealthTarget2D = $StealthTarget2D
@onready var _footsteps: NoiseEmitter2D = $Footsteps
@onready var _figure: Node2D = $Figure


func _physics_process(_delta: float) -> void:
	var gait := Gait.from_input()
	var metre := StealthServer.pixels_per_meter
	var way := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	velocity = way * Gait.SPEEDS[gait] * metre * StealthServer.ground_scale_2d
	move_and_slide()
	_target.crouching = gait == Gait.Kind.CROUCH
	_figure.scale.y = 0.7 if _target.crouching else 1.0
	_footsteps.radius = Gait.NOISE_RADII[gait] * metre
	_footsteps.step_distance = 0.0 if _target.crouching else 1.3 * metre
