extends Node
## The house demo, played carelessly for the debugger's picture. It pauses at the end.


func _ready() -> void:
	var house: Mission = load("res://demo/house/house.tscn").instantiate()
	add_child(house)
	house.add_child(RoughBurglar.new())
	await house.alarm.phase_changed
	await get_tree().create_timer(14.0).timeout
	var player: Node3D = house.get_node("Player")
	player.position = Vector3(-1, 0, 4)
	await get_tree().create_timer(30.0).timeout
	get_tree().paused = true
