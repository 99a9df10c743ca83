extends Node
## Makes the ground isometric while its level runs. A game would use the project setting stealth_kit/ground_scale_2d.

const SCALE := Vector2(1.0, 0.5)


func _enter_tree() -> void:
	StealthServer.ground_scale_2d = SCALE


func _exit_tree() -> void:
	StealthServer.ground_scale_2d = Vector2.ONE
