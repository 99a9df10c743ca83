extends Node
## Runs every scene that the addon ships, and both cones, in a dedicated server whose visuals are stripped.

const SCENES := "res://addons/stealth_kit/scenes/"

@export var kept_environment: Environment

@onready var _target: StealthTarget = $Player/Target
@onready var _target_2d: StealthTarget2D = $Player2D/Target
@onready var _weather: WorldEnvironment = $Weather


func _ready() -> void:
	_check(_weather.environment.sky.sky_material is PlaceholderMaterial, "the export strips materials")
	StealthServer.debug_draw = true
	var watching: Dictionary[Node, Node] = {}
	for cone: Node in [$Cone, $Cone2D]:
		cone.connect(&"target_entered", func(spotted: Node) -> void: watching[cone] = spotted)
	for file: String in ResourceLoader.list_directory(SCENES):
		if file.ends_with(".tscn"):
			await _run_scene(file)
	_check(watching.size() == 2, "both cones see their player")
	await _check_light()
	print("the server has finished")
	get_tree().quit()


func _run_scene(file: String) -> void:
	var scene: Node = (load(SCENES + file) as PackedScene).instantiate()
	if scene is StealthLightGem:
		(scene as StealthLightGem).target = _target
	elif scene is StealthIndicator:
		var guard: Node = StealthGuard2D.new() if scene.is_class("Node2D") else StealthGuard.new()
		guard.add_child(SuspicionMeter.new())
		guard.add_child(scene)
		scene = guard
	if scene is Node3D and not scene is CharacterBody3D:
		(scene as Node3D).position.y = 2.0
	add_child(scene)
	# There is no navigation mesh to walk on.
	scene.propagate_call(&"change_state", [&"idle"])
	await _ticks(60)
	for badge: StealthIndicator in scene.find_children("*", "StealthIndicator", true, false):
		_check(badge.meter.suspicion > 0.0 and badge.get(&"visible"), file + " grows suspicious")
	if scene is StealthLightGem:
		_check((scene as StealthLightGem).level == 1.0, file + " follows its target")
	print("ran ", file)
	scene.free()


## The stripped sky and torch each give a warning. What the export keeps is read as ever.
func _check_light() -> void:
	_target.use_light = true
	_target_2d.use_light = true
	await _ticks(60)
	_check(absf(_target_2d.get_light_level() - 0.3) < 0.02, "a kept texture gives its light")
	_weather.environment = kept_environment
	await _ticks(2)
	_check(absf(_target.get_light_level() - 0.2) < 0.02, "a kept sky gives its light")
	_weather.environment = null
	await _ticks(2)
	_check(absf(_target.get_light_level() - 0.3) < 0.02, "with no environment, Forward+ lights by the clear colour")


func _ticks(count: int) -> void:
	for tick: int in count:
		await get_tree().physics_frame


func _check(is_true: bool, claim: String) -> void:
	if not is_true:
		push_error("it is not so that " + claim)
