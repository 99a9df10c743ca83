extends Node3D
## The smallest game that uses Stealth Kit: a guard, and a player who stands in front of it.

@onready var _guard: StealthGuard = $Guard


func _ready() -> void:
	_guard.target_spotted.connect(_on_target_spotted)


func _on_target_spotted(target: Node) -> void:
	print("spotted %s in a %s build" % [target.name, "debug" if OS.is_debug_build() else "release"])
	get_tree().quit()
