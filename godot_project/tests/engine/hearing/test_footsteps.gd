extends "res://tests/support/stage.gd"
## Footsteps count the way over the ground, and not that of the ground.

var deck
var player


func variants():
	return ["3d", "2d"]


## In 2D this is seen from the side, so the scenario's +X is down.
func before_each():
	super()
	deck = add_wall(Vector3(0.9, 0, 0) if is_2d else Vector3(0, -0.5, 0), _deck_size(), 1, "AnimatableBody")
	player = add_character(Vector3.ZERO)
	await ticks(2)


func _deck_size():
	return Vector3(1, 1, 60) if is_2d else Vector3(60, 1, 60)


## Gives the body feet with a stride of 1 m.
func _record_steps(body) -> Array:
	return record(place(make("NoiseEmitter", {"step_distance": metre}), Vector3.ZERO, body).noise_emitted)


## The steps in 4 s.
func _ride(ground: Callable, speed: float) -> int:
	var down = Vector3.RIGHT if is_2d else Vector3.DOWN
	var steps = _record_steps(player)
	for tick in 240:
		await ticks(1)
		deck.position += at(ground.call(tick / 60.0) / 60)
		player.velocity = at(Vector3.FORWARD * speed + down * 0.2)
		player.move_and_slide()
	return steps.size()


func test_standing_on_a_platform_that_goes_to_and_fro_is_silent():
	check_eq(await _ride(func(time): return Vector3.FORWARD * 4 * sin(time * 6), 0), 0)


func test_standing_on_a_lift_is_silent():
	check_eq(await _ride(func(_time): return (Vector3.LEFT if is_2d else Vector3.UP) * 2, 0), 0)
	check(player.position.length() > 7 * metre, "it was carried")


func test_walking_against_a_platform_is_heard():
	check_near(await _ride(func(_time): return Vector3.BACK * 2, 2), 8, 1)


func test_a_child_of_a_ship_is_silent_while_it_stands():
	var ship = place(make("StaticBody"), Vector3.ZERO)
	player.reparent(ship)
	var steps = _record_steps(player)
	for tick in 230:
		await ticks(1)
		ship.position += at(Vector3.FORWARD * 0.1)
		player.position += at(Vector3.BACK * (0.05 if tick >= 180 else 0.0))
	check_eq(steps.size(), 2)


func test_a_body_that_its_parent_walks_along_is_heard():
	var follower = place(make("Marker"), Vector3.ZERO)
	player.reparent(follower)
	var steps = _record_steps(player)
	for tick in 55:
		await ticks(1)
		follower.position += at(Vector3.FORWARD * 0.1)
	check_eq(steps.size(), 5)


func test_a_body_on_a_navmesh_that_moves_is_silent():
	var mesh = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	mesh.vertices = [Vector3(-9, 0, -9), Vector3(9, 0, -9), Vector3(9, 0, 9), Vector3(-9, 0, 9)].map(at)
	mesh.add_polygon([0, 1, 2, 3])
	deck.free()
	var region = make("NavigationRegion", {"navigation_polygon" if is_2d else "navigation_mesh": mesh})
	add_child(region)
	var body = place(make("Marker"), Vector3(3, 0, 0))
	add_guard({}, EYE, body).add_child(make("StealthBehavior", {"post_mode": StealthBehavior.POST_STILL}))
	body.get_child(0).body = body
	add_meter(body.get_child(0))
	check(await until(func(): return _has_mesh(region), 10))
	await seconds(0.5)
	var steps = _record_steps(body)
	for tick in 120:
		await ticks(1)
		region.position += at(Vector3.FORWARD * 0.05)
	await ticks(2)
	check_near(body.position, at(Vector3(3, 0, -6)), 0.2 * metre)
	check_eq(steps.size(), 0)


func _has_mesh(region):
	OS.delay_msec(2)
	var server = NavigationServer2D if is_2d else NavigationServer3D
	var map = region.get_navigation_map()
	return server.map_get_iteration_id(map) > 0 and server.map_get_closest_point_owner(map, at(EYE)) == region.get_rid()
