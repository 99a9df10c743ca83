class_name RoughBurglar
extends Burglar
## Knocks the servant out, leaves the body in the hall, and waits behind the hedge by the gate.


func play() -> void:
	var servant: CharacterBody3D = mission.get_node(^"Guards/Servant")
	await enter_the_house()
	await hide_in("Laundry")
	await come_out_when(func() -> bool: return servant.position.x < -5.0 and servant.position.z < -3.0)
	await wait(1.5)
	await go(Gait.Kind.CROUCH, [place_of(servant) + Vector2(0.4, 1.0)])
	await use(place_of(servant))
	await wait(1.0)
	await use(place_of(servant))
	await go(WALK, [Vector2(-4.2, -3.5)])
	await lie_low_until(has_been_in.bind("Sergeant", EAST_WING, 1.0, 6.0))
	await use(place_of(mission.get_node(^"Doors/Laundry")))
	await go(WALK, [Vector2(-3.0, -3.6), Vector2(-1.0, -3.4), Vector2(-0.5, -1.0)])
	await tap(&"use")
	await go(WALK, [Vector2(-1.8, -3.5)])
	await pass_door("Laundry", Vector2(-4.3, -3.5))
	await go(WALK, [Vector2(-7.8, -3.0)])
	await pass_door("Back", Vector2(-10.3, -3.0))
	# Again and again, since a loaded game may put it back.
	while not _is_over:
		await go(WALK, [Vector2(-13.2, 10.4)])
		await lie_low_until(func() -> bool: return place_of(_player).y < 9.0)
