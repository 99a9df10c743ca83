@icon("../icons/StealthSuspicionArcs.svg")
class_name StealthSuspicionArcs
extends Control
## Arcs round the centre of the screen that point at suspicious guards and fill with their suspicion, in 3D or 2D.
##
## Add suspicion_arcs.tscn to a [CanvasLayer], and point [member target] at the player. In 3D, up is where the camera
## looks. With no suspicious guard it does no more than look for one, five times a second.

const _SEARCH_PERIOD := 0.2

## The player's body or target node.
@export var target: Node
## Pixels from the centre to the arcs.
@export_range(8.0, 400.0, 1.0, "or_greater", "suffix:px") var radius := 110.0
## Of an arc's line.
@export_range(1.0, 32.0, 0.5, "suffix:px") var thickness := 7.0
## The length of a full arc.
@export_range(5.0, 120.0, 1.0, "degrees") var arc_angle := 40.0
## For each of a meter's states, from unaware to chase.
@export var colors: Array[Color] = [
	Color(0.92, 0.95, 1.0), Color(1.0, 0.84, 0.25), Color(1.0, 0.55, 0.15), Color(1.0, 0.22, 0.2)
]

var _meters: Array[SuspicionMeter] = []
var _until_search := 0.0


func _ready() -> void:
	if target != null and not (target is Node3D or target is Node2D):
		push_warning("%s: `target` is %s, which has no position. Pick the player." % [get_path(), target.name])


func _process(delta: float) -> void:
	if not _meters.is_empty():
		queue_redraw()
	_until_search -= delta
	if _until_search <= 0.0:
		_until_search = _SEARCH_PERIOD
		_find_meters()


func _draw() -> void:
	var half := deg_to_rad(arc_angle) / 2.0
	for arc: Dictionary in get_arcs():
		var angle: float = arc.angle
		var filled: float = half * arc.fill
		var color: Color = colors[mini(arc.state, colors.size() - 1)] if not colors.is_empty() else Color.WHITE
		draw_arc(size / 2.0, radius, angle - half, angle + half, 16, Color(0.0, 0.0, 0.0, 0.5), thickness + 3.0, true)
		draw_arc(size / 2.0, radius, angle - filled, angle + filled, 16, color, thickness, true)
		var outward := Vector2.from_angle(angle) * thickness
		var base := size / 2.0 + Vector2.from_angle(angle) * (radius + thickness)
		var tip := PackedVector2Array([base + outward.orthogonal(), base + outward * 1.4, base - outward.orthogonal()])
		draw_colored_polygon(tip, color)


## What is on show, for drawing of your own: each arc's [code]guard[/code], its [code]angle[/code] on the screen in
## radians, its [code]fill[/code] from 0 to 1, and its meter's [code]state[/code].
func get_arcs() -> Array[Dictionary]:
	var arcs: Array[Dictionary] = []
	if not _has_target():
		return arcs
	for meter: Variant in _meters:
		if is_instance_valid(meter) and meter.is_inside_tree() and _suspicion(meter) > 0.0:
			var guard: Node = meter.get_parent()
			var fill := minf(_suspicion(meter) / maxf(meter.chase_threshold, 1.0), 1.0)
			arcs.append({"guard": guard, "angle": _angle_to(guard), "fill": fill, "state": meter.state})
	return arcs


func _has_target() -> bool:
	return is_instance_valid(target) and target.is_inside_tree() and (target is Node3D or target is Node2D)


func _find_meters() -> void:
	_meters.clear()
	if not _has_target():
		return
	for guard: Node in StealthServer.get_guards(target):
		for index: int in guard.get_child_count():
			var meter := guard.get_child(index) as SuspicionMeter
			if meter != null:
				if meter.suspicion > 0.0:
					_meters.append(meter)
				break


## A guard who is after somebody else counts only what it holds against the target.
func _suspicion(meter: SuspicionMeter) -> float:
	var guard := meter.get_parent()
	if not (guard is StealthGuard or guard is StealthGuard2D) or not guard.get(&"enabled"):
		return 0.0
	return meter.suspicion if guard.call(&"get_focus_target") == null else guard.call(&"get_suspicion_of", target)


func _angle_to(guard: Node) -> float:
	if guard is Node2D and target is Node2D:
		var from := (target as Node2D).get_global_transform_with_canvas().origin
		return from.angle_to_point((guard as Node2D).get_global_transform_with_canvas().origin)
	if not (guard is Node3D and target is Node3D):
		return 0.0
	var camera := target.get_viewport().get_camera_3d()
	var right := camera.global_basis.x if camera != null else Vector3.RIGHT
	var offset := (guard as Node3D).global_position - (target as Node3D).global_position
	return Vector2(right.x, right.z).angle_to(Vector2(offset.x, offset.z))
