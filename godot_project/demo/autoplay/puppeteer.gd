class_name Puppeteer
extends Node
## Plays its parent level through input actions alone, as a person would. Override [method play].

signal ticked

const HELD: Array[StringName] = [
	&"move_left", &"move_right", &"move_up", &"move_down", &"look_left", &"look_right", &"crouch", &"run"
]

var _is_over := false

@onready var mission: Mission = get_parent()
@onready var _player: Node = mission.get_node(^"Player")


func _ready() -> void:
	ticked.connect(play, CONNECT_ONE_SHOT)


func _physics_process(_delta: float) -> void:
	ticked.emit()


func _exit_tree() -> void:
	# Godot leaks nested coroutines that never end, so every wait now falls through.
	_is_over = true
	ticked.emit()
	for action: StringName in HELD:
		Input.action_release(action)


func play() -> void:
	pass


## Walks straight to each point in turn. Points are metres on the ground: x and z in 3D, tiles in 2D.
func go(gait: Gait.Kind, points: Array[Vector2]) -> void:
	set_gait(gait)
	for point: Vector2 in points:
		while not _is_over and place_of(_player).distance_to(point) > 0.25:
			steer(place_of(_player).direction_to(point))
			await ticked
	steer(Vector2.ZERO)


## Crouches where it is until the condition holds.
func lie_low_until(condition: Callable) -> void:
	set_gait(Gait.Kind.CROUCH)
	while not _is_over and not condition.call():
		await ticked


## Holds the four actions that move, by the parts of a direction on the screen.
func steer(direction: Vector2) -> void:
	_hold(&"move_left", -direction.x)
	_hold(&"move_right", direction.x)
	_hold(&"move_up", -direction.y)
	_hold(&"move_down", direction.y)


func set_gait(gait: Gait.Kind) -> void:
	_hold(&"crouch", float(gait == Gait.Kind.CROUCH))
	_hold(&"run", float(gait == Gait.Kind.RUN))


## Presses and releases an action, and waits until the game has had the event.
func tap(action: StringName) -> void:
	if _is_over:
		return
	for is_pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
	var frame := Engine.get_process_frames()
	while not _is_over and Engine.get_process_frames() <= frame + 1:
		await ticked


static func place_of(node: Node) -> Vector2:
	if node is Node2D:
		return (node as Node2D).global_position / Player2D.METRE
	var position := (node as Node3D).global_position
	return Vector2(position.x, position.z)


func _hold(action: StringName, strength: float) -> void:
	if strength > 0.0:
		Input.action_press(action, strength)
	else:
		Input.action_release(action)
