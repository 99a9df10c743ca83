@icon("../icons/StealthLamp.svg")
class_name StealthLamp
extends Node
## A lamp that can be put out, in 3D or 2D. A guard who sees it dark walks over and lights it again.
##
## Add lamp.tscn or lamp_2d.tscn, and set [member is_lit] from your player's script. Targets' light levels follow by
## themselves, and [method StealthServer.save_state] covers it.

## It has been lit, or put out.
signal lit_changed(is_lit: bool)

## Whether it burns. It is what to synchronise.
@export var is_lit := true:
	set = _set_lit
## Whether it is evidence while it is out.
@export var keep_lit := true:
	set(value):
		keep_lit = value
		_apply()
## What is hidden while it is out: the light, with any flame under it.
@export var light: Node
## The [StealthEvidence] or [StealthEvidence2D] that guards find. Its [code]light_override[/code] should be 1, since a
## dark lamp is noticed in the dark.
@export var evidence: Node


func _ready() -> void:
	if light == null or not (evidence is StealthEvidence or evidence is StealthEvidence2D):
		push_warning("%s: it needs a `light` to hide, and a StealthEvidence as its `evidence`. Set both." % get_path())
	else:
		evidence.connect(&"reached", _on_reached)
	_apply()


func _set_lit(value: bool) -> void:
	if value != is_lit:
		is_lit = value
		_apply()
		lit_changed.emit(is_lit)


func _apply() -> void:
	if is_instance_valid(light):
		light.set(&"visible", is_lit)
	# A load has restored whether it has been found.
	if is_instance_valid(evidence) and not StealthServer.is_loading():
		evidence.set(&"active", keep_lit and not is_lit)


func _on_reached(_guard: Node) -> void:
	is_lit = is_lit or keep_lit


func _save_stealth_state() -> Dictionary:
	return {"is_lit": is_lit}


func _load_stealth_state(state: Dictionary) -> void:
	is_lit = state.get("is_lit") != false
