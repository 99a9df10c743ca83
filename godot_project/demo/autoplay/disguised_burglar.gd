class_name DisguisedBurglar
extends Burglar
## Takes a servant's uniform, and walks through the house in plain sight. Only the study needs care.

const UP: Array[Vector2] = [Vector2(0.6, -2.5), Vector2(0.6, 3.2), Vector2(2.15, 3.1), Vector2(2.15, -3.4)]


func play() -> void:
	await enter_the_house()
	await take("Uniform", Vector2(-7.8, -1.5))
	await go(WALK, [Vector2(-4.2, -3.5)])
	await pass_door("Laundry", Vector2(-1.7, -3.5))
	await go(WALK, UP)
	await _fetch_the_key()
	await _rob_the_study()
	await go(WALK, [UP[3], UP[2], UP[1], Vector2(0.0, 4.2), Vector2(-1.0, 3.9)])
	await pass_door("Front", Vector2(-1.0, 6.3))
	await go(WALK, [Vector2(-10.0, 5.8), Vector2(-12.6, 5.8), place_of(mission.get_node(^"Exit"))])


func _fetch_the_key() -> void:
	await go(WALK, [Vector2(-1.8, -3.9)])
	await pass_door("Bedroom", Vector2(-4.3, -3.5))
	await take("Key", Vector2(-7.6, -0.8))
	await go(WALK, [Vector2(-4.2, -3.9)])
	await pass_door("Bedroom", Vector2(-1.7, -3.7))


func _rob_the_study() -> void:
	await go(WALK, [Vector2(1.8, -3.8)])
	await lie_low_until(_is_nobody_looking)
	await pass_door("Study", Vector2(4.3, -3.8))
	await go(WALK, [Vector2(6.5, -2.7), Vector2(4.2, -3.8)])
	await lie_low_until(_is_nobody_looking)
	await pass_door("Study", Vector2(1.8, -3.6))


func _is_nobody_looking() -> bool:
	var sweep: StealthSweep = mission.get_node(^"Guards/Camera/Head/Sweep")
	return has_been_in("Watchman", SOUTH_SIDE, 0.1, 11.0) and sweep.phase > 0.52 and sweep.phase < 0.75
