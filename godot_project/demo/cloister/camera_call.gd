extends Node2D
## The parent of all the guards. When the camera finds the thief out, it tells them where.

@export var camera: StealthGuard2D


func _on_camera_target_detected(target: Node) -> void:
	if StealthServer.is_loading():
		return
	for guard: StealthGuard2D in find_children("*", "StealthGuard2D"):
		if guard != camera:
			guard.report(camera.get_focus_position(), 100.0, target)
