@icon("../icons/StealthSweep.svg")
class_name StealthSweep
extends Node
## Swings its parent from side to side, as the head of a security camera, in 3D or 2D.
##
## The swing is centred on the way that the parent's own parent faces. It holds still while its guard sees something
## suspicious or is disabled.

## The [StealthGuard] or [StealthGuard2D] that looks through the camera.
@export var guard: Node
## That guard's meter. With none, the swing never stops to stare.
@export var meter: SuspicionMeter
## Degrees from one end of the swing to the other.
@export_range(0.0, 360.0, 0.1, "degrees") var angle := 90.0
## Seconds from one end to the other and back.
@export_range(0.1, 30.0, 0.1, "or_greater", "suffix:s") var period := 10.0
## How far through the period it is, from 0 to 1. Set it to put cameras out of step, and keep it in a saved game.
@export_range(0.0, 1.0, 0.01) var phase := 0.0


func _physics_process(delta: float) -> void:
	if not _is_held():
		phase = fposmod(phase + delta / period, 1.0)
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
