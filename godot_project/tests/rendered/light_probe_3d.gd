extends "light_probe.gd"
## A 3D probe, in an environment that starts with no ambient or reflected light.

var _environment: Environment


func variants() -> Array:
	return ["3d"]


func before_each() -> void:
	super()
	_environment = make("Environment", {"ambient_light_source": Environment.AMBIENT_SOURCE_DISABLED})
	_environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	view.find_world_3d().environment = _environment
