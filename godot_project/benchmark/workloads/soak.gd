extends "res://benchmark/workload.gd"
## An hour of game time with 200 guards, an intruder and noises. Memory must stay flat, and no guard may get stuck.
##
## The environment variables SOAK_GUARDS and SOAK_SECONDS give another size.

const Garrison := preload("res://benchmark/garrison.gd")

## Seconds of trouble in each round, and the most that guards may then take to be back on their routes.
const TROUBLE := 20
const CALM := 100
## A guard that stays within a metre for this many seconds is stuck. No route here has a wait.
const STUCK := 30
## What memory may grow by over the second half of the run.
const MOST_GROWTH := 2 << 20

var _garrison: Garrison
var _random := seeded(2)
var _anchors := PackedVector3Array()
var _stood := PackedInt32Array()
var _longest_stand := 0
var _seconds := 0
var _entered: Dictionary[StringName, int] = {}
## The guards that have reached a waypoint since their last change of state.
var _on_route: Dictionary[int, bool] = {}


func is_long() -> bool:
	return true


func run() -> void:
	var count := 6 if quick else _setting("SOAK_GUARDS", 200)
	var duration := 30 if quick else _setting("SOAK_SECONDS", 3600)
	_garrison = Garrison.new()
	add_child(_garrison)
	await _garrison.build(count, seeded(1))
	_anchors.resize(count)
	_stood.resize(count)
	for index: int in count:
		_garrison.behaviors[index].search_time = 5.0 if quick else 20.0
		_garrison.behaviors[index].state_changed.connect(_on_state_changed.bind(index))
		_garrison.behaviors[index].waypoint_reached.connect(func(_at: int) -> void: _on_route[index] = true)

	var halfway := PackedInt64Array()
	while _seconds < duration:
		await _round()
		if halfway.is_empty() and _seconds * 2 >= duration:
			halfway = _memory()
	var growth := [_memory()[0] - halfway[0], _memory()[1] - halfway[1]]
	if growth.max() > MOST_GROWTH:
		fail("memory grew by %d bytes in the engine and %d in the process" % growth)
	if _longest_stand >= STUCK:
		fail("a guard stood for %d s" % _longest_stand)
	for state: StringName in [&"alert", &"chase", &"search", &"return"]:
		if not _entered.has(state):
			fail("no guard entered %s" % state)
	report(
		(
			"%d guards for %d s: the longest stand is %d s, and the second half grew the process by %d KiB"
			% [count, _seconds, _longest_stand, growth[1] >> 10]
		),
		{
			"guards": count,
			"seconds": _seconds,
			"longest_stand": _longest_stand,
			"engine_growth": growth[0],
			"process_growth": growth[1],
			"states_entered": _entered,
		}
	)


static func _setting(variable: String, default: int) -> int:
	return OS.get_environment(variable).to_int() if OS.has_environment(variable) else default


## An intruder shows up here and there and throws stones, then leaves until every guard is back on its route.
func _round() -> void:
	var centre := Vector3(0.5, 0, 0.5) * _garrison.side
	for second: int in TROUBLE:
		NoiseEmitter.emit_at(_garrison.player, _garrison.random_place(centre, centre.x), 10.0, _random.randf(), &"stone")
		if second % 5 == 0:
			var witness := _garrison.bodies[_random.randi() % _garrison.bodies.size()]
			_garrison.player.position = _garrison.random_place(witness.position - witness.basis.z * 4, 1.0)
		await _pass_a_second()
	_garrison.player.position = Vector3(-100, 0, -100)
	_on_route.clear()
	for _second: int in CALM:
		await _pass_a_second()
		if _on_route.size() == _garrison.bodies.size():
			return
	for index: int in _garrison.bodies.size():
		if not _on_route.has(index):
			var facts := [index, _garrison.bodies[index].position, _garrison.behaviors[index].state, _seconds]
			fail("guard %d is at %s in %s at %d s, and not back on its route" % facts)


func _pass_a_second() -> void:
	await ticks(Engine.physics_ticks_per_second)
	_seconds += 1
	if _seconds % 300 == 0:
		print("soak: %d s, %d KiB resident, longest stand %d s" % [_seconds, _memory()[1] >> 10, _longest_stand])
	for index: int in _anchors.size():
		var place := _garrison.bodies[index].position
		if place.distance_to(_anchors[index]) > 1.0 or _garrison.guards[index].can_see(_garrison.player):
			_anchors[index] = place
			_stood[index] = 0
		_longest_stand = maxi(_longest_stand, _stood[index])
		_stood[index] += 1


func _on_state_changed(_previous: StringName, current: StringName, index: int) -> void:
	_entered[current] = _entered.get(current, 0) + 1
	_on_route.erase(index)


## Bytes in use by the engine, which only a debug build counts, and by the process, which only Linux tells.
func _memory() -> PackedInt64Array:
	var resident := 0
	var status := FileAccess.open("/proc/self/statm", FileAccess.READ)
	if status != null:
		resident = status.get_line().get_slice(" ", 1).to_int() * 4096
	return PackedInt64Array([OS.get_static_memory_usage(), resident])
