class_name Door
extends Usable
## Blocks sight, sound and the way while it is shut. Guards let themselves through, and notice one that is left open.

const SWING_TIME := 0.3

var is_open := false:
	set = _set_open

var _swing: Tween
var _settled_tick := 0

@onready var _hinge: Node3D = $Hinge
@onready var _barrier: CollisionShape3D = $Barrier/CollisionShape3D
@onready var _evidence: StealthEvidence = $StealthEvidence


func get_prompt() -> String:
	return "Close the door" if is_open else "Open the door"


func use() -> void:
	is_open = not is_open
	_evidence.active = is_open


## A guard that a load takes out of the doorway is reported as leaving a few ticks later, and must not shut the door.
func before_load() -> void:
	_settled_tick = Engine.get_physics_frames() + 4


func _set_open(value: bool) -> void:
	is_open = value
	# Deferred, since shapes cannot change while physics reports who has entered an area.
	_barrier.set_deferred(&"disabled", is_open)
	if _swing != null:
		_swing.kill()
	_swing = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_trans(Tween.TRANS_SINE)
	_swing.tween_property(_hinge, ^"rotation:y", PI * 0.55 if is_open else 0.0, SWING_TIME)


func _on_guard_entered(_guard: Node3D) -> void:
	is_open = true


func _on_guard_exited(_guard: Node3D) -> void:
	if is_inside_tree() and Engine.get_physics_frames() >= _settled_tick and not has_overlapping_bodies():
		is_open = false
		_evidence.active = false
