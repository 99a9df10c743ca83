extends Node
## The walls of the demo's own level, 3D or 2D, laid side by side as often as asked. Lengths are metres.

const MANOR := preload("res://demo/manor/grounds.tscn")
const CLOISTER := preload("res://demo/cloister/walls.tscn")
const PIXELS := 32.0

var _is_2d: bool
var _tile_size: Vector2
var _centers: Array[Vector2] = []


## Only the first [param walled_tiles] get walls.
func _init(is_2d: bool, tiles: int, walled_tiles: int) -> void:
	_is_2d = is_2d
	_tile_size = Vector2(34.0, 17.0) if is_2d else Vector2(40.5, 32.5)
	var side := ceili(sqrt(tiles)) + 1
	for x: int in range(-side, side):
		for y: int in range(-side, side):
			_centers.append(Vector2(x, y) * _tile_size)
	# Nearest first, so that a larger arena is a smaller one with more around it.
	_centers.sort_custom(func(a: Vector2, b: Vector2) -> bool: return [a.length(), a] < [b.length(), b])
	_centers.resize(tiles)
	for center: Vector2 in _centers.slice(0, walled_tiles):
		if is_2d:
			_put(CLOISTER.instantiate(), center - _tile_size / 2.0, 0.0, self)
		else:
			_put(MANOR.instantiate(), center, 0.0, self)


## Adds a node to [param parent], somewhere on the given tile and facing any way.
func scatter(node: Node, tile: int, height: float, random: RandomNumberGenerator, parent: Node) -> void:
	var offset := Vector2(random.randf() - 0.5, random.randf() - 0.5) * _tile_size
	turn(node, random.randf() * TAU)
	_put(node, _centers[tile] + offset, height, parent)


## From the middle to the far side of the given number of tiles.
func radius_of(tiles: int) -> float:
	return _centers[tiles - 1].length() + _tile_size.length() / 2.0


static func turn(node: Node, radians: float) -> void:
	if node is Node2D:
		(node as Node2D).rotate(radians)
	else:
		(node as Node3D).rotate_y(radians)


func _put(node: Node, spot: Vector2, height: float, parent: Node) -> void:
	if _is_2d:
		(node as Node2D).position = spot * PIXELS
	else:
		(node as Node3D).position = Vector3(spot.x, height, spot.y)
	parent.add_child(node)
