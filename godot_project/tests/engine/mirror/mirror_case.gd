extends "res://tests/support/stage.gd"
## A mirrored stage with a guard that sees all round, for asking about single rays.

const BEYOND := Vector3(0, 1.6, -10)
const WALL := Vector3(0, 1.6, -5)

var guard: Node


func variants() -> Array:
	return ["3d mirrored", "2d mirrored"]


func before_each() -> void:
	super()
	guard = add_guard({"view_angle": 360.0, "view_distance": 1000.0 * metre, "target_mask": 2})
	add_point_target(Vector3(500, 0, 500))


func is_ready() -> bool:
	return StealthServer.get_stats().mirror_ready


func set_mirrored(layers: int) -> void:
	StealthServer.set("mirrored_layers_2d" if is_2d else "mirrored_layers", layers)


## Whether the guard sees a scenario's point. The mirror must be what answers.
func sees(point := BEYOND) -> bool:
	check(is_ready(), "the mirror is ready")
	return guard.can_see_point(at(point))


## The same between two points of the world, whoever answers.
func is_clear(from: Variant, to: Variant) -> bool:
	guard.global_position = from
	return guard.can_see_point(to)


func relays_of(node: Node) -> Array:
	return node.get_children(true).filter(func(child: Node) -> bool: return "Relay" in child.get_class())


## A GridMap or TileMapLayer with cells of one metre. Item 0 fills its cell; 1 and 2 are lopsided.
func make_map() -> Node:
	if is_2d:
		return make("TileMapLayer", {"tile_set": _tile_set()})
	var items := MeshLibrary.new()
	var wedge := ConvexPolygonShape3D.new()
	wedge.points = [Vector3(-0.5, -0.5, -0.5), Vector3(0.5, -0.5, -0.4), Vector3(0, -0.5, 0.5), Vector3(0.3, 0.5, 0)]
	var plank := BoxShape3D.new()
	plank.size = Vector3(1, 0.6, 0.3)
	var ball := SphereShape3D.new()
	ball.radius = 0.25
	var aside := Transform3D.IDENTITY.translated(Vector3(0, 0.2, 0.3))
	var shapes := [[BoxShape3D.new(), Transform3D.IDENTITY], [wedge, aside], [plank, aside, ball, aside.inverse()]]
	for item in shapes.size():
		items.create_item(item)
		items.set_item_shapes(item, shapes[item])
	return make("GridMap", {"mesh_library": items, "cell_size": Vector3.ONE})


## Fills the cell at a scenario's point, or empties it with item -1. `turn` picks one of its orientations.
func set_cell(map: Node, point: Vector3, item := 0, turn := 0) -> void:
	var cell: Variant = map.local_to_map(at(point))
	if not is_2d:
		map.set_cell_item(cell, item, turn % 24)
	elif item < 0:
		map.erase_cell(cell)
	else:
		map.set_cell(cell, 0, Vector2i(item, 0), (turn % 8) * TileSetAtlasSource.TRANSFORM_FLIP_H)


func _tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(96, 32, false, Image.FORMAT_L8))
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	var outlines := [
		[Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)],
		[Vector2(-16, -16), Vector2(16, -16), Vector2(16, -6), Vector2(-8, -6), Vector2(-16, 8)],
		[Vector2(-16, 0), Vector2(8, 0), Vector2(8, 16), Vector2(-16, 16)],
	]
	for item in outlines.size():
		atlas.create_tile(Vector2i(item, 0))
		var data := atlas.get_tile_data(Vector2i(item, 0), 0)
		data.add_collision_polygon(0)
		data.set_collision_polygon_points(0, 0, outlines[item])
	return tiles
