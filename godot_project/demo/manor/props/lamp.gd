class_name Lamp
extends Usable
## A lamp that the player can put out. A guard who sees it dark walks over and lights it again.
##
## The player's light level follows the [OmniLight3D] by itself, so hiding the light is all it takes.

var is_lit := true:
	set = _set_lit

@onready var _light: OmniLight3D = $OmniLight3D
@onready var _flame: MeshInstance3D = $Flame
@onready var _evidence: StealthEvidence = $StealthEvidence


func get_prompt() -> String:
	return "Put out the lamp" if is_lit else "Light the lamp"


func use() -> void:
	is_lit = not is_lit


func _set_lit(value: bool) -> void:
	is_lit = value
	_light.visible = is_lit
	_flame.visible = is_lit
	_evidence.active = not is_lit


func _on_guard_entered(_guard: Node3D) -> void:
	is_lit = true
