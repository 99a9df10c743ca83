extends "res://benchmark/support/sight_contest.gd"
## Sight in 2D, against a TileMapLayer, beside GDScript.


func run() -> void:
	is_2d = true
	await run_beside_script([100 if quick else 1000])
