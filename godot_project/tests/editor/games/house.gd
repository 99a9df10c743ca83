extends Node
## The house demo, for the debugger's picture: a body is found, and the burglar turns up in the search.


func _ready() -> void:
	var house: Mission = load("res://demo/house/house.tscn").instantiate()
	add_child(house)
	house.add_child(RoughBurglar.new())
	await house.alarm.phase_changed
	await get_tree().create_timer(6.0).timeout
	var sergeant: Node3D = house.get_node("Guards/Sergeant")
	var player: Node3D = house.get_node("Player")
	var guard: StealthGuard = sergeant.get_node("StealthGuard")
	var ahead := func() -> Vector3: return sergeant.position - sergeant.basis.z * 5.0
	while not guard.can_see_point(ahead.call() + Vector3.UP):
		await get_tree().physics_frame
	player.position = ahead.call()
	await house.ended
	FileAccess.open("res://paused.txt", FileAccess.WRITE)
