class_name Player
extends CharacterBody3D
## The thief. Guards need only two things of it: a [StealthTarget] that knows its stance, and a [NoiseEmitter].

## What the "use" action would do now; empty if nothing is in reach.
signal prompt_changed(action: String)

const STONE := preload("res://demo/manor/props/stone.tscn")
const ACCELERATION := 30.0
const TURN_RATE := 14.0
const STANDING_HEIGHT := 1.8
const CROUCHING_HEIGHT := 1.0
const THROW_DISTANCE := 9.0
const STRIDE := 1.3

var _prompt := ""

@onready var _target: StealthTarget = $StealthTarget
@onready var _footsteps: NoiseEmitter = $Footsteps
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _model: Node3D = $Model
@onready var _reach: Area3D = $Reach
@onready var _reload: Timer = $Reload


func _physics_process(delta: float) -> void:
	var gait := Gait.from_input()
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	_move(stick * Gait.SPEEDS[gait], delta)
	_set_crouching(gait == Gait.Kind.CROUCH)
	# The emitter sounds by itself once per step_distance of travel; 0 keeps it quiet.
	_footsteps.radius = Gait.NOISE_RADII[gait]
	_footsteps.step_distance = 0.0 if _target.crouching else STRIDE
	_animate(delta)
	_update_prompt()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use"):
		_use(_usable_in_reach())
	elif event.is_action_pressed(&"throw") and _reload.is_stopped():
		_reload.start()
		var stone: Stone = STONE.instantiate()
		add_sibling(stone)
		stone.throw(global_position + Vector3.UP * 1.2, global_position + _aim(event))


func _move(wanted: Vector2, delta: float) -> void:
	var level := Vector2(velocity.x, velocity.z).move_toward(wanted, ACCELERATION * delta)
	velocity = Vector3(level.x, velocity.y, level.y) + get_gravity() * delta
	move_and_slide()
	if not wanted.is_zero_approx():
		rotation.y = lerp_angle(rotation.y, atan2(-wanted.x, -wanted.y), TURN_RATE * delta)


func _set_crouching(crouching: bool) -> void:
	if crouching == _target.crouching:
		return
	_target.crouching = crouching
	# The points that guards look at follow the shape, so this is what makes low cover work.
	var height := CROUCHING_HEIGHT if crouching else STANDING_HEIGHT
	(_collider.shape as CapsuleShape3D).height = height
	_collider.position.y = height / 2.0


func _animate(delta: float) -> void:
	var height := (_collider.shape as CapsuleShape3D).height
	_model.scale.y = move_toward(_model.scale.y, sqrt(height / STANDING_HEIGHT), 3.0 * delta)
	_model.rotation.x = -0.045 * velocity.length()


## From the player to where a stone should land: at the pointer for a click, else straight ahead.
func _aim(event: InputEvent) -> Vector3:
	if event is InputEventMouseButton:
		var camera := get_viewport().get_camera_3d()
		var pointer := (event as InputEventMouseButton).position
		var ground := Plane(Vector3.UP, global_position)
		var spot: Variant = ground.intersects_ray(camera.global_position, camera.project_ray_normal(pointer))
		if spot != null:
			return ((spot as Vector3) - global_position).limit_length(THROW_DISTANCE)
	return -global_basis.z * THROW_DISTANCE


func _use(thing: Node) -> void:
	if thing is StealthLamp:
		thing.is_lit = not thing.is_lit
	elif thing is StealthDoor and thing.is_open:
		thing.close(self)
	elif thing is StealthDoor:
		thing.open(self)


func _update_prompt() -> void:
	var thing := _usable_in_reach()
	var prompt := ""
	if thing is StealthLamp:
		prompt = "Put out the lamp" if thing.is_lit else "Light the lamp"
	elif thing is StealthDoor:
		prompt = "Close the door" if thing.is_open else "Open the door"
	if prompt != _prompt:
		_prompt = prompt
		prompt_changed.emit(prompt)


## The door or lamp whose area is nearest.
func _usable_in_reach() -> Node:
	var nearest: Node = null
	var least := INF
	for area: Area3D in _reach.get_overlapping_areas():
		var distance := global_position.distance_to(area.global_position)
		if distance < least:
			nearest = area.get_parent()
			least = distance
	return nearest
