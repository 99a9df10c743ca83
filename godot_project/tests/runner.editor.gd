@tool
extends EditorPlugin
## Starts the test runner inside the editor, once the editor has finished loading the project.

const Runner := preload("res://tests/runner.gd")
## The editor restores its layout and open scenes in the frames after its first scan.
const SETTLING_FRAMES := 10


func _ready() -> void:
	var quiet_frames := 0
	while quiet_frames < SETTLING_FRAMES:
		await get_tree().process_frame
		quiet_frames = 0 if EditorInterface.get_resource_filesystem().is_scanning() else quiet_frames + 1
	var runner := Runner.new()
	runner.name = "Runner"
	add_child(runner)
