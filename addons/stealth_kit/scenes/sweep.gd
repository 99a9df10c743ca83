@icon("../icons/StealthSweep.svg")
class_name StealthSweep
extends Node
## Swings its parent from side to side, as the head of a security camera, in 3D or 2D.
##
## The swing is centred on the way that the parent's own parent faces. It holds still while its guard sees something
## suspicious or is disabled, and then does no work until a signal lets it go on.

## The guard's signals that may end a hold, with the number of arguments of each.
const _GUARD_SIGNALS: Dictionary[StringName, int] = {
	&"enabled_changed": 0, &"target_lost": 2, &"noise_heard": 4, &"evidence_found": 1, &"tree_exited": 0
}
## The same for the meter.
const _METER_SIGNALS: Dictionary[StringName, int] = {&"suspicion_changed": 1, &"state_changed": 2, &"tree_exited": 0}

## The [StealthGuard] or [StealthGuard2D] that looks through the camera.
@export var guard: Node:
	set(value):
		guard = value
		_wake()
## That guard's meter. With none, the swing never stops to stare.
@export var meter: SuspicionMeter:
	set(value):
		meter = value
		_wake()
## Degrees from one end of the swing to the other.
@export_range(0.0, 360.0, 0.1, "degrees") var angle := 90.0:
	set(value):
		angle = value
		_wake()
## Seconds from one end to the other and back.
@export_range(0.1, 30.0, 0.1, "or_greater", "suffix:s") var period := 10.0
## How far through the period it is, from 0 to 1. Set it to put cameras out of step, and keep it in a saved game.
@export_range(0.0, 1.0, 0.01) var phase := 0.0:
	set(value):
		phase = value
		_wake()

## While it rests: the signals that it waits for, and the handler of each.
var _connections: Dictionary[Signal, Callable] = {}


func _exit_tree() -> void:
	_wake()


func _physics_process(delta: float) -> void:
	if not _is_held():
		phase = fposmod(phase + delta / period, 1.0)
	elif _connections.is_empty() and _can_rest():
		_rest()
	var turn := deg_to_rad(angle) / 2.0 * sin(phase * TAU)
	var head := get_parent()
	if head is Node3D:
		(head as Node3D).rotation.y = turn
	elif head is Node2D:
		(head as Node2D).rotation = turn


func _is_held() -> bool:
	if guard == null:
		return false
	if not guard.get(&"enabled"):
		return true
	if meter == null or meter.state == SuspicionMeter.UNAWARE:
		return false
	var suspect: Node = guard.call(&"get_focus_target")
	return suspect != null and guard.call(&"can_see", suspect)


## Out of the tree, a node can be freed with no signal.
func _can_rest() -> bool:
	var is_guard := guard is StealthGuard or guard is StealthGuard2D
	return is_guard and guard.is_inside_tree() and (meter == null or meter.is_inside_tree())


func _rest() -> void:
	set_physics_process(false)
	_listen(guard, _GUARD_SIGNALS)
	if meter != null:
		_listen(meter, _METER_SIGNALS)


func _listen(source: Node, signals: Dictionary[StringName, int]) -> void:
	for title: StringName in signals:
		var handler := _wake_unless_held.unbind(signals[title]) if signals[title] > 0 else _wake_unless_held
		source.connect(title, handler)
		_connections[Signal(source, title)] = handler


func _wake_unless_held() -> void:
	if not (_can_rest() and _is_held()):
		_wake()


## Leaves alone a sweep that is not resting, which the game may have stopped.
func _wake() -> void:
	if _connections.is_empty():
		return
	for source: Signal in _connections:
		if is_instance_valid(source.get_object()):
			source.disconnect(_connections[source])
	_connections.clear()
	set_physics_process(true)
