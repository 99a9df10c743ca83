class_name HousePlayer
extends CharacterBody3D
## The burglar, in first person. All that it does to the level is in [method _action_for].

## What the "use" action would do now; empty if nothing is in reach.
signal prompt_changed(action: String)
signal noted(text: String)

const ACCELERATION := 30.0
const MOUSE_TURN := 0.003
const STICK_TURN := 4.0
const STANDING_HEIGHT := 1.8
const CROUCHING_HEIGHT := 1.1
## From the top of the head to the eyes.
const BROW := 0.15
const REACH := 1.7
const STRIDE := 1.3
## Indoors, and at the height of the eyes, the other demos' speeds feel like a sprint.
const PACE := 0.8

var _prompt := ""
var _use := Callable()
var _usables: Array[Node] = []

@onready var _target: StealthTarget = $StealthTarget
@onready var _footsteps: NoiseEmitter = $Footsteps
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _camera: Camera3D = $Camera3D


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	for type: String in ["StealthDoor", "StealthHidingSpot", "StealthLamp", "StealthTakedown"]:
		_usables.append_array(owner.find_children("*", type))
	_usables.append_array(get_tree().get_nodes_in_group(&"pickups"))


func _exit_tree() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	_look(Input.get_vector(&"look_left", &"look_right", &"look_up", &"look_down") * STICK_TURN * delta)
	var is_hiding := _hiding_spot() != null
	var gait := Gait.from_input() if _load() == null else Gait.Kind.CROUCH
	_set_crouching(gait == Gait.Kind.CROUCH and _load() == null and not is_hiding, delta)
	_footsteps.radius = Gait.NOISE_RADII[gait]
	_footsteps.step_distance = 0.0 if gait == Gait.Kind.CROUCH or is_hiding else STRIDE
	if not is_hiding:
		_move(Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * Gait.SPEEDS[gait] * PACE, delta)
	_choose_action()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_look((event as InputEventMouseMotion).screen_relative * MOUSE_TURN)
	elif event.is_action_pressed(&"use") and _use.is_valid():
		_use.call()
		_use = Callable()


func _look(turn: Vector2) -> void:
	rotation.y = wrapf(rotation.y - turn.x, -PI, PI)
	_camera.rotation.x = clampf(_camera.rotation.x - turn.y, -1.4, 1.4)


func _move(stick: Vector2, delta: float) -> void:
	var level := Vector2(velocity.x, velocity.z).move_toward(stick.rotated(-rotation.y), ACCELERATION * delta)
	velocity = Vector3(level.x, velocity.y, level.y) + get_gravity() * delta
	move_and_slide()


func _set_crouching(crouching: bool, delta: float) -> void:
	var height := CROUCHING_HEIGHT if crouching else STANDING_HEIGHT
	_camera.position.y = move_toward(_camera.position.y, height - BROW, 3.0 * delta)
	if crouching != _target.crouching:
		_target.crouching = crouching
		(_collider.shape as CapsuleShape3D).height = height
		_collider.position.y = height / 2.0


## Of the things in reach, the one that is nearest to straight ahead.
func _choose_action() -> void:
	var best := {"Put the body down": _load().drop} if _load() != null else {}
	var most := 0.6
	for thing: Node in _usables:
		var offset := _node_of(thing).global_position - global_position
		var ahead := (offset * Vector3(1.0, 0.0, 1.0)).normalized().dot(-global_basis.z)
		if Vector2(offset.x, offset.z).length() < REACH and absf(offset.y) < 1.5 and ahead > most:
			var action := _action_for(thing) if _is_in_view(_node_of(thing)) else {}
			if not action.is_empty():
				best = action
				most = ahead
	if _hiding_spot() != null:
		best = {"Come out": _hiding_spot().exit}
	var prompt: String = "" if best.is_empty() else best.keys()[0]
	_use = best.get(prompt, Callable())
	if prompt != _prompt:
		_prompt = prompt
		prompt_changed.emit(prompt)


## A prompt with what to call, or nothing.
func _action_for(thing: Node) -> Dictionary:
	var action := {}
	if thing is StealthDoor:
		action = {"Shut the door": thing.close.bind(self)} if thing.is_open else {"Open the door": _open.bind(thing)}
	elif thing is StealthHidingSpot and thing.get_occupant() == null:
		action = {"Hide": _hide.bind(thing)} if _load() == null else {"Hide the body": _load().hide_in.bind(thing)}
	elif thing is StealthLamp:
		action = {"Put out the lamp" if thing.is_lit else "Light the lamp": thing.set.bind(&"is_lit", not thing.is_lit)}
	elif thing is StealthTakedown and _load() == null and thing.hiding_spot == null:
		if thing.is_down:
			action = {"Pick up the body": thing.pick_up.bind(self)}
		elif thing.can_knock_out(self):
			action = {"Knock out": thing.set.bind(&"is_down", true)}
	elif thing.is_in_group(&"pickups") and thing.visible:
		action = {"Take the " + thing.name.to_lower(): _take.bind(thing)}
	return action


func _open(door: StealthDoor) -> void:
	if not door.open(self):
		noted.emit("Locked. The key must be somewhere in the house")


func _hide(spot: StealthHidingSpot) -> void:
	if spot.enter(self):
		velocity = Vector3.ZERO
		global_rotation.y = spot.global_rotation.y


func _take(pickup: Node3D) -> void:
	pickup.hide()
	_target.disguise = pickup.get_meta(&"disguise", _target.disguise)
	_target.keys += pickup.get_meta(&"keys", PackedStringArray())
	noted.emit(pickup.get_meta(&"note"))


func _hiding_spot() -> StealthHidingSpot:
	for thing: Node in _usables:
		if thing is StealthHidingSpot and thing.get_occupant() == self:
			return thing
	return null


## The body that it carries.
func _load() -> StealthTakedown:
	for thing: Node in _usables:
		if thing is StealthTakedown and thing.carrier == self:
			return thing
	return null


func _node_of(thing: Node) -> Node3D:
	return thing.owner if thing is StealthTakedown else thing


func _is_in_view(node: Node3D) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(_camera.global_position, node.global_position + Vector3.UP * 0.5, 1)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return hit.is_empty() or node.is_ancestor_of(hit.collider)
