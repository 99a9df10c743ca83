extends "res://benchmark/support/cone_contest.gd"
## Cones in 2D, against a TileMapLayer, beside GDScript.


func _init() -> void:
	is_2d = true
