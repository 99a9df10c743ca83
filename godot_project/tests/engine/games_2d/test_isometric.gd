extends "../behavior/yard.gd"
## On a 2:1 floor everything is round on the ground. Places are the yard's, which `at` squashes as a game would.

const SQUASH := Vector2(1, 0.5)
const WAYS := [Vector2(0, -1), Vector2(1, 0), Vector2(-0.6, 0.8), Vector2(-0.8, -0.6)]


func variants() -> Array:
	return ["2d physics", "2d navigation", "2d physics mirrored"]


func before_each() -> void:
	StealthServer.ground_scale_2d = SQUASH
	await super()


func at(point: Vector3) -> Variant:
	return super(point) * SQUASH


func on_plan(point: Variant) -> Vector2:
	return super(point / SQUASH)


func test_sight_reaches_equally_far_every_way() -> void:
	var guard: Node = add_guard({"view_angle": 360.0, "view_distance": 10 * metre})
	var target: Node = add_point_target(Vector3.ZERO)
	for way: Vector2 in WAYS:
		for distance: float in [9.9, 10.1]:
			target.position = spot(way.x * distance, way.y * distance)
			await settle()
			check_eq(guard.can_see(target), distance < 10, "%s at %s" % [way, distance])
	check_near(guard.get_last_known_position(target), spot(-0.8 * 9.9, -0.6 * 9.9), 0.01, "in the canvas's pixels")


func test_the_view_angle_is_that_on_the_ground() -> void:
	var guard: Node = add_guard({"close_distance": 0.0, "view_angle": 60.0})
	var target: Node = add_point_target(Vector3.ZERO)
	for way: Vector2 in WAYS:
		guard.rotation = spot(way.x, way.y).angle()
		for degrees: float in [-31.0, -29.0, 29.0, 31.0]:
			var place := way.rotated(deg_to_rad(degrees)) * 8.0
			target.position = spot(place.x, place.y)
			await settle()
			check_eq(guard.can_see(target), absf(degrees) < 30, "%s, %s off" % [way, degrees])


func test_a_cone_is_round_on_the_ground_and_ends_at_the_walls_on_the_canvas() -> void:
	var pillar: Node = add_character(Vector3(4, 0, 0), 1)
	add_wall(Vector3(0, 0, -5), Vector3(1, 1, 1)).rotation = 0.5
	var cone: Node = place(make("FovMesh", {"view_angle": 360.0, "view_distance": 10 * metre}), Vector3.ZERO)
	cone.rotation = 0.3
	await settle()
	await seconds(0.5)
	var query := PhysicsRayQueryParameters2D.new()
	var outline: PackedVector2Array = cone.get_outline()
	for degrees in range(1, 360, 2):
		var way := Vector2.from_angle(deg_to_rad(degrees)) * 10.0
		query.to = spot(way.x, way.y)
		var end: Vector2 = pillar.get_world_2d().direct_space_state.intersect_ray(query).get("position", query.to)
		check(Geometry2D.is_point_in_polygon(end * 0.97, outline), "before the end at %d" % degrees)
		check(not Geometry2D.is_point_in_polygon(end * 1.03, outline), "after the end at %d" % degrees)


func test_a_noise_carries_equally_far_every_way() -> void:
	var heard := record(add_guard().noise_heard)
	await settle()
	for way: Vector2 in WAYS:
		for distance: float in [9.7, 10.3]:
			heard.clear()
			make_noise(way.x * distance, way.y * distance)
			await ticks(3)
			check_eq(heard.size(), int(distance < 10), "%s at %s" % [way, distance])


func test_cover_is_where_its_shape_is_drawn() -> void:
	var guard: Node = add_guard()
	var cover: Node = place(make("StealthCover"), Vector3(0, 0, -6))
	cover.add_child(make("CollisionShape", {"shape": make("CircleShape", {"radius": 32.0})}))
	var target: Node = add_point_target(Vector3.ZERO)
	for offset: Vector2 in [Vector2(30, 0), Vector2(0, 30), Vector2(34, 0), Vector2(0, 34)]:
		target.position = cover.position + offset
		await settle()
		check_eq(guard.can_see(target), offset.length() > 32, str(offset))


func test_it_walks_equally_fast_every_way_and_faces_where_it_goes() -> void:
	await lay_out()
	for mode: int in [StealthBehavior.TURN_BODY, StealthBehavior.TURN_GUARD]:
		for way: Vector2 in WAYS:
			var sentry := add_sentry(0, 0, {"turn_mode": mode})
			send(sentry, way.x * 12, way.y * 12)
			await seconds(2.0)
			var from := where(sentry)
			await seconds(1.0)
			check_near(where(sentry) - from, way * sentry.behavior.walk_speed / metre, 0.03)
			check_near(facing(sentry.guard), way, 0.02)
			check_near(sentry.behavior.get_desired_facing(), spot(way.x, way.y).normalized(), 0.02)
			sentry.body.free()


func test_it_searches_round_a_wall() -> void:
	walls = [Rect2(-3, -5, 6, 0.5)]
	await lay_out(Rect2(-7, -9, 14, 12))
	var sentry := add_sentry(0, 0)
	var player: Node = add_character(Vector3(0, 0, -6.5))
	await settle()
	sentry.guard.report(spot(2, -3), 65.0)
	check(await until(func() -> bool: return sentry.guard.can_see(player), 15.0))


func test_four_facing_steps_run_along_the_tiles() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0, {"facing_steps": 4})
	send(sentry, 6, 1)
	await seconds(2.0)
	check_near(sentry.guard.global_transform.x, Vector2(-2, 1).normalized(), 0.001)


func test_a_level_may_set_the_scale_after_its_guards_have_started() -> void:
	StealthServer.ground_scale_2d = Vector2.ONE
	await lay_out()
	var sentry := add_sentry(4, 0)
	var door: Node = place(load("res://addons/stealth_kit/scenes/door_2d.tscn").instantiate(), Vector3(-8, 0, 0))
	var hinge: Vector2 = door.leaf.position
	await seconds(0.5)
	StealthServer.ground_scale_2d = SQUASH
	door.open()
	await seconds(1.0)
	check_near(sentry.behavior.post, spot(4, 0), 0.01)
	check_near(door.leaf.position, hinge, 0.01)
	send(sentry, 8, -5)
	check(await comes_to(sentry, 8, -5, 6.0))
