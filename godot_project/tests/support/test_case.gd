@tool
extends Node
## The base of every in-engine test file.
##
## Each [code]test_*[/code] method runs on a fresh instance, once per variant, and may await. The instance is freed
## afterwards, with its children. A test starts just before a physics tick, and fails if it makes no check.

## The entry of [method variants] that this instance runs.
var variant := ""
## Real seconds after which the test counts as hung. A long test raises it first.
var time_limit := 60.0
## How many checks and expectations the test has made.
var check_count := 0

var _no_argument := RefCounted.new()


## Override to run each test several times. Variants that start with "2d" are not repeated on Jolt.
func variants() -> Array:
	return [""]


func before_each() -> void:
	pass


func after_each() -> void:
	pass


## Lets exactly [param count] physics ticks pass.
func ticks(count: int) -> void:
	for _tick in count:
		await Engine.get_main_loop().physics_frame


## Lets as many ticks pass as make [param duration] seconds of game time at a time scale of 1.
func seconds(duration: float) -> void:
	await ticks(_ticks_in(duration))


## Waits until [param condition] holds, asking after each tick. False if [param duration] seconds pass first.
func until(condition: Callable, duration: float) -> bool:
	for _tick in _ticks_in(duration):
		if condition.call():
			return true
		await ticks(1)
	return true if condition.call() else false


## Like every check, returns whether it held; the test goes on either way.
func check(condition: Variant, what := "") -> bool:
	return _judge(true if condition else false, what, "the condition is false")


func check_eq(actual: Variant, expected: Variant, what := "") -> bool:
	if _comparable(actual, expected) and actual == expected:
		return _judge(true, what, "")
	return _judge(false, what, "expected %s, got %s" % [_show(expected), _show(actual)])


## For numbers and vectors. NaN is near nothing.
func check_near(actual: Variant, expected: Variant, tolerance: float, what := "") -> bool:
	if _comparable(actual, expected):
		var gap: Variant = actual - expected
		if (absf(gap) if _is_number(gap) else gap.length()) <= tolerance:
			return _judge(true, what, "")
	return _judge(false, what, "expected %s within %s, got %s" % [_show(expected), tolerance, _show(actual)])


## Returns an array that gains the arguments of each later emission, as an array.
func record(source: Signal) -> Array:
	var emissions := []
	var none := _no_argument
	source.connect(
		func(a = none, b = none, c = none, d = none, e = none, f = none, g = none, h = none) -> void:
			var arguments := [a, b, c, d, e, f, g, h]
			# Naming a member ties the lambda to this test, so that it is disconnected when the test is freed.
			while not arguments.is_empty() and is_same(arguments[-1], _no_argument):
				arguments.pop_back()
			emissions.append(arguments)
	)
	return emissions


## Exactly [param count] engine errors or warnings that contain [param text] must appear during this test.
func expect_message(text: String, count := 1) -> void:
	check_count += 1
	print("@@ expect %d %s" % [count, text])


## Engine errors or warnings that contain [param text] may appear during this test.
func allow_message(text: String) -> void:
	print("@@ allow ", text)


## Whether the engine has this class or feature tag. If not, the test counts as skipped, and should return.
func needs(class_or_feature: String) -> bool:
	if engine_has(class_or_feature):
		return true
	check_count += 1
	print("@@ skip ", class_or_feature)
	return false


static func engine_has(class_or_feature: String) -> bool:
	return ClassDB.class_exists(class_or_feature) or OS.has_feature(class_or_feature)


func _judge(held: bool, what: String, detail: String) -> bool:
	check_count += 1
	if not held:
		var reason := detail if what.is_empty() else "%s: %s" % [what, detail]
		print("@@ fail %s: %s" % [_call_site(), reason.replace("\n", "\\n")])
	return held


## The failed check, then its callers. Godot 4.4 keeps no stack without a debugger, and gives the file alone.
func _call_site() -> String:
	var sites := PackedStringArray()
	for frame: Dictionary in get_stack():
		if frame.source.get_file() not in ["test_case.gd", "runner.gd"]:
			sites.append("%s:%d" % [frame.source.trim_prefix("res://"), frame.line])
		elif not sites.is_empty():
			break
	return get_script().resource_path if sites.is_empty() else ", from ".join(sites)


static func _ticks_in(duration: float) -> int:
	return roundi(duration * Engine.physics_ticks_per_second)


## GDScript raises an error on comparing unrelated types.
static func _comparable(a: Variant, b: Variant) -> bool:
	for family: Array in [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]]:
		if typeof(a) in family and typeof(b) in family:
			return true
	return typeof(a) == typeof(b)


static func _is_number(value: Variant) -> bool:
	return value is int or value is float


static func _show(value: Variant) -> String:
	return "%s (%s)" % [str(value), type_string(typeof(value))]
