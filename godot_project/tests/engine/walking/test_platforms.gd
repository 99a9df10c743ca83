extends "course.gd"
## A guard rides an AnimatableBody3D that carries a navigation region, and is not its child.

var _platform: AnimatableBody3D
var _velocity := Vector3.ZERO


func variants() -> Array:
	return ["3d physics", "3d navigation"]


func before_each() -> void:
	await super()
	_platform = AnimatableBody3D.new()
	place(box_shape(Vector3(10, 1, 10)), Vector3(0, -0.5, 0), _platform)
	place(_platform, Vector3.ZERO)
	var region := await add_region(baked_mesh(), Vector3.ZERO)
	region.reparent(_platform)
	for _tick in 10:
		await slow_tick()
	await _await_region(Vector3.ZERO, region.get_rid())


func _physics_process(delta: float) -> void:
	if _velocity and is_instance_valid(_platform):
		_platform.position += _velocity * delta


func ride(velocity: Vector3, duration: float) -> void:
	_velocity = velocity
	for _tick in _ticks_in(duration):
		await slow_tick()
	_velocity = Vector3.ZERO
	await ticks(3)


func aboard(point: Vector3) -> Vector3:
	return _platform.to_local(point)


func keep_a_post(velocity: Vector3) -> void:
	var sentry := add_walker(Vector2(2, 1))
	await ticks(10)
	await ride(velocity, 5.0)
	check_near(aboard(sentry.body.position), Vector3(2, 0, 1), 0.2, "its place aboard")
	check_near(sentry.behavior.post, _platform.to_global(Vector3(2, 0, 1)), 0.2, "its post")
	check_eq(sentry.blocks, [])


func walk_aboard(velocity: Vector3) -> void:
	var sentry := add_walker(Vector2(-3, 3))
	await ticks(10)
	send_to(sentry, Vector2(3, -3))
	await ride(velocity, 7.0)
	check(have_arrived([sentry]) and sentry.blocks.is_empty(), "it arrives")
	check_near(aboard(sentry.body.position), Vector3(3, 0, -3), 0.6, "its place aboard")
	check_near(aboard(sentry.body.position).y, 0.0, 0.05, "its feet")


func test_it_keeps_its_post_on_a_lift_that_rises() -> void:
	await keep_a_post(Vector3.UP * 1.5)


func test_it_keeps_its_post_on_a_lift_that_sinks() -> void:
	await keep_a_post(Vector3.DOWN * 1.5)


func test_it_keeps_its_post_on_a_ferry() -> void:
	await keep_a_post(Vector3.RIGHT * 3)


func test_it_crosses_a_lift() -> void:
	await walk_aboard(Vector3.UP * 1.5)


func test_it_crosses_a_ferry() -> void:
	await walk_aboard(Vector3.RIGHT * 3)


func test_it_patrols_a_ferry() -> void:
	var sentry := add_walker(Vector2.ZERO, [Vector2(-3, 0), Vector2(3, 0)])
	sentry.behavior.route.reparent(_platform)
	await ticks(10)
	await ride(Vector3(2, 0, 1), 14.0)
	check_eq([sentry.waypoints.slice(0, 3), sentry.blocks], [[0, 1, 0], []])


func test_a_time_scale_of_zero_leaves_its_position_finite() -> void:
	var sentries := [add_walker(Vector2(2, 1)), add_walker(Vector2(-3, 3), [Vector2(-3, -3), Vector2(-3, 3)])]
	sentries[1].behavior.route.reparent(_platform)
	await ticks(10)
	_velocity = Vector3.RIGHT
	await seconds(0.5)
	for time_scale: float in [0.0, 1.0]:
		Engine.time_scale = time_scale
		await ticks(10)
		for sentry: Sentry in sentries:
			check(sentry.body.position.is_finite() and sentry.body.velocity.is_finite(), "at time scale %d" % time_scale)
	check_near(aboard(sentries[0].body.position), Vector3(2, 0, 1), 0.2, "its place aboard")
