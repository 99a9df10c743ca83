class_name Burglar
extends Puppeteer
## A [Puppeteer] for the first-person level, which turns to where it goes.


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


## Opens the door at a point unless it is open, goes through to another, and shuts it.
func pass_door(gait: Gait.Kind, door: StealthDoor, beyond: Vector2) -> void:
	if not door.is_open:
		await use(place_of(door))
	await wait(0.3)
	await go(gait, [place_of(door), beyond])
	if door.is_open:
		await use(place_of(door))


func wait(seconds: float) -> void:
	for tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		if not _is_over:
			await ticked


func _steer(direction: Vector2) -> void:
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
