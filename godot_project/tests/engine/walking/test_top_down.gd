extends "course.gd"
## Seen from above, nothing is a floor, whatever the body's motion mode.


func variants() -> Array:
	return ["2d physics", "2d navigation"]


## To a grounded body, whatever touches it from the bottom of the screen is a moving platform.
func test_a_body_left_in_grounded_mode_is_not_dragged_by_what_bumps_it() -> void:
	add_ground()
	await bake_level()
	var sentry := add_walker(Vector2.ZERO)
	sentry.body.motion_mode = CharacterBody2D.MOTION_MODE_GROUNDED
	sentry.behavior.change_state(&"idle")
	var cart: Node = add_wall(Vector3(1.0, 0, 0), Vector3(1, 1, 2), 1, "AnimatableBody")
	await ticks(5)
	for _tick in 12:
		cart.position += Vector2(0, -0.5)
		await ticks(1)
	for _tick in 120:
		cart.position += Vector2(1, 0)
		await ticks(1)
	check_near(where(sentry), Vector2.ZERO, 0.2)
