extends "res://benchmark/support/sight_contest.gd"
## The memory of a guard and its meter, beyond that of the plain Node3D and Node that they extend.
##
## Godot's own counter misses the extension's heap, so this reads the process's resident size, which needs Linux. It
## measures in a fresh process, since this one would first reuse what other workloads have freed.

const Relaunch := preload("res://benchmark/support/relaunch.gd")
const PROBE := "--memory-probe"
const STATUS := "/proc/self/status"


func run() -> void:
	if OS.get_name() != "Linux":
		report("not measured, since it needs Linux", {})
	elif PROBE in OS.get_cmdline_user_args():
		await _probe()
	else:
		_relaunch()


func _relaunch() -> void:
	var output: Array = []
	OS.execute(OS.get_executable_path(), Relaunch.command(["memory", PROBE, "--quick" if quick else PROBE]), output)
	for line: String in "".join(output).split("\n"):
		if line.begins_with("RESULT "):
			var figures: Dictionary = JSON.parse_string(line.trim_prefix("RESULT "))
			report(_summary(figures), figures)


func _probe() -> void:
	var setup := setup_for(500 if quick else 10_000)
	var arena := Arena.new(false, setup.tiles, setup.tiles)
	add_child(arena)
	var random := seeded(1)
	for index: int in setup.tiles * setup.targets_per_tile:
		arena.scatter(make_target("live"), index % setup.tiles, 1.0, random, self)
	# A first batch of each pays for what is set up once, and fills the holes that loading has left in the heap.
	await _bytes_each(arena, setup.tiles, setup.agents, _plain_pair)
	await _bytes_each(arena, setup.tiles, 10, _guard_pair)
	var plain := await _bytes_each(arena, setup.tiles, setup.agents, _plain_pair)
	var guard := await _bytes_each(arena, setup.tiles, setup.agents, _guard_pair)
	var figures := {"guards": setup.agents, "plain_nodes_bytes": plain, "extra_bytes": guard - plain}
	report(_summary(figures), figures)


func _bytes_each(arena: Arena, tiles: int, count: int, make: Callable) -> int:
	var random := seeded(count)
	var before := _resident_bytes()
	for index: int in count:
		arena.scatter(make.call(), index % tiles, EYE_HEIGHT, random, self)
	await ticks(10)
	return roundi(float(_resident_bytes() - before) / count)


static func _plain_pair() -> Node:
	var node := Node3D.new()
	node.add_child(Node.new())
	return node


static func _guard_pair() -> Node:
	var guard := StealthGuard.new()
	guard.add_child(SuspicionMeter.new())
	return guard


static func _resident_bytes() -> int:
	var file := FileAccess.open(STATUS, FileAccess.READ)
	while not file.eof_reached():
		var line := file.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return 0


static func _summary(figures: Dictionary) -> String:
	var text := "%d guards with meters: %d bytes each, beyond the %d of Godot's two plain nodes"
	return text % [figures["guards"], figures["extra_bytes"], figures["plain_nodes_bytes"]]
