extends Area3D
## Gives a piece of advice, the first time that the player comes by.

signal advised(text: String)

@export_multiline var text := ""


func _ready() -> void:
	body_entered.connect(func(_player: Node3D) -> void: advised.emit(text), CONNECT_ONE_SHOT)
