extends Node
## Runs the scripts in workloads/ that the user arguments select, prints their results, and quits.
##
## An argument selects every workload whose file name contains it; with none, all but the long ones run. Each result
## is a readable line, then [code]RESULT {json}[/code]. Times mean something only under
## [code]--fixed-fps 60[/code], where one tick follows another with no wait.

const Workload := preload("res://benchmark/workload.gd")
const FOLDER := "res://benchmark/workloads"
## It runs first, since it is what a game pays for a guard.
const HEADLINE := "enemies"
const SERVER_DEFAULTS: Dictionary[StringName, Variant] = {
	&"mirrored_layers": 0,
	&"mirrored_layers_2d": 0,
	&"auto_mirror": true,
	&"max_rays_per_tick": 0,
	&"max_threads": 0,
	&"recording": false,
}

var _results := 0
var _failures := 0


func _ready() -> void:
	var arguments := Array(OS.get_cmdline_user_args())
	var filters := arguments.filter(func(argument: String) -> bool: return not argument.begins_with("--"))
	var titles := _titles()
	for filter: String in filters:
		if not titles.any(func(title: String) -> bool: return filter in title):
			_fail("no workload has that in its name. There are: " + ", ".join(titles), filter)
	for title: String in titles:
		var script: GDScript = load(FOLDER.path_join(title + ".gd"))
		var workload: Workload = script.new()
		if _is_selected(title, workload.is_long(), filters):
			workload.quick = "--quick" in arguments
			await _run(title, workload)
		workload.queue_free()
		await get_tree().process_frame
	print("Finished: %d results, %d failures" % [_results, _failures])
	get_tree().quit(1 if _failures > 0 else 0)


func _run(title: String, workload: Workload) -> void:
	for option: StringName in SERVER_DEFAULTS:
		StealthServer.set(option, SERVER_DEFAULTS[option])
	workload.name = title.to_pascal_case()
	workload.reported.connect(_print_result.bind(title))
	workload.failed.connect(_fail.bind(title))
	add_child(workload)
	await get_tree().physics_frame
	var before := _results + _failures
	@warning_ignore("redundant_await")
	await workload.run()
	if _results + _failures == before:
		_fail("it gave no result", title)


func _print_result(summary: String, figures: Dictionary, title: String) -> void:
	_results += 1
	var record := {"workload": title, "physics": ProjectSettings.get_setting("physics/3d/physics_engine")}
	print("%s: %s" % [title, summary])
	print("RESULT ", JSON.stringify(record.merged(figures), "", false))


func _fail(reason: String, title: String) -> void:
	_failures += 1
	push_error("%s: %s" % [title, reason])


static func _is_selected(title: String, is_long: bool, filters: Array) -> bool:
	if is_long:
		return title in filters
	return filters.is_empty() or filters.any(func(filter: String) -> bool: return filter in title)


## An export renames scripts, and only ResourceLoader lists them under their own names.
static func _titles() -> Array[String]:
	var titles: Array[String] = []
	for file: String in ResourceLoader.list_directory(FOLDER):
		if file.get_extension() == "gd":
			titles.append(file.get_basename())
	titles.sort()
	titles.erase(HEADLINE)
	titles.push_front(HEADLINE)
	return titles
