extends Node3D
## Shows each noise of its parent [NoiseEmitter] as a ring that spreads as far as the noise carries.

const SPREAD_TIME := 0.6

## A flat mesh with a radius of 1.
@export var ring: Mesh
@export var material: ShaderMaterial

@onready var _emitter: NoiseEmitter = get_parent()


func _ready() -> void:
	_emitter.noise_emitted.connect(_spread)


func _spread() -> void:
	var wave := MeshInstance3D.new()
	wave.mesh = ring
	wave.material_override = material.duplicate()
	wave.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	wave.top_level = true
	wave.position = Vector3(global_position.x, 0.08, global_position.z)
	wave.scale = Vector3(_emitter.radius, 1.0, _emitter.radius)
	add_child(wave)
	var tween := wave.create_tween()
	tween.tween_property(wave.material_override, ^"shader_parameter/progress", 1.0, SPREAD_TIME)
	tween.tween_callback(wave.queue_free)
