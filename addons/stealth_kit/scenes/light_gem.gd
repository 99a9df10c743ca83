@tool
@icon("../icons/StealthLightGem.svg")
class_name StealthLightGem
extends Control
## A jewel for the HUD that glows as brightly as the player is lit, in 3D or 2D.
##
## Add light_gem.tscn to a [CanvasLayer], and point [member target] at the player's target node.

## How much of the gem's colour each facet shows, clockwise from the upper right.
const FACETS: Array[float] = [0.85, 0.55, 0.7, 1.0]
const CORNERS: Array[Vector2] = [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]

## A [StealthTarget] or [StealthTarget2D] with [code]use_light[/code] on.
@export var target: Node:
	set(value):
		if _announces_light(target):
			target.disconnect(&"light_level_changed", _on_light_level_changed)
		target = value
		if _announces_light(target):
			target.connect(&"light_level_changed", _on_light_level_changed)
		_start_fading()
## The gem in full darkness.
@export var dark_color := Color(0.07, 0.1, 0.2)
## The gem in full light.
@export var lit_color := Color(1.0, 0.9, 0.55)
## The setting around the gem.
@export var rim_color := Color(0.62, 0.68, 0.8)
## The shortest time from dark to fully lit. Longer is calmer, but tells the player later.
@export_range(0.01, 2.0, 0.01, "suffix:s") var fade_time := 0.25

## The light level on show, from 0 to 1.
var level := 0.0:
	set(value):
		if value != level:
			level = value
			queue_redraw()
			_start_fading()


func _ready() -> void:
	_start_fading()
	if target != null and not (target is StealthTarget or target is StealthTarget2D):
		push_warning("%s: `target` is %s. Pick the player's StealthTarget node." % [get_path(), target.name])


func _process(delta: float) -> void:
	if not is_instance_valid(target) or not target.has_method(&"get_light_level"):
		set_process(false)
		return
	var goal: float = target.call(&"get_light_level")
	level = move_toward(level, goal, delta / fade_time)
	if level == goal and _announces_light(target):
		set_process(false)


func _draw() -> void:
	var center := size / 2.0
	var color := dark_color.lerp(lit_color, level)
	for step: int in 4:
		draw_colored_polygon(_diamond(1.0 - 0.07 * step), Color(lit_color, 0.09 * level))
	var rim := _diamond(0.72)
	for index: int in 4:
		var facet := PackedVector2Array([center, rim[index], rim[(index + 1) % 4]])
		draw_colored_polygon(facet, color.darkened(1.0 - FACETS[index]))
	draw_colored_polygon(_diamond(0.38), color.lightened(0.1))
	rim.append(rim[0])
	draw_polyline(rim, rim_color, 1.5, true)


## The gem processes only while it fades to a new level.
func _start_fading() -> void:
	set_process(not Engine.is_editor_hint())


func _on_light_level_changed(_level: float) -> void:
	_start_fading()


## It takes a [Variant], since the node may have been freed.
func _announces_light(node: Variant) -> bool:
	return is_instance_valid(node) and (node is StealthTarget or node is StealthTarget2D)


func _diamond(share: float) -> PackedVector2Array:
	var points := PackedVector2Array()
	for corner: Vector2 in CORNERS:
		points.append((size + corner * share * size.max(Vector2.ONE)) / 2.0)
	return points
