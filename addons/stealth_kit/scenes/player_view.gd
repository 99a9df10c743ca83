@icon("../icons/StealthPlayerView.svg")
class_name StealthPlayerView
extends Node2D
## Darkens what the player of a 2D game cannot see, and hides the enemies there.
##
## Add player_view_2d.tscn under the player. What is seen is the outline of its [FovMesh2D], which has the distance,
## the angle, the obstacle layers and [member FovMesh2D.wall_penetration]. It looks along +X.

## The side of the picture of the explored ground, in pixels.
const _MEMORY_SIDE := 1024
## Metres from an enemy's origin at which a part of it still shows.
const _ENEMY_RADIUS := 0.3
const _SIDES: Array[Vector2] = [Vector2.ZERO, Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]

## Over what it does not see.
@export var unseen_color := Color(0.02, 0.02, 0.05, 0.95)
## Whether it hides the body of each [StealthGuard2D] that it does not see, cone and all. It does so by the body's
## [member CanvasItem.visibility_layer], and leaves [member CanvasItem.visible] to the game.
@export var hides_guards := true
## The [Node2D] nodes of this group are hidden in the same way.
@export var hidden_group := &"hidden_when_unseen"

@export_group("Memory")
## Whether ground that it has seen stays dimly visible. Enemies there are still hidden.
@export var remembers := false
## Over what it has seen before.
@export var explored_color := Color(0.02, 0.02, 0.05, 0.65)
## The part of the world that it remembers. Empty is 128 m on each side, round where it starts.
@export var memory_area := Rect2()

## The nodes that it has hidden, by their ids, with the visibility layer of each.
var _hidden: Dictionary[int, int] = {}
var _has_memory := false

@onready var _cone: FovMesh2D = $Mask/FovMesh2D
@onready var _mask: CanvasGroup = $Mask
@onready var _screen: Polygon2D = $Mask/Screen
@onready var _explored: Sprite2D = $Mask/Explored
@onready var _memory: SubViewport = $Memory
@onready var _pen: MeshInstance2D = $Memory/Pen
@onready var _loaded: Sprite2D = $Memory/Loaded


func _exit_tree() -> void:
	_hide_only([])


func _process(_delta: float) -> void:
	_screen.global_transform = get_canvas_transform().affine_inverse().scaled_local(get_viewport_rect().size)
	var darkness := _mask.material as ShaderMaterial
	if darkness != null:
		darkness.set_shader_parameter(&"unseen", unseen_color)
		darkness.set_shader_parameter(&"explored", explored_color)
	_explored.visible = remembers
	if remembers and is_visible_in_tree():
		_remember()
	var unseen: Array[Node2D] = []
	if is_visible_in_tree():
		var outline := _cone.get_outline()
		unseen.assign(_enemies().filter(func(enemy: Node2D) -> bool: return not _shows(outline, enemy)))
	_hide_only(unseen)


## Whether a point of the world is in view.
func can_see(point: Vector2) -> bool:
	return Geometry2D.is_point_in_polygon(point, _cone.get_outline())


## A picture of the explored ground, for a saved game. Null until it has remembered something, and with no renderer.
func get_memory() -> Image:
	var is_drawn := _has_memory and DisplayServer.get_name() != "headless"
	return _memory.get_texture().get_image() if is_drawn else null


## Replaces the explored ground with what [method get_memory] gave for the same [member memory_area]. Null forgets it.
func set_memory(picture: Image) -> void:
	_memory.render_target_clear_mode = SubViewport.CLEAR_MODE_ONCE
	_loaded.texture = ImageTexture.create_from_image(picture) if picture != null else null


func _remember() -> void:
	if not memory_area.has_area():
		var half := Vector2.ONE * 64.0 * StealthServer.pixels_per_meter
		memory_area = Rect2(global_position - half, 2.0 * half)
	if not _has_memory:
		_has_memory = true
		_memory.size = Vector2i.ONE * _MEMORY_SIDE
		_explored.texture = _memory.get_texture()
	var to_world := Transform2D(0.0, memory_area.size / _MEMORY_SIDE, 0.0, memory_area.position)
	_explored.global_transform = to_world
	_pen.mesh = _cone.mesh
	_pen.transform = to_world.affine_inverse() * _cone.global_transform
	_pen.queue_redraw()
	_memory.render_target_update_mode = SubViewport.UPDATE_ONCE


func _enemies() -> Array[Node2D]:
	var enemies: Array[Node2D] = []
	if hides_guards:
		for guard: Node in StealthServer.get_guards(self):
			if guard is StealthGuard2D:
				enemies.append(_body_of(guard))
	for node: Node in get_tree().get_nodes_in_group(hidden_group):
		if node is Node2D:
			enemies.append(node)
	return enemies.filter(func(enemy: Node2D) -> bool: return not enemy.is_ancestor_of(self))


## The guard itself, if it has no body.
func _body_of(guard: StealthGuard2D) -> Node2D:
	var node: Node = guard.body if guard.body != null else guard
	while node != null and not node is CollisionObject2D:
		node = node.get_parent()
	if node != null:
		return node
	return guard


func _shows(outline: PackedVector2Array, enemy: Node2D) -> bool:
	var radius := _ENEMY_RADIUS * StealthServer.pixels_per_meter * StealthServer.ground_scale_2d
	for side: Vector2 in _SIDES:
		if Geometry2D.is_point_in_polygon(enemy.global_position + side * radius, outline):
			return true
	return false


func _hide_only(nodes: Array[Node2D]) -> void:
	var hidden: Dictionary[int, int] = {}
	for node: Node2D in nodes:
		var id := node.get_instance_id()
		if id not in hidden:
			hidden[id] = _hidden.get(id, node.visibility_layer)
			node.visibility_layer = 0
	for id: int in _hidden:
		if id not in hidden and is_instance_id_valid(id):
			(instance_from_id(id) as Node2D).visibility_layer = _hidden[id]
	_hidden = hidden
