extends Node
## The base of every script in workloads/. Override [method run], and call [method report] once per result.
##
## A workload gets a fresh node, which is freed afterwards with its children. It starts with StealthServer's
## settings at their defaults, and need not restore them.

signal reported(summary: String, figures: Dictionary)
signal failed(reason: String)

## True under the user argument [code]--quick[/code]: small counts, to check a workload and not to measure.
var quick := false


## Override to give true if the workload takes minutes. It then runs only when its whole name is given.
func is_long() -> bool:
	return false


## Override. It may await.
func run() -> void:
	pass


## Gives one result: a sentence for people, and the same as numbers for programs.
func report(summary: String, figures: Dictionary) -> void:
	reported.emit(summary, figures)


## Fails the whole run, for a wrong answer. Being slow is never a failure.
func fail(reason: String) -> void:
	failed.emit(reason)


func ticks(count: int) -> void:
	for _tick: int in count:
		await get_tree().physics_frame


## The microseconds that each of the next [param count] ticks takes, with everything that the engine does in it.
func time_ticks(count: int) -> PackedFloat64Array:
	var times := PackedFloat64Array()
	times.resize(count)
	await get_tree().physics_frame
	var start := Time.get_ticks_usec()
	for tick: int in count:
		await get_tree().physics_frame
		var end := Time.get_ticks_usec()
		times[tick] = end - start
		start = end
	return times


static func median(values: PackedFloat64Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


static func seeded(value: int) -> RandomNumberGenerator:
	var random := RandomNumberGenerator.new()
	random.seed = value
	return random
