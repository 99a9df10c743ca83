@icon("../icons/StealthMinimap.svg")
class_name StealthMinimap
extends Control
## A map of the floor round the player, with the guards and their cones, in 3D or 2D.
##
## Add minimap.tscn to a [CanvasLayer], and point [member target] at the player. The floor is the navigation mesh, and a
## cone is the outline of a guard's [FovMesh3D] or [FovMesh2D], which may be hidden in the world.

const Floor := preload("minimap_floor.gd")

## The player's body or target node.
@export var target: Node
## Metres from the centre to the nearer edge. In 2D a metre is [member StealthServer.pixels_per_meter].
@export_range(1.0, 100.0, 0.5, "or_greater", "suffix:m") var distance := 12.0
## In 3D, whether up is where the camera looks. Otherwise it is -Z.
@export var turns_with_camera := true
## Floors and guards that are further than this above or below the target are left out.
@export_range(0.1, 20.0, 0.1, "or_greater", "suffix:m") var storey_height := 2.0

@export_group("Colors")
## Where nobody can walk.
@export var background_color := Color(0.03, 0.04, 0.08, 0.8)
## Where guards can.
@export var floor_color := Color(0.25, 0.3, 0.42)
## The mark in the centre.
@export var target_color := Color(0.5, 0.85, 1.0)
## Of guards and cones, for each of a meter's states from unaware to chase.
@export var colors: Array[Color] = [
	Color(0.25, 0.9, 0.62), Color(1.0, 0.84, 0.25), Color(1.0, 0.55, 0.15), Color(1.0, 0.22, 0.2)
]

var _floor := Floor.new()


func _ready() -> void:
	if target != null and not (target is Node3D or target is Node2D):
		push_warning("%s: `target` is %s, which has no position. Pick the player." % [get_path(), target.name])


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), background_color)
	if not _has_target():
		return
	var to_map := _plan_to_map()
	_floor.update(target, storey_height)
	if _floor.mesh.get_surface_count() > 0:
		draw_mesh(_floor.mesh, null, to_map, floor_color)
	for guard: Node in get_shown_guards():
		_draw_guard(guard, to_map)
	var ahead := to_map.basis_xform(_facing()).normalized() * 6.0
	var tail := size / 2.0 - ahead * 0.7
	var sides := ahead.orthogonal() * 0.7
	draw_colored_polygon(PackedVector2Array([size / 2.0 + ahead, tail + sides, tail - sides]), target_color)


## Where a [Vector3] or [Vector2] of the target's world is on the map, for marks of your own.
func to_map_position(position_in_world: Variant) -> Vector2:
	return _plan_to_map() * Floor.on_plan(position_in_world) if _has_target() else size / 2.0


## The enabled guards on the target's storey whose cones may reach the map.
func get_shown_guards() -> Array[Node]:
	var shown: Array[Node] = []
	if not _has_target():
		return shown
	var centre: Variant = target.get(&"global_position")
	var reach := size.length() / 2.0 / _scale()
	for guard: Node in StealthServer.get_guards(target):
		if (guard is Node3D) != (target is Node3D):
			continue
		var offset: Variant = guard.get(&"global_position") - centre
		var is_near: bool = Floor.on_plan(offset).length() < reach + guard.get(&"view_distance")
		# A guard's own node is its eye, at about 1.6 m.
		if is_near and guard.get(&"enabled") and (offset is Vector2 or absf(offset.y - 1.6) <= storey_height):
			shown.append(guard)
	return shown


func _draw_guard(guard: Node, to_map: Transform2D) -> void:
	var state := 0
	var outline: Variant = []
	for child: Node in guard.get_children():
		if child is SuspicionMeter:
			state = (child as SuspicionMeter).state
		elif child is FovMesh3D or child is FovMesh2D:
			outline = child.call(&"get_outline")
	var color: Color = colors[mini(state, colors.size() - 1)] if not colors.is_empty() else Color.WHITE
	var eye := to_map * Floor.on_plan(guard.get(&"global_position"))
	var points := PackedVector2Array([eye])
	var corners := PackedInt32Array()
	# Triangles from the eye, since an outline that hugs a wall is no simple polygon.
	for index: int in outline.size():
		points.append(to_map * Floor.on_plan(outline[index]))
		corners.append_array([0, index + 1, (index + 1) % outline.size() + 1])
	if not corners.is_empty():
		RenderingServer.canvas_item_add_triangle_array(get_canvas_item(), corners, points, [Color(color, 0.35)])
	draw_circle(eye, 3.5, color, true, -1.0, true)


func _has_target() -> bool:
	return is_instance_valid(target) and target.is_inside_tree() and (target is Node3D or target is Node2D)


## Pixels of the map in a unit of the world.
func _scale() -> float:
	var reach := maxf(distance, 0.01) * (StealthServer.pixels_per_meter if target is Node2D else 1.0)
	return maxf(minf(size.x, size.y), 1.0) / 2.0 / reach


func _plan_to_map() -> Transform2D:
	var camera := target.get_viewport().get_camera_3d() if target is Node3D and turns_with_camera else null
	var turn := -Floor.on_plan(camera.global_basis.x).angle() if camera != null else 0.0
	var centre := Floor.on_plan(target.get(&"global_position"))
	return Transform2D(turn, Vector2.ONE * _scale(), 0.0, size / 2.0).translated_local(-centre)


func _facing() -> Vector2:
	if target is Node2D:
		return (target as Node2D).global_transform.x
	return Floor.on_plan(-(target as Node3D).global_basis.z)
