extends "res://benchmark/workload.gd"
## The cost of each target, piece of evidence, cover, light and noise, in a level and in one ten times as large. Then
## that of targets in a row, on their own layer and on the obstacle layer.
##
## Each plot of the level has a guard, a target in its view, and one more of the kind that is measured.

const KINDS: Array[String] = ["targets", "evidence", "covers", "lights", "noises"]
const PLOT := 12.0
const EYE := Vector3(0.0, 1.6, 0.0)
const AHEAD := Vector3(0.0, 0.0, -4.0)
const OBSTACLE_LAYER := 1
const TARGET_LAYER := 2
const TIMED_TICKS := 30
## A cost is the best of these, taken in turns.
const ROUNDS := 5

var _capsule := CapsuleShape3D.new()
var _level: Node3D
var _guards: Array[StealthGuard] = []
var _targets: Array[StealthTarget] = []
var _evidence: Array[StealthEvidence] = []
var _emitters: Array[NoiseEmitter] = []
var _events := 0


func run() -> void:
	var count := 50 if quick else 400
	for kind: String in KINDS:
		var few := INF
		var many := INF
		for _round: int in 1 if quick else ROUNDS:
			few = minf(few, await _time_plots(kind, count))
			many = minf(many, await _time_plots(kind, count * 10))
		var summary := "%d %s, then ten times as many: %.2f to %.2f µs each (%.2fx)"
		var figures := {"kind": kind, "count": count, "base_us": few, "us": many, "growth": many / few}
		report(summary % [count, kind, few, many, many / few], figures)
	for length: int in [10, 100]:
		var own := INF
		var shared := INF
		for _round: int in 1 if quick else ROUNDS:
			own = minf(own, await _time_row(length, TARGET_LAYER))
			shared = minf(shared, await _time_row(length, OBSTACLE_LAYER))
		var summary := "%d targets in a row: %.2f µs each on their own layer, %.2f on the obstacle layer (%.2fx)"
		var figures := {"kind": "row", "count": length, "own_us": own, "obstacle_us": shared, "ratio": shared / own}
		report(summary % [length, own, shared, shared / own], figures)


func _time_plots(kind: String, count: int) -> float:
	_start_level()
	var side := ceili(sqrt(count))
	for index: int in count:
		_add_plot(kind, Vector3(index % side, 0.0, floorf(float(index) / side)) * PLOT)
	var usec := await _time_level()
	var working := 0
	for index: int in count:
		working += int(_has_effect(kind, index))
	if working != count or (kind in ["evidence", "noises"] and _events < count * TIMED_TICKS / 2.0):
		fail("of %d %s, %d had their effect, with %d signals" % [count, kind, working, _events])
	_level.free()
	return usec / count


func _add_plot(kind: String, spot: Vector3) -> void:
	var guard := _add_guard(spot, 8.0)
	var target := _add_target(spot + AHEAD, TARGET_LAYER)
	match kind:
		"evidence":
			_evidence.append(_put(StealthEvidence.new(), spot + AHEAD + EYE + Vector3.RIGHT))
			guard.evidence_found.connect(_count_event.unbind(1))
		"covers":
			var cover := StealthCover.new()
			cover.collision_layer = 0
			cover.collision_mask = 0
			_put(_with_capsule(cover), spot + AHEAD)
		"lights":
			target.use_light = true
			_put(OmniLight3D.new(), spot + AHEAD + Vector3(1.0, 2.0, 0.0))
		"noises":
			var emitter := NoiseEmitter.new()
			emitter.radius = 6.0
			_emitters.append(_put(emitter, spot + AHEAD))
			guard.noise_heard.connect(_count_event.unbind(4))


func _has_effect(kind: String, index: int) -> bool:
	var is_seen := _guards[index].can_see(_targets[index].get_parent())
	if kind == "lights":
		return _targets[index].get_light_level() > 0.3
	return is_seen != (kind == "covers")


func _time_row(length: int, layer: int) -> float:
	_start_level()
	var guard := _add_guard(Vector3.ZERO, length * 1.5 + 10.0)
	for index: int in length:
		_add_target(AHEAD + Vector3.FORWARD * index * 1.5, layer)
	var usec := await _time_level()
	if guard.get_visible_targets().size() != length:
		fail("of %d targets in a row, %d are seen" % [length, guard.get_visible_targets().size()])
	_level.free()
	return usec / length


func _start_level() -> void:
	_level = Node3D.new()
	add_child(_level)
	for list: Array in [_guards, _targets, _evidence, _emitters]:
		list.clear()
	_events = 0


## The microseconds of the kit's own tick. In each, all evidence is there to be found and every emitter sounds.
func _time_level() -> float:
	await ticks(5)
	var times := PackedFloat64Array()
	for _tick: int in TIMED_TICKS:
		for evidence: StealthEvidence in _evidence:
			evidence.active = true
		for emitter: NoiseEmitter in _emitters:
			emitter.emit_noise()
		await ticks(1)
		times.append(StealthServer.get_stats().tick_usec)
	return median(times)


func _add_guard(spot: Vector3, view_distance: float) -> StealthGuard:
	var guard := StealthGuard.new()
	guard.view_distance = view_distance
	_guards.append(_put(guard, spot + EYE))
	return guard


func _add_target(spot: Vector3, layer: int) -> StealthTarget:
	var body := CharacterBody3D.new()
	body.collision_layer = layer
	body.collision_mask = 0
	_targets.append(StealthTarget.new())
	body.add_child(_targets[-1])
	_put(_with_capsule(body), spot)
	return _targets[-1]


func _with_capsule(body: Node3D) -> Node3D:
	var shape := CollisionShape3D.new()
	shape.shape = _capsule
	shape.position.y = 1.0
	body.add_child(shape)
	return body


func _put(node: Node3D, spot: Vector3) -> Node3D:
	node.position = spot
	_level.add_child(node)
	return node


func _count_event() -> void:
	_events += 1
