class_name Burglar
extends Puppeteer
## A [Puppeteer] for the house, which turns to where it goes and knows the household's rooms.

const WALK := Gait.Kind.WALK
## Parts of either storey, as x and z.
const KITCHEN := Rect2(-9.0, 0.0, 6.0, 5.0)
const WEST_WING := Rect2(-9.0, -5.0, 6.0, 10.0)
const EAST_WING := Rect2(3.0, -5.0, 6.0, 10.0)
const SOUTH_SIDE := Rect2(-3.0, 1.0, 12.0, 4.0)

## Seconds since each guard was last outside each part.
var _stays: Dictionary[Array, float] = {}


func _physics_process(delta: float) -> void:
	for guard: String in ["Servant", "Sergeant", "Watchman"]:
		for room: Rect2 in [KITCHEN, WEST_WING, EAST_WING, SOUTH_SIDE]:
			var is_inside := room.has_point(place_of(mission.get_node("Guards/" + guard)))
			_stays[[guard, room]] = _stays.get([guard, room], 0.0) + delta if is_inside else 0.0
	super(delta)


## Into the laundry, by the back door.
func enter_the_house() -> void:
	await lie_low_until(is_porter_leaving)
	await go(WALK, [Vector2(-12.6, 4.0), Vector2(-10.2, -3.0)])
	await lie_low_until(has_been_in.bind("Servant", KITCHEN, 0.1, 6.0))
	await pass_door("Back", Vector2(-7.7, -3.0))


## Turns to a point on the ground.
func face(point: Vector2) -> void:
	while not _is_over and absf(_turn_toward(place_of(_player).direction_to(point))) > 0.05:
		await ticked
	_turn_toward(Vector2.ZERO)


## Turns to a point, and presses "use".
func use(point: Vector2) -> void:
	await face(point)
	await wait(0.05)
	await tap(&"use")


## Opens a door unless it is open, goes through to a point, and shuts it.
func pass_door(door_name: String, beyond: Vector2) -> void:
	var door: StealthDoor = mission.get_node("Doors/" + door_name)
	if not door.is_open:
		await use(place_of(door))
	await wait(0.3)
	await go(WALK, [place_of(door), beyond])
	if door.is_open:
		await use(place_of(door))


func take(pickup_name: String, from: Vector2) -> void:
	await go(WALK, [from])
	await use(place_of(mission.get_node("Pickups/" + pickup_name)))


func hide_in(locker_name: String) -> void:
	var locker: StealthHidingSpot = mission.get_node("Navigation/Lockers/" + locker_name)
	var front := locker.get_exit_position() - locker.global_basis.z * 0.3
	await go(WALK, [Vector2(front.x, front.z)])
	await use(place_of(locker))


func come_out_when(condition: Callable) -> void:
	await lie_low_until(condition)
	await tap(&"use")


func wait(seconds: float) -> void:
	for tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		if not _is_over:
			await ticked


## Whether a guard came into that part of the house between so many seconds ago, and is still there.
func has_been_in(guard: String, room: Rect2, least: float, most: float) -> bool:
	return _stays[[guard, room]] >= least and _stays[[guard, room]] <= most


func is_porter_leaving() -> bool:
	var porter: CharacterBody3D = mission.get_node(^"Guards/Porter")
	return porter.velocity.x > 0.5 and porter.position.x > -4.0 and porter.position.x < 3.0


func steer(direction: Vector2) -> void:
	_turn_toward(direction)
	super(direction.rotated((_player as Node3D).rotation.y))


## Gives the radians that are left to turn.
func _turn_toward(direction: Vector2) -> float:
	var own := direction.rotated((_player as Node3D).rotation.y)
	var left := 0.0 if direction == Vector2.ZERO else Vector2.UP.angle_to(own)
	# A stick does nothing within its dead zone.
	var strength := 0.0 if absf(left) < 0.02 else clampf(0.22 + 2.0 * absf(left), 0.0, 1.0)
	_hold(&"look_right", strength * signf(left))
	_hold(&"look_left", -strength * signf(left))
	return left
