extends Control
## Runs the benchmark and shows its results as they come.
##
## It runs in a second, headless copy of the game. In this one each tick waits for the clock and the screen, so the
## time from one to the next says nothing about the work.

const Relaunch := preload("res://benchmark/support/relaunch.gd")

## User arguments for the benchmark, such as the names of workloads.
@export var arguments := PackedStringArray()

var _process_id := 0
var _pipes: Array[FileAccess] = []
## For each pipe, the start of a line that has not ended yet.
var _unfinished: Array[String] = ["", ""]

@onready var _status: Label = %Status
@onready var _results: RichTextLabel = %Results


func _ready() -> void:
	if OS.is_debug_build():
		_status.text += " An exported release game gives truer figures."
	var started := OS.execute_with_pipe(OS.get_executable_path(), Relaunch.command(arguments), false)
	if started.is_empty():
		_finish("The benchmark could not be started. Run `cargo xtask bench`.")
		return
	_process_id = started["pid"]
	_pipes.assign([started["stdio"], started["stderr"]])
	# Leaves the processor to the benchmark.
	OS.low_processor_usage_mode = true


func _process(_delta: float) -> void:
	var is_running := OS.is_process_running(_process_id)
	for index: int in _pipes.size():
		_read(index)
	if not is_running:
		var has_passed := OS.get_process_exit_code(_process_id) == 0
		_finish("Finished. Esc returns to the menu." if has_passed else "It failed. Esc returns to the menu.")


func _exit_tree() -> void:
	OS.low_processor_usage_mode = false
	if _process_id != 0:
		OS.kill(_process_id)


func _read(index: int) -> void:
	var text := _unfinished[index] + _pipes[index].get_buffer(65536).get_string_from_utf8()
	var lines := Array(text.split("\n"))
	_unfinished[index] = lines.pop_back()
	for line: String in lines:
		if ": " in line and not line.begins_with("RESULT"):
			_results.add_text(line.strip_edges() + "\n")


func _finish(status: String) -> void:
	_process_id = 0
	_status.text = status
	set_process(false)
