class_name Menu
extends Control
## The choice between the demos and the benchmark. Each button's scene is bound to its signal in menu.tscn.

signal chosen(path: String)


func _ready() -> void:
	(%Manor as Button).grab_focus()


func _choose(path: String) -> void:
	chosen.emit(path)


func _quit() -> void:
	get_tree().quit()
