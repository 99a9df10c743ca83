class_name Usable
extends Area3D
## Something that the player works with the "use" action, from within this area.


## What using it would do now, for the HUD.
func get_prompt() -> String:
	return ""


func use() -> void:
	pass
