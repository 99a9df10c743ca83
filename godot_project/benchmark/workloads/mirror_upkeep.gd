extends "res://benchmark/workload.gd"
## What a mirror costs in a large level: to build, to keep while nothing changes, and to follow doors. And what the
## automatic mirror adds to one cone there, for which a copy would not pay.

const SPACING := 3.0
const DOORS := 100
## A tick at 60 Hz, in microseconds.
const TICK := 1e6 / 60.0

var _guard: StealthGuard
var _side := 0


func run() -> void:
	_side = 30 if quick else 224
	_guard = StealthGuard.new()
	add_child(_guard)
	var target := Node3D.new()
	target.add_child(StealthTarget.new())
	target.position.y = 100.0
	add_child(target)
	await _measure("bodies", _bodies())
	await _measure("cells", _cells())


func _measure(kind: String, level: Node3D) -> void:
	add_child(level)
	await ticks(5)
	await _measure_lone_cone(kind)
	var live := await _server_times(60)

	StealthServer.mirrored_layers = 1
	var building := PackedFloat64Array()
	while not StealthServer.get_stats().mirror_ready and building.size() < 3000:
		building.append_array(await _server_times(1))
	building.sort()
	await ticks(30)
	var still := await _server_times(300)
	var upkeep := _mean(still) - _mean(live)
	var following := await _swing_doors(level) - median(still)
	still.sort()
	_verify(kind)

	var figures := {
		"kind": kind,
		"shapes": _side * _side,
		"build_ticks": building.size(),
		"build_median_us": median(building),
		"build_longest_us": building[-1],
		"upkeep_us": upkeep,
		"upkeep_median_us": median(still) - median(live),
		"upkeep_share": upkeep / TICK,
		"still_longest_us": still[-1],
	}
	var summary := "%d %s: ready after %d ticks of %.1f ms (longest %.1f); "
	summary += "upkeep %.0f us, %.1f%% of a tick (longest %.1f ms)"
	var values: Array = [figures.shapes, kind, building.size(), median(building) / 1e3, building[-1] / 1e3]
	summary %= values + [upkeep, 100.0 * upkeep / TICK, still[-1] / 1e3]
	if kind == "bodies":
		figures["doors_us"] = following
		summary += "; %d moving doors add %.0f us" % [DOORS, following]
	report(summary, figures)
	StealthServer.mirrored_layers = 0
	level.free()
	await ticks(5)


func _measure_lone_cone(kind: String) -> void:
	var cone := FovMesh3D.new()
	cone.position = Vector3(_side, 1.0, _side) * SPACING / 2.0
	add_child(cone)
	var usec: Dictionary[bool, float] = {false: 0.0, true: 0.0}
	var count := 60 if quick else 900
	for is_automatic: bool in [false, true, true, false]:
		StealthServer.auto_mirror = is_automatic
		for _tick: int in count:
			cone.rotate_y(TAU / count)
			usec[is_automatic] += (await _server_times(1))[0] / (2 * count)
	cone.free()
	var ratio := usec[true] / usec[false]
	var summary := "one cone among %d %s: %.0f us a tick with no automatic mirror, %.0f us with it (%.2fx)"
	var figures := {"kind": "cone among " + kind, "live_us": usec[false], "auto_us": usec[true], "ratio": ratio}
	report(summary % [_side * _side, kind, usec[false], usec[true], ratio], figures)


## The server's own time, which leaves out the physics step and its noise.
func _server_times(count: int) -> PackedFloat64Array:
	var times := PackedFloat64Array()
	for _tick: int in count:
		await ticks(1)
		times.append(StealthServer.get_stats().tick_usec as float)
	return times


func _swing_doors(level: Node3D) -> float:
	var times := PackedFloat64Array()
	var doors := level.get_children().slice(0, DOORS)
	for _tick: int in 60:
		for door: Node3D in doors:
			door.rotate_y(0.03)
		times.append_array(await _server_times(1))
	return median(times)


func _verify(kind: String) -> void:
	for index: int in range(0, _side * _side, 97):
		_guard.position = _spot(index) + Vector3.BACK * 1.4
		var blocked := not _guard.can_see_point(_spot(index) + Vector3.FORWARD * 1.4)
		var clear := _guard.can_see_point(_spot(index) + Vector3.BACK)
		if not (blocked and clear and StealthServer.get_stats().mirror_ready):
			fail("the mirror of %s is wrong about shape %d" % [kind, index])
			return


## Each with a shape of its own, which is the costliest way to build a level.
func _bodies() -> Node3D:
	var level := Node3D.new()
	var per_body := ceili(_side * _side / _most_bodies())
	var body: StaticBody3D
	for index: int in _side * _side:
		if index < DOORS or (index - DOORS) % per_body == 0:
			body = StaticBody3D.new()
			body.collision_mask = 0
			body.position = _spot(index)
			level.add_child(body)
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.position = _spot(index) - body.position
		body.add_child(shape)
	return level


## Jolt has room for only so many.
func _most_bodies() -> float:
	if "Jolt" not in str(ProjectSettings.get_setting("physics/3d/physics_engine")):
		return 1e6
	return (ProjectSettings.get_setting("physics/jolt_physics_3d/limits/max_bodies") as float) - 2 * DOORS


func _cells() -> Node3D:
	var map := GridMap.new()
	map.cell_size = Vector3.ONE * SPACING
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	for index: int in _side * _side:
		map.set_cell_item(map.local_to_map(_spot(index)), 0)
	return map


func _spot(index: int) -> Vector3:
	return Vector3(index % _side + 0.5, 0.5, floorf(index / float(_side)) + 0.5) * SPACING


static func _mean(values: PackedFloat64Array) -> float:
	var sum := 0.0
	for value: float in values:
		sum += value
	return sum / values.size()
