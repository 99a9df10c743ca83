class_name QuietBurglar
extends Burglar
## Robs the house from one locker to the next. It moves on by where the household is, never by the clock.

const WALK := Gait.Kind.WALK
## Rooms of either storey, as x and z.
const KITCHEN := Rect2(-9.0, 0.0, 6.0, 5.0)
const WEST_WING := Rect2(-9.0, -5.0, 6.0, 10.0)
const SOUTH_EAST := Rect2(3.0, 0.0, 6.0, 5.0)
const SOUTH_LANDING := Rect2(-3.0, 1.0, 4.4, 4.0)
const STAIRS: Array[Vector2] = [Vector2(0.6, 3.2), Vector2(2.15, 3.1), Vector2(2.15, -3.3)]

## Seconds since each guard was last outside each room.
var _stays: Dictionary[Array, float] = {}


func _physics_process(delta: float) -> void:
	for guard: String in ["Servant", "Sergeant", "Watchman"]:
		for room: Rect2 in [KITCHEN, WEST_WING, SOUTH_EAST, SOUTH_LANDING]:
			var is_inside := room.has_point(place_of(mission.get_node("Guards/" + guard)))
			_stays[[guard, room]] = _stays.get([guard, room], 0.0) + delta if is_inside else 0.0
	super(delta)


func play() -> void:
	await enter_the_house()
	await _climb_to_the_landing()
	await _fetch_the_key()
	await _rob_the_study()
	await _leave()


func enter_the_house() -> void:
	await go(WALK, [Vector2(-12.6, 4.0), Vector2(-10.2, -3.0)])
	await lie_low_until(_has_been_in.bind("Servant", KITCHEN, 1.5, 6.0))
	await pass_door(WALK, _door("Back"), Vector2(-7.7, -3.0))


func _climb_to_the_landing() -> void:
	await _hide("Laundry")
	await _come_out_when(func() -> bool: return _is_hall_empty(4.0) and _has_been_in("Servant", KITCHEN, 1.5, 7.0))
	await go(WALK, [Vector2(-4.2, -3.5)])
	await pass_door(WALK, _door("Laundry"), Vector2(-1.7, -3.5))
	await _hide("Hall")
	await _come_out_when(func() -> bool: return _is_hall_empty(5.0) and _has_been_in("Watchman", SOUTH_LANDING, 0.1, 5.0))
	await go(WALK, STAIRS)
	await _hide("Landing")


func _fetch_the_key() -> void:
	await _come_out_when(_is_landing_empty)
	await go(WALK, [Vector2(-1.8, -3.5)])
	await pass_door(WALK, _door("Bedroom"), Vector2(-4.3, -3.5))
	await go(WALK, [Vector2(-7.6, -0.8)])
	await use(place_of(mission.get_node(^"Pickups/Key")))
	await _hide("Bedroom")


func _rob_the_study() -> void:
	await _come_out_when(_is_landing_empty)
	await go(WALK, [Vector2(-4.2, -3.6)])
	await pass_door(WALK, _door("Bedroom"), Vector2(-1.7, -3.7))
	await go(WALK, [Vector2(1.8, -3.8)])
	await pass_door(WALK, _door("Study"), Vector2(4.3, -3.8))
	await go(WALK, [Vector2(6.5, -2.7), Vector2(4.2, -3.8)])


func _leave() -> void:
	var is_sergeant_leaving := _has_been_in.bind("Sergeant", SOUTH_EAST, 0.1, 6.0)
	await lie_low_until(func() -> bool: return is_sergeant_leaving.call() and _is_way_down_clear())
	await pass_door(WALK, _door("Study"), Vector2(1.8, -3.6))
	await go(WALK, [STAIRS[2], STAIRS[1], STAIRS[0]])
	await _hide("Hall")
	await _come_out_when(func() -> bool: return _is_hall_empty(4.0) and _has_been_in("Servant", KITCHEN, 1.5, 4.0))
	await go(WALK, [Vector2(-1.8, -3.5)])
	await pass_door(WALK, _door("Laundry"), Vector2(-4.3, -3.5))
	await go(WALK, [Vector2(-7.8, -3.0)])
	await pass_door(WALK, _door("Back"), Vector2(-10.3, -3.0))
	await lie_low_until(func() -> bool: return mission.get_node(^"Guards/Porter").velocity.x > 0.5)
	await go(WALK, [Vector2(-12.6, 4.0), place_of(mission.get_node(^"Exit"))])


func _door(door_name: String) -> StealthDoor:
	return mission.get_node("Doors/" + door_name)


func _hide(locker_name: String) -> void:
	var locker: StealthHidingSpot = mission.get_node("Navigation/Lockers/" + locker_name)
	var front := locker.get_exit_position() - locker.global_basis.z * 0.3
	await go(WALK, [Vector2(front.x, front.z)])
	await use(place_of(locker))


func _come_out_when(condition: Callable) -> void:
	await lie_low_until(condition)
	await tap(&"use")


func _has_been_in(guard: String, room: Rect2, least: float, most: float) -> bool:
	return _stays[[guard, room]] >= least and _stays[[guard, room]] <= most


## The sergeant's round through the east wing takes a quarter of a minute, and the servant's through the west longer.
func _is_hall_empty(seconds_needed: float) -> bool:
	var is_servant_away := _has_been_in("Servant", WEST_WING, 1.5, 23.0 - seconds_needed)
	return is_servant_away and _has_been_in("Sergeant", SOUTH_EAST, 1.5, 8.0)


## The watchman stands at the far window, and goes into the guest room next.
func _is_landing_empty() -> bool:
	var watchman: CharacterBody3D = mission.get_node(^"Guards/Watchman")
	return watchman.velocity.z > 0.5 and _has_been_in("Watchman", SOUTH_LANDING, 0.1, 1.0)


func _is_way_down_clear() -> bool:
	var is_in_bedroom := _has_been_in("Watchman", WEST_WING, 1.5, 4.0)
	var is_watchman_away := is_in_bedroom or _has_been_in("Watchman", SOUTH_LANDING, 0.1, 0.2) and _is_landing_empty()
	return is_watchman_away and _has_been_in("Servant", WEST_WING, 0.1, 13.0)
