extends "res://benchmark/workload.gd"
## What recording adds to the kit's own tick: the same scene with it off and on, in turns.
##
## A turn's cost is the mean, since samples are taken in some ticks only. Turns come in pairs, half of them with
## recording first. The ratio is the geometric mean of the two halves' medians, so that coming first counts for nothing.
## The guards have no cones, which would make the tick dearer and the share smaller.

const Garrison := preload("res://benchmark/garrison.gd")
## Ticks for the walls to be copied, which happens once for each level. Then those that are timed.
const WARM_UP := 36
const TURN := 120

var _level: Garrison
var _pivot: Node3D
var _is_hunted := false
var _time := 0.0


func run() -> void:
	var count := 10 if quick else 100
	await _build(count)
	await _compare("%d guards on patrol" % count, _level.guards)
	StealthServer.mirrored_layers = 1
	for behavior: StealthBehavior in _level.behaviors:
		behavior.move_mode = StealthBehavior.MOVE_NAVIGATION
	await _compare("%d guards on patrol, tuned" % count, _level.guards)

	StealthServer.mirrored_layers = 0
	await _build(count)
	_start_hunt()
	await _compare("%d guards in a hunt" % count, _level.guards)

	for scene: Vector2i in [Vector2i(30, 0), Vector2i(10 * count, 0), Vector2i(10 * count, 1)]:
		StealthServer.mirrored_layers = scene.y
		await _build(count)
		var sensors := _replace_with_sensors(scene.x)
		_start_hunt()
		await _compare("%d sensors%s" % [scene.x, ", mirrored" if scene.y else ""], sensors)


func _physics_process(delta: float) -> void:
	_time += delta
	if _is_hunted:
		var centre := Vector3(1, 0, 1) * _level.side / 2
		_level.player.position = centre + Vector3.RIGHT.rotated(Vector3.UP, _time * 12 / _level.side) * _level.side / 3
	if is_instance_valid(_pivot):
		_pivot.rotation.y = sin(_time * 0.1) * 0.5


func _build(count: int) -> void:
	_is_hunted = false
	if _level != null:
		_level.free()
		await ticks(10)
	_level = Garrison.new()
	add_child(_level)
	await _level.build(count, seeded(1))


## The player runs round the level, with footsteps.
func _start_hunt() -> void:
	var feet := NoiseEmitter.new()
	feet.step_distance = 1.5
	_level.player.add_child(feet)
	_level.player.collision_mask = 0
	_is_hunted = true


## Guards with a meter and nothing else, which turn together.
func _replace_with_sensors(count: int) -> Array[StealthGuard]:
	for body: CharacterBody3D in _level.bodies:
		body.free()
	_pivot = Node3D.new()
	_pivot.position = Vector3(1, 0, 1) * _level.side / 2
	_level.add_child(_pivot)
	var sensors: Array[StealthGuard] = []
	var random := seeded(2)
	for _index: int in count:
		sensors.append(StealthGuard.new())
		sensors[-1].position = Vector3(random.randf() - 0.5, 0, random.randf() - 0.5) * _level.side + Vector3.UP * 1.6
		sensors[-1].rotation.y = random.randf() * TAU
		sensors[-1].add_child(SuspicionMeter.new())
		_pivot.add_child(sensors[-1])
	return sensors


func _compare(title: String, guards: Array[StealthGuard]) -> void:
	var ratios: Array[PackedFloat64Array] = [PackedFloat64Array(), PackedFloat64Array()]
	var costs := PackedFloat64Array()
	StealthServer.clear_recording()
	var start := StealthServer.get_recording_time()
	for pair: int in 2 if quick else 30:
		var moment := _time
		var first := await _turn(pair % 2 == 0)
		# A tick costs more where the player is among more guards, so both turns take the same stretch of its way.
		_time = moment
		var second := await _turn(pair % 2 == 1)
		ratios[pair % 2].append(first / second if pair % 2 == 0 else second / first)
		costs.append(second if pair % 2 == 0 else first)
	var bytes: float = StealthServer.get_stats()["recording_bytes"]
	var rate := bytes / guards.size() / (StealthServer.get_recording_time() - start)
	StealthServer.recording = false
	if guards.any(func(guard: StealthGuard) -> bool: return guard.get_suspicion_history(600).is_empty()):
		fail("%s: some have no history" % title)
	var ratio := sqrt(median(ratios[0]) * median(ratios[1]))
	report(
		(
			"%s: recording adds %.1f%% to a tick of %.0f µs, and holds %.1f MiB (%.0f bytes a second for each)"
			% [title, 100 * (ratio - 1), median(costs), bytes / (1 << 20), rate]
		),
		{"scene": title, "ratio": ratio, "tick_usec": median(costs), "bytes": bytes}
	)


func _turn(is_recording: bool) -> float:
	StealthServer.recording = is_recording
	await ticks(WARM_UP)
	var total := 0.0
	for _tick: int in TURN:
		await get_tree().physics_frame
		total += StealthServer.get_stats()["tick_usec"]
	return total / TURN
