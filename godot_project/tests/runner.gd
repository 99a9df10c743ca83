@tool
extends Node
## Runs the test files that `cargo xtask test` lists in res://test_plan.txt, then quits.
##
## It reports in lines that start with "@@". xtask passes the verdict, since only the log shows engine errors.

const TestCase := preload("res://tests/support/test_case.gd")
const HEARTBEAT_MSEC := 5000
const NEEDS := "\n## Needs:"

var _filter := ""
var _skip_2d := false
var _last_heartbeat := 0


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if "--run-tests" not in arguments:
		return
	_skip_2d = "--skip-2d" in arguments
	_filter = FileAccess.get_file_as_string("res://test_filter.txt")
	process_mode = PROCESS_MODE_ALWAYS
	await get_tree().process_frame
	if get_tree().current_scene == self:
		get_tree().current_scene = null  # A test may change the scene, which would free the runner.
	for file in FileAccess.get_file_as_string("res://test_plan.txt").split("\n", false):
		await _run_file(file)
	print("@@ done")
	get_tree().quit()


func _process(_delta: float) -> void:
	# Tells a slow test from a frozen engine.
	if Time.get_ticks_msec() - _last_heartbeat > HEARTBEAT_MSEC and "--run-tests" in OS.get_cmdline_user_args():
		_last_heartbeat = Time.get_ticks_msec()
		print("@@ alive")


func _run_file(file: String) -> void:
	var lacking := _needs_of(file).filter(func(need): return not TestCase.engine_has(need))
	if not lacking.is_empty():
		print("@@ begin %s\n@@ skip %s\n@@ end" % [file, lacking[0]])
		return
	var script := load("res://tests/" + file) as GDScript
	if script == null or not script.can_instantiate():
		_reject(file, "the script does not compile, or is an editor test without @tool")
		return
	var sample: Object = script.new()
	var variants: Array = sample.variants() if sample is TestCase else []
	if sample is not RefCounted:
		sample.free()
	var methods := _test_methods(script)
	if variants.is_empty() or methods.is_empty():
		_reject(file, "a test file extends test_case.gd, and has a test_* method and a variant")
		return
	for method in methods:
		for variant: String in variants:
			var title := "%s::%s" % [file, method] + ("" if variant.is_empty() else " [%s]" % variant)
			if (_filter.is_empty() or _filter in title) and not (_skip_2d and variant.begins_with("2d")):
				print("@@ begin ", title)
				await _run_test(script, method, variant)
				print("@@ end")


func _run_test(script: GDScript, method: String, variant: String) -> void:
	var tick_rate := Engine.physics_ticks_per_second
	var test: TestCase = script.new()
	test.name = "Test"
	test.variant = variant
	test.process_mode = PROCESS_MODE_PAUSABLE
	add_child(test)
	await get_tree().physics_frame

	var finished := []
	var start := Time.get_ticks_msec()
	_drive(test, method, finished)
	await get_tree().process_frame
	while finished.is_empty() and Time.get_ticks_msec() - start < test.time_limit * 1000.0:
		await get_tree().process_frame
	if finished.is_empty():
		print("@@ fail still waiting after %s real seconds (time_limit)" % test.time_limit)
	elif test.check_count == 0:
		print("@@ fail the test made no check")

	test.free()
	get_tree().paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = tick_rate
	# One whole tick, so that whatever the clean-up causes is laid at this test's door.
	await get_tree().physics_frame
	await get_tree().process_frame


func _drive(test: TestCase, method: String, finished: Array) -> void:
	for step: String in ["before_each", method, "after_each"]:
		await Callable(test, step).call()
	finished.append(true)


func _reject(file: String, reason: String) -> void:
	print("@@ begin %s\n@@ fail %s\n@@ end" % [file, reason])


## The words of the file's "## Needs:" line. It is read as text, since the file may not compile without them.
static func _needs_of(file: String) -> Array:
	var source := FileAccess.get_file_as_string("res://tests/" + file)
	if NEEDS not in source:
		return []
	return Array(source.get_slice(NEEDS, 1).get_slice("\n", 0).strip_edges().split(" ", false))


static func _test_methods(script: GDScript) -> Array[String]:
	var names: Array[String] = []
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in names:
			names.append(method.name)
	return names
