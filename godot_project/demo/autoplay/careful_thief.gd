class_name CarefulThief
extends Puppeteer
## Robs the manor from one hiding place to the next. It moves on when it sees a guard's back, never by the clock.

const CROUCH := Gait.Kind.CROUCH
const WALK := Gait.Kind.WALK


func play() -> void:
	await _cross_the_garden()
	await _pass_the_sentry()
	await _cross_the_courtyard()
	await _rob_the_vault()
	await _leave_by_the_lane()


func _cross_the_garden() -> void:
	await go(CROUCH, [Vector2(-12.2, 14.2)])
	await lie_low_until(_is_walking.bind("Gardener", Vector2.RIGHT, Rect2(-9.0, 6.0, 4.0, 10.0)))
	await go(CROUCH, [Vector2(-3.8, 14.2)])
	await lie_low_until(_is_walking.bind("Gardener", Vector2.LEFT, Rect2(-8.0, 6.0, 3.0, 10.0)))
	await go(CROUCH, [Vector2(1.2, 13.2), Vector2(1.6, 7.6)])


func _pass_the_sentry() -> void:
	# A stone flies the way that the thief last walked.
	await go(CROUCH, [Vector2(4.0, 8.4)])
	await lie_low_until(_is_the_sentry_alone)
	await tap(&"throw")
	await lie_low_until(func() -> bool: return place_of(_guard("Sentry")).x > 9.3)
	await go(WALK, [Vector2(6.8, 7.2), Vector2(6.8, 4.9)])
	await go(CROUCH, [Vector2(4.0, 4.4)])
	var sentry: StealthBehavior = _guard("Sentry").find_child("StealthBehavior")
	await lie_low_until(func() -> bool: return sentry.state == &"patrol")


func _cross_the_courtyard() -> void:
	await lie_low_until(_is_walking.bind("Watchman", Vector2.LEFT, Rect2(-4.0, -6.0, 3.0, 6.0)))
	await go(WALK, [Vector2(3.8, -4.9)])
	await lie_low_until(_is_the_camera_swinging_west)
	await tap(&"use")
	await go(WALK, [Vector2(4.2, -7.0)])
	await tap(&"use")
	await go(WALK, [Vector2(9.8, -7.2)])


func _rob_the_vault() -> void:
	# The alarm will bring a guard, so the way out must be clear first.
	var is_lane_clear := _is_walking.bind("Captain", Vector2.DOWN, Rect2(12.0, -16.0, 8.0, 17.0))
	await lie_low_until(func() -> bool: return is_lane_clear.call() and _is_the_camera_swinging_west())
	await go(WALK, [Vector2(8.0, -9.7), Vector2(4.8, -11.4), Vector2(7.5, -12.6), Vector2(11.0, -12.9)])


func _leave_by_the_lane() -> void:
	await tap(&"use")
	await go(WALK, [Vector2(13.0, -12.9)])
	await tap(&"use")
	await go(CROUCH, [Vector2(13.2, -7.4)])
	await lie_low_until(_is_walking.bind("Captain", Vector2.UP, Rect2(12.0, -11.0, 8.0, 3.0)))
	await go(WALK, [Vector2(14.5, -2.0), Vector2(18.7, 4.2)])


## The watchman has his back to the gate, and the gardener is not coming toward it.
func _is_the_sentry_alone() -> bool:
	var is_watchman_leaving := _is_walking("Watchman", Vector2.LEFT, Rect2(-13.0, -6.0, 13.0, 6.0))
	var gardener := _guard("Gardener")
	return is_watchman_leaving and (gardener.velocity.x < -0.5 or gardener.position.x < -11.0)


func _is_the_camera_swinging_west() -> bool:
	var sweep: StealthSweep = mission.get_node(^"Guards/Camera/Head/Sweep")
	return sweep.phase > 0.55 and sweep.phase < 0.75


func _guard(guard_name: String) -> CharacterBody3D:
	return mission.get_node("Guards/" + guard_name)


func _is_walking(guard_name: String, direction: Vector2, area: Rect2) -> bool:
	var guard := _guard(guard_name)
	return area.has_point(place_of(guard)) and Vector2(guard.velocity.x, guard.velocity.z).dot(direction) > 0.5
