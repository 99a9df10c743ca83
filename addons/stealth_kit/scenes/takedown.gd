@icon("../icons/StealthTakedown.svg")
class_name StealthTakedown
extends Node
## Lets a guard be knocked out, carried and hidden, and woken by a colleague who finds it, in 3D or 2D.
##
## Put it under a guard whose body has evidence. [method StealthServer.save_state] covers it.
## [codeblock]
## if takedown.can_knock_out(self):
##     takedown.is_down = true
## elif takedown.is_down:
##     takedown.pick_up(self)
## [/codeblock]

## It has gone down, or has got up.
signal down_changed(is_down: bool)

## Metres from a carrier's origin to the body's: on the shoulder in 3D, and dragged behind in 2D.
const _CARRIED := Vector3(0.3, 1.3, 0.1)
const _DRAGGED := Vector2(-0.7, 0.0)
## Seconds that it stands still as it gets up.
const _RISE_TIME := 1.0

## Whether it lies there. Setting it knocks it out or wakes it. It is what to synchronise.
@export var is_down := false:
	set = _set_down
## False is a kill: a colleague who finds the body does not wake it.
@export var can_wake := true
## Seconds from a colleague's arrival until it gets up.
@export_range(0.0, 30.0, 0.1, "or_greater", "suffix:s") var wake_time := 2.0
## Degrees of the arc in front of it from which [method can_knock_out] is false.
@export_range(0.0, 360.0, 1.0, "degrees") var front_angle := 180.0
## The body's collision layer while it is down. With none, others walk over it.
@export_flags_3d_physics var down_layer := 0
## The [StealthEvidence] or [StealthEvidence2D] that colleagues find: low on the body, inactive, and with
## [code]is_body[/code] on. With none, it is the first one under the body.
@export var evidence: Node

## Who carries it, or null.
var carrier: Node
## The hiding spot that it is in, or null.
var hiding_spot: Node

var _guard: Node
var _body: Node
var _standing_layer := 0
## Seconds until it wakes, or has got up. 0 if it is doing neither.
var _time_left := 0.0


func _ready() -> void:
	set_physics_process(false)
	var parent := get_parent()
	if parent is StealthGuard or parent is StealthGuard2D:
		_body = parent.get(&"body") if parent.get(&"body") != null else _body_above(parent)
	if _body == null:
		push_warning("%s: it is not under a guard with a body, so it does nothing. Move it there." % get_path())
		return
	var kind := "StealthEvidence2D" if _body is Node2D else "StealthEvidence"
	if evidence == null:
		evidence = _body.find_children("*", kind, true, false).pop_front()
	if evidence == null or not evidence.is_class(kind):
		push_warning("%s: its body has no %s, so it does nothing. Add one, or set `evidence`." % [get_path(), kind])
		return
	_guard = parent
	evidence.connect(&"reached", _on_reached)
	if is_down:
		_apply()


func _physics_process(delta: float) -> void:
	if carrier != null:
		_follow_carrier()
	elif _time_left > 0.0:
		_time_left = maxf(_time_left - delta, 0.0)
		if _time_left == 0.0:
			_on_time_up()
	else:
		set_physics_process(false)


## Whether [param attacker], a node in the guard's world, is behind it while it is on its feet and not chasing.
## How near that must be is up to your game.
func can_knock_out(attacker: Node) -> bool:
	var behavior := _behavior()
	if _guard == null or is_down or behavior != null and behavior.get(&"state") == &"chase":
		return false
	var offset: Variant = _guard.call(&"to_local", attacker.get(&"global_position"))
	if offset is Vector3:
		offset = Vector2(offset.z if _guard.get(&"use_model_front") else -offset.z, offset.x)
	return absf(rad_to_deg((offset as Vector2).angle())) >= front_angle / 2.0


## Has the body follow [param by], a node in its world. False unless it is down.
func pick_up(by: Node) -> bool:
	if not is_down or _guard == null or by == null:
		return false
	_leave_hiding_spot()
	carrier = by
	_time_left = 0.0
	evidence.set(&"active", true)
	set_physics_process(true)
	return true


## Lays it at its carrier's feet.
func drop() -> void:
	if is_instance_valid(carrier) and carrier.is_inside_tree():
		_put(carrier.get(&"global_position"))
		evidence.set(&"active", is_down)
	carrier = null


## Puts it in a [StealthHidingSpot] or [StealthHidingSpot2D], where only a guard's check finds it. False unless it is
## down and the spot is empty.
func hide_in(spot: Node) -> bool:
	if not is_down or _guard == null or spot.call(&"get_occupant") != null:
		return false
	drop()
	_leave_hiding_spot()
	if not spot.call(&"enter", _body):
		return false
	_time_left = 0.0
	_set_hiding_spot(spot)
	evidence.set(&"active", false)
	return true


func _set_down(value: bool) -> void:
	if value == is_down:
		return
	is_down = value
	if _guard != null:
		_apply()
		down_changed.emit(is_down)


func _apply() -> void:
	if is_down:
		_standing_layer = _body.get(&"collision_layer")
	_body.set(&"collision_layer", down_layer if is_down else _standing_layer)
	# A load has restored the guard, its evidence and the hiding spots already.
	if StealthServer.is_loading():
		return
	drop()
	_leave_hiding_spot()
	_guard.set(&"enabled", not is_down)
	evidence.set(&"active", is_down)
	_time_left = 0.0
	if not is_down and _guard.is_multiplayer_authority():
		_get_up()


func _get_up() -> void:
	for meter: SuspicionMeter in _guard.find_children("*", "SuspicionMeter", false, false):
		meter.suspicion = 0.0
	_guard.call(&"set_wary", true)
	if _behavior() != null:
		_behavior().call(&"change_state", &"idle")
		_wait(_RISE_TIME)


func _on_reached(_finder: Node) -> void:
	if is_down and can_wake and carrier == null and hiding_spot == null:
		_wait(maxf(wake_time, 0.001))


func _wait(seconds: float) -> void:
	_time_left = seconds
	set_physics_process(true)


func _on_time_up() -> void:
	if is_down:
		is_down = false
	elif _behavior() != null and _behavior().get(&"state") == &"idle":
		_behavior().call(&"resume")


func _follow_carrier() -> void:
	if not is_instance_valid(carrier) or not carrier.is_inside_tree():
		carrier = null
		return
	var offset: Variant = _CARRIED
	if _body is Node2D:
		offset = _DRAGGED * StealthServer.pixels_per_meter
	_body.set(&"global_position", carrier.call(&"to_global", offset))
	_body.set(&"global_rotation", carrier.get(&"global_rotation"))


func _put(place: Variant) -> void:
	_body.set(&"global_position", place)
	_body.reset_physics_interpolation()


func _set_hiding_spot(spot: Node) -> void:
	if spot == hiding_spot:
		return
	if is_instance_valid(hiding_spot):
		hiding_spot.disconnect(&"occupant_found", _on_pulled_out)
	hiding_spot = spot
	_body.set(&"visible", spot == null)
	if spot != null:
		spot.connect(&"occupant_found", _on_pulled_out)


func _leave_hiding_spot() -> void:
	if is_instance_valid(hiding_spot) and hiding_spot.call(&"get_occupant") == _body:
		hiding_spot.call(&"exit")
	_set_hiding_spot(null)


func _on_pulled_out(_finder: Node, _occupant: Node) -> void:
	_set_hiding_spot(null)
	evidence.set(&"active", true)


func _behavior() -> Node:
	for child: Node in get_parent().get_children():
		if child is StealthBehavior or child is StealthBehavior2D:
			return child
	return null


func _body_above(node: Node) -> Node:
	while node != null and not (node is CollisionObject3D or node is CollisionObject2D):
		node = node.get_parent()
	return node


func _save_stealth_state() -> Dictionary:
	return {"is_down": is_down, "time_left": _time_left, "carrier": _path(carrier), "hiding_spot": _path(hiding_spot)}


func _load_stealth_state(state: Dictionary) -> void:
	if _guard == null:
		return
	is_down = state.get("is_down") == true
	carrier = get_node_or_null(str(state.get("carrier", "")))
	_set_hiding_spot(get_node_or_null(str(state.get("hiding_spot", ""))))
	_wait(str(state.get("time_left")).to_float())


func _path(node: Variant) -> String:
	return String(get_path_to(node)) if is_instance_valid(node) and node.is_inside_tree() else ""
