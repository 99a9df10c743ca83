extends CharacterBody3D
## A patrol as a competent developer writes it in GDScript: a NavigationAgent3D with avoidance, then move_and_slide.

signal waypoint_reached(index: int)

const SPEED := 2.0
const GRAVITY := 9.8

var waypoints := PackedVector3Array()
## True makes the cheapest move there is, setting the position, in place of move_and_slide.
var glides := false

var _index := 0
var _delta := 0.0
var _agent := NavigationAgent3D.new()


func _ready() -> void:
	_agent.avoidance_enabled = true
	_agent.radius = 0.35
	_agent.max_speed = SPEED
	_agent.path_height_offset = 0.5
	_agent.path_desired_distance = 0.5
	_agent.target_desired_distance = 0.5
	_agent.velocity_computed.connect(_move)
	add_child(_agent)
	_agent.target_position = waypoints[0]


func _physics_process(delta: float) -> void:
	_delta = delta
	if _agent.is_navigation_finished():
		waypoint_reached.emit(_index)
		_index = (_index + 1) % waypoints.size()
		_agent.target_position = waypoints[_index]
	var step := _agent.get_next_path_position() - global_position
	_agent.velocity = Vector3(step.x, 0.0, step.z).normalized() * SPEED


func _move(safe: Vector3) -> void:
	if glides:
		position += safe * _delta
	else:
		velocity = Vector3(safe.x, 0.0 if is_on_floor() else velocity.y - GRAVITY * _delta, safe.z)
		move_and_slide()
	if safe.length_squared() > 0.01:
		rotation.y = rotate_toward(rotation.y, atan2(-safe.x, -safe.z), PI * _delta)
