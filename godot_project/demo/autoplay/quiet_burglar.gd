class_name QuietBurglar
extends Burglar
## Robs the house from one locker to the next. It moves on by where the household is, never by the clock.

## The foot, a dark step half way up, and the top.
const STAIRS: Array[Vector2] = [Vector2(2.15, 3.1), Vector2(2.4, -0.8), Vector2(2.15, -3.4)]


func play() -> void:
	await enter_the_house()
	await _climb_the_stairs()
	await _fetch_the_key()
	await _rob_the_study()
	await _go_down()
	await _leave()


func _climb_the_stairs() -> void:
	await hide_in("Laundry")
	await come_out_when(func() -> bool: return _is_hall_empty() and has_been_in("Servant", KITCHEN, 1.5, 7.0))
	await go(WALK, [Vector2(-4.2, -3.5)])
	await pass_door("Laundry", Vector2(-1.7, -3.5))
	await hide_in("Hall")
	await come_out_when(_is_hall_empty)
	await go(WALK, [Vector2(0.6, 3.2), STAIRS[0], STAIRS[1]])


func _fetch_the_key() -> void:
	await lie_low_until(_is_landing_clear.bind(0.52))
	await go(WALK, [STAIRS[2], Vector2(-1.8, -3.6)])
	await pass_door("Bedroom", Vector2(-4.3, -3.5))
	await take("Key", Vector2(-7.6, -0.8))
	await hide_in("Bedroom")


func _rob_the_study() -> void:
	await come_out_when(_is_landing_clear.bind(0.2))
	await go(WALK, [Vector2(-4.2, -3.6)])
	await pass_door("Bedroom", Vector2(-1.7, -3.7))
	await go(WALK, [Vector2(1.8, -3.8)])
	await pass_door("Study", Vector2(4.3, -3.8))
	await go(WALK, [Vector2(6.5, -2.7), Vector2(4.2, -3.8)])


func _go_down() -> void:
	await lie_low_until(_is_landing_clear.bind(0.52))
	await pass_door("Study", Vector2(1.8, -3.6))
	await go(WALK, [STAIRS[2], STAIRS[1]])
	await lie_low_until(_is_hall_empty)
	await go(WALK, [STAIRS[0], Vector2(0.6, 3.2)])
	await hide_in("Hall")


func _leave() -> void:
	await come_out_when(func() -> bool: return _is_hall_empty() and has_been_in("Servant", KITCHEN, 0.1, 7.0))
	await go(WALK, [Vector2(-1.8, -3.5)])
	await pass_door("Laundry", Vector2(-4.3, -3.5))
	await go(WALK, [Vector2(-7.8, -3.0)])
	await pass_door("Back", Vector2(-10.3, -3.0))
	await lie_low_until(is_porter_leaving)
	await go(WALK, [Vector2(-12.6, 4.0), place_of(mission.get_node(^"Exit"))])


## The sergeant's round through the east wing takes a quarter of a minute, and the servant's through the west longer.
func _is_hall_empty() -> bool:
	return has_been_in("Servant", WEST_WING, 1.5, 19.0) and has_been_in("Sergeant", EAST_WING, 1.5, 13.0)


## The watchman has gone to the far window or the guest room, and the camera has just passed that phase of its sweep.
func _is_landing_clear(phase: float) -> bool:
	var sweep: StealthSweep = mission.get_node(^"Guards/Camera/Head/Sweep")
	var is_at_window := has_been_in("Watchman", SOUTH_SIDE, 0.1, 8.0)
	return is_at_window and sweep.phase > phase and sweep.phase < phase + 0.12
