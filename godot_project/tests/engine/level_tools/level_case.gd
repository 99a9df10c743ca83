extends "res://tests/support/test_case.gd"
## Runs each test on a level in the tree, and on one that was never added to it, as a script for CI would have.

const Props := preload("res://tests/engine/level_tools/props.gd")

var level := Node3D.new()


func variants() -> Array:
	return ["in the tree", "loose"]


func before_each() -> void:
	level.name = "Level"
	if variant == "in the tree":
		add_child(level)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(level):
		level.free()
