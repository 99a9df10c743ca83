class_name LastSeen
extends Node3D
## A ghost of the player, left where a suspicious guard lost sight of them: the place that the guard will check.

## The node that all the guards are under.
@export var guards: Node

## The guard whose belief is on show.
var _witness: SuspicionMeter


func _ready() -> void:
	hide()
	for meter: SuspicionMeter in guards.find_children("*", "SuspicionMeter"):
		var guard: StealthGuard = meter.get_parent()
		guard.target_spotted.connect(hide.unbind(1))
		guard.target_lost.connect(_on_target_lost.bind(meter))


func _process(_delta: float) -> void:
	if visible and not _is_suspicious(_witness):
		hide()


func _on_target_lost(_target: Node3D, last_known_position: Vector3, meter: SuspicionMeter) -> void:
	if _is_suspicious(meter):
		_witness = meter
		global_position = last_known_position
		reset_physics_interpolation()
		show()


func _is_suspicious(meter: SuspicionMeter) -> bool:
	return meter.state != SuspicionMeter.UNAWARE and meter.suspicion > meter.suspicion_floor
