extends "res://tests/support/stage.gd"
## Calls the whole public API, as ClassDB lists it, in random order while nodes come, go, move and pause, also from
## inside handlers, loggers and scripted resources. Nothing may crash, panic, leak or leave a signal unpaired, and
## there may be no message but those that such abuse calls for.
##
## STEALTH_STORM_SEEDS in the environment runs more seeds than the two here.

const Values := preload("storm_values.gd")
const TICKS := 150
const MOST_NODES := 90
const PAIRS := {"target_spotted": 1, "target_lost": -1, "target_entered": 1, "target_exited": -1}
const LONE_PARTS := [
	"StealthEvidence", "NoiseEmitter", "FovMesh", "StealthWaypoint", "StealthTarget", "StealthHidingSpot"
]
const GUARD_PARTS := [
	"SuspicionMeter", "StealthBehavior", "FovMesh", "NoiseEmitter", "StealthState", "StealthVoice", "StealthAnimator"
]
const WALLS := ["StaticBody", "StealthCover", "StealthRestrictedArea"]
const CHARACTER := preload("res://addons/stealth_kit/scenes/character.tscn")
const TRACK_WARNINGS := "animation/warnings/check_invalid_track_paths"
const EXPECTED_MESSAGES := [
	", but must be from ",
	", but must be finite",
	", but it must be finite",
	", but it must be 0 or more",
	", but needs numbers",
	", so the states are out of order",
	", so the state would flicker",
	"Its parent is not a Node",
	"Its guard already has a meter",
	"its guard has no SuspicionMeter",
	"it must be the only behavior",
	"it is not in the tree, so its noise",
	"source is null or freed",
	"but only the first 16 count",
	"state follows suspicion",
	"there is no state",
	"set_navigation_map was given no",
	"the eye is on the floor",
	"load_state changed nothing",
	"load_state skipped nodes",
	"root must be a node in the tree",
	"where it needs a node",
	"needs a node in the tree, and a finite",
	"there is no kind of bark",
	". Leaving it as it was.",
	"but needs a Vector3 or Vector2",
	"sense_now was called while guards were looking",
	"but that must be 0 or more",
	"no guard has been recorded",
]

var _values: Values
var _nodes := []
## The nodes that are emitting or being called. Godot forbids freeing them or their ancestors.
var _busy := []
## Sightings that have yet to be lost, by the observer's instance id.
var _open := {}
var _signals := 0
var _saved := ""
var _is_calm := false
var _is_changing_tree := false


func _alive() -> Array:
	_nodes = _nodes.filter(func(node): return is_instance_valid(node))
	return _nodes


func _spot() -> Vector3:
	return Vector3(_values.random.randf_range(-8, 8), 0, _values.random.randf_range(-8, 8))


func _adopt(node: Node) -> Node:
	_nodes.append(node)
	if node.has_method("get_setup_warnings"):
		for info in ClassDB.class_get_signal_list(node.get_class(), true):
			var handler = _on_signal.bind(node, info.name)
			node.connect(info.name, handler.unbind(info.args.size()) if info.args else handler)
	return node


func _on_signal(emitter: Node, signal_name: String) -> void:
	_signals += 1
	if signal_name in PAIRS:
		var id = emitter.get_instance_id()
		_open[id] = _open.get(id, 0) + PAIRS[signal_name]
		check(_open[id] >= 0, "%s without its sighting" % signal_name)
	if _values.random.randf() < 0.15:
		_interrupt(emitter)


func _interrupt(emitter: Node = null) -> void:
	if _is_calm or _busy.size() >= 5:
		return
	_busy.append(emitter)
	check_eq(StealthServer.get_stats().size(), 12, "the server answers")
	if emitter and emitter.has_method("get_setup_warnings") and _is_going(emitter):
		_call_api(emitter)
	else:
		_act()
	_busy.pop_back()


## Godot forbids changing the tree while a part of it leaves.
func _is_going(node: Node) -> bool:
	return _is_changing_tree or (node != null and (node.is_queued_for_deletion() or _is_going(node.get_parent())))


func _spawn() -> void:
	match _values.random.randi() % 8:
		0, 1:
			var body = _adopt(add_character(_spot(), 1))
			_add_model(body)
			var guard = _adopt(add_guard({"view_angle": 200, "hearing_mode": _values.random.randi() % 3}, EYE, body))
			for part in GUARD_PARTS:
				var parent = guard.get_children().filter(func(child): return child.has_method("change_state"))
				(parent[0] if parent and part == "StealthState" else guard).add_child(_adopt(make(part)))
		2:
			_adopt(add_character(_spot()))
		3:
			_adopt(mark(_adopt(add_character(_spot(), 3))))
		4:
			_adopt(add_wall(_spot(), Vector3(3, 4, 0.4), 1, _values.pick(WALLS)))
		5:
			_adopt(place(make(_values.pick(LONE_PARTS)), _spot() + EYE))
		6:
			var door = _adopt(place(make("StealthDoor"), _spot()))
			door.leaf = _adopt(place(make("StaticBody"), Vector3(-0.6, 0, 0), door))
			place(box_shape(Vector3(1.2, 2.4, 0.1)), Vector3(0.6, 1.2, 0), door.leaf)
		7:
			add_child(_adopt(make(_values.pick(["StealthAlarm", "StealthTally"]))))


func _add_model(body: Node) -> void:
	var model = _adopt(AnimatedSprite2D.new() if is_2d else CHARACTER.instantiate())
	if is_2d:
		model.sprite_frames = SpriteFrames.new()
		["idle", "walk_down", "walk_left"].map(model.sprite_frames.add_animation)
	for part in model.get_children():
		_adopt(part).propagate_call(&"set_owner", [null])
	body.add_child(model)


func _is_free_to_go(node: Node) -> bool:
	return not _busy.any(func(other): return is_instance_valid(other) and (other == node or node.is_ancestor_of(other)))


func _disturb(node: Node) -> void:
	var other = _values.pick(_alive() + [self])
	_is_changing_tree = true
	match _values.random.randi() % 9:
		0 when _is_free_to_go(node):
			node.free()
		1:
			node.queue_free()
		2 when other != node and not node.is_ancestor_of(other) and _is_free_to_go(node):
			if node.get_parent():
				node.get_parent().remove_child(node)
			other.add_child(node)
		3 when node.get_parent() and _is_free_to_go(node):
			node.get_parent().remove_child(node)
		4:
			node.process_mode = _values.pick([PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED, PROCESS_MODE_ALWAYS])
		5:
			get_tree().paused = _values.random.randf() < 0.2
		6, 7, 8 when "position" in node:
			node.position = at(_spot() + EYE * _values.random.randf())
			face(node, _values.random.randf() * 360)
	_is_changing_tree = false


## More at once than get a path in one tick.
func _make_noises() -> void:
	for i in 30:
		ClassDB.class_call_static("NoiseEmitter2D" if is_2d else "NoiseEmitter", "emit_at", self, at(_spot()), 30 * metre)


func _call_api(object: Object) -> void:
	var properties = ClassDB.class_get_property_list(object.get_class(), true).filter(func(info): return info.type)
	var methods = ClassDB.class_get_method_list(object.get_class(), true)
	var member = _values.pick(properties + methods.filter(func(info): return not info.flags & METHOD_FLAG_VIRTUAL))
	_busy.append(object if object is Node else null)
	if member.name == "save_recording":
		object.save_recording("user://storm.stealthrec")
	elif "args" in member:
		object.callv(member.name, member.args.map(_values.of))
	else:
		object.set(member.name, _values.of(member))
	_busy.pop_back()


func _act() -> void:
	var node = _values.pick(_alive())
	var roll = _values.random.randf()
	if node == null or roll < 0.08 and _nodes.size() < MOST_NODES:
		_spawn()
	elif roll < 0.3:
		_disturb(node)
	elif roll < 0.32:
		_call_api(StealthServer)
		StealthServer.max_threads = mini(StealthServer.max_threads, 4)
	elif roll < 0.33:
		_saved = StealthServer.save_state(self)
	elif roll < 0.34 and _saved:
		check_eq(StealthServer.load_state(self, _saved), OK)
	elif roll < 0.345:
		_make_noises()
	elif roll < 0.355:
		StealthServer.sense_now(0.1)
	elif node.has_method("get_setup_warnings"):
		_call_api(node)


func _add_ground() -> void:
	add_floor()
	var mesh = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	mesh.vertices = [Vector3(-9, 0, -9), Vector3(9, 0, -9), Vector3(9, 0, 9), Vector3(-9, 0, 9)].map(at)
	mesh.add_polygon([0, 1, 2, 3])
	add_child(make("NavigationRegion", {"navigation_polygon" if is_2d else "navigation_mesh": mesh}))


func _storm(seed_value: int) -> void:
	_values.random.seed = seed_value
	_is_calm = false
	StealthServer.recording = seed_value % 2 == 0
	for i in 14:
		_spawn()
	for tick in TICKS:
		for i in 12:
			_act()
		await (get_tree().process_frame if tick % 5 == 0 else get_tree().physics_frame)
	_is_calm = true
	get_tree().paused = false
	# With every observer freed or out of the tree, every sighting must end.
	for node in _alive():
		if node.get_parent():
			node.get_parent().remove_child(node)
	await ticks(3)
	check_eq(_open.values().filter(func(count): return count != 0), [], "sightings left open")
	_alive().map(func(node): node.free())
	after_each()
	before_each()


func test_the_api_survives_a_storm():
	var seeds = maxi(2, OS.get_environment("STEALTH_STORM_SEEDS").to_int())
	time_limit = 60 * seeds
	EXPECTED_MESSAGES.map(allow_message)
	_values = Values.new()
	_values.metre = metre
	_values.nodes = _alive
	_values.interrupt = _interrupt
	# The logger would free an AnimationPlayer in the middle of its own warning, which Godot does not survive.
	ProjectSettings.set_setting(TRACK_WARNINGS, false)
	_add_ground()
	var logger = load("res://tests/support/calling_logger.gd").new() if ClassDB.class_exists("Logger") else null
	if logger:
		logger.on_message = _interrupt
		OS.call("add_logger", logger)
	for seed_value in seeds:
		await _storm(seed_value)
	if logger:
		OS.call("remove_logger", logger)
	ProjectSettings.set_setting(TRACK_WARNINGS, true)
	check(_signals > 100 * seeds, "only %d signals" % _signals)
	check_eq(StealthServer.get_stats().guards, 0)
