extends Node
## What the house does about a thief: the camera calls guards over, and the alarm makes them hurry.

const ALARM_COLOR := Color(1.0, 0.25, 0.2)

## The security camera's senses.
@export var camera: StealthGuard
## The node that all the guards are under.
@export var guards: Node
## The guard who comes to see what set off the alarm.
@export var responder: StealthBehavior
@export var prize: Node3D
@export var moon: DirectionalLight3D
## The camera calls the guards who are this near to the thief.
@export_range(0.0, 50.0, 0.1, "suffix:m") var call_distance := 18.0
## Multiplies the guards' walking speed during the alarm.
@export var haste := 1.3

var _walk_speeds: Dictionary[StealthBehavior, float] = {}

@onready var _moon_color := moon.light_color


func _ready() -> void:
	for behavior: StealthBehavior in guards.find_children("*", "StealthBehavior"):
		_walk_speeds[behavior] = behavior.walk_speed


func _on_camera_target_detected(target: Node) -> void:
	if StealthServer.is_loading():
		return
	var spot := camera.get_focus_position()
	for guard: StealthGuard in guards.find_children("*", "StealthGuard"):
		if guard.global_position.distance_to(spot) <= call_distance:
			guard.report(spot, 100.0, target)


func _on_alarm_changed(is_raised: bool) -> void:
	for behavior: StealthBehavior in _walk_speeds:
		behavior.walk_speed = _walk_speeds[behavior] * (haste if is_raised else 1.0)
	moon.light_color = _moon_color.lerp(ALARM_COLOR, 0.45) if is_raised else _moon_color
	if is_raised and responder.state == &"patrol":
		responder.investigate(prize.global_position)
