extends "course.gd"
## A catch needs a way to the target. Glass and bars pass sight, and are on a layer that stops bodies.

const SEE_THROUGH := 8

var _player: Node
var _catches := []


func face_the_player() -> Sentry:
	var sentry := add_walker(Vector2.ZERO)
	sentry.body.collision_mask |= SEE_THROUGH
	_player = add_character(Vector3(0, 0, -5.45))
	_player.get_child(0).shape.radius = RADIUS * metre
	_catches = record(sentry.meter.target_caught)
	return sentry


func check_no_catch(sentry: Sentry) -> void:
	await seconds(10.0)
	check(sentry.states.has("chase") and where(sentry).y < -3.5, "it ran up, to %s" % where(sentry))
	check_eq(_catches.size(), 0, "catches")


func test_seen_and_heard_but_not_caught_through_glass() -> void:
	add_ground()
	add_wall(Vector3(0, 1.5, -5), Vector3(40, 3, 0.1), SEE_THROUGH)
	await bake_level()
	var sentry := face_the_player()
	var heard := record(sentry.guard.noise_heard)
	await ticks(5)
	var emitter: Node = place(make("NoiseEmitter", {"radius": 8.0 * metre}), EYE, _player)
	emitter.emit_noise()
	await ticks(2)
	check(sentry.guard.can_see(_player) and heard.size() == 1, "seen and heard")
	await check_no_catch(sentry)


## The bars are on the obstacle layer, and a ray from guard to player passes between two of them.
func test_not_caught_through_bars() -> void:
	add_ground(Rect2(-4, -10, 8, 14))
	for index in range(-10, 10):
		add_wall(Vector3(index * 0.4 + 0.2, 1.5, -5), Vector3(0.06, 3, 0.06))
	await bake_level(0.4, FINE_CELL)
	await check_no_catch(face_the_player())


func test_not_caught_through_glass_that_is_not_baked() -> void:
	add_ground()
	await bake_level()
	add_wall(Vector3(0, 1.5, -5), Vector3(40, 3, 0.1), SEE_THROUGH)
	await check_no_catch(face_the_player())


func test_it_goes_round_a_fence_to_catch() -> void:
	add_ground()
	add_wall(Vector3(0, 1.5, -5), Vector3(10, 3, 0.1), SEE_THROUGH)
	await bake_level()
	var sentry := face_the_player()
	await until(func() -> bool: return not _catches.is_empty(), 30.0)
	check(_catches.size() == 1 and where(sentry).y < -5, "%d catches, at %s" % [_catches.size(), where(sentry)])


func test_caught_in_the_open() -> void:
	add_ground()
	await bake_level()
	face_the_player()
	check(await until(func() -> bool: return not _catches.is_empty(), 10.0))
