extends "course.gd"
## Avoidance is repeatable, and works both ways with the game's own agents and obstacles.

const AGENT_RADIUS := 0.5
## How far two circles may overlap.
const SLACK := 0.1


## A node with no body and an avoiding NavigationAgent, which is its first child.
func add_stranger(start: Vector2, goal: Vector2) -> Node:
	var stranger: Node = place(make("Node"), Vector3(start.x, 0, start.y))
	var agent: Node = make(
		"NavigationAgent", {"avoidance_enabled": true, "radius": AGENT_RADIUS * metre, "max_speed": 2.0 * metre}
	)
	stranger.add_child(agent)
	agent.target_position = spot(goal.x, goal.y)
	return stranger


## Sends a guard past the origin, and gives the least that [param gap] makes of its place on the way.
func least_gap(gap: Callable) -> float:
	await ticks(5)
	var sentry := add_walker(Vector2(0.1, 5))
	send_to(sentry, Vector2(0.1, -5))
	var least := INF
	for _tick in _ticks_in(15.0):
		await slow_tick()
		least = minf(least, gap.call(where(sentry)))
		if have_arrived([sentry]):
			break
	check(have_arrived([sentry]), "at %s" % where(sentry))
	return least


func test_it_avoids_a_navigation_agent() -> void:
	add_ground()
	await bake_level()
	add_stranger(Vector2.ZERO, Vector2.ZERO)
	var gap := await least_gap(func(point: Vector2) -> float: return point.length() - AGENT_RADIUS)
	check(gap > RADIUS - SLACK, "it came within %.2f m" % gap)


func test_it_avoids_an_obstacle_with_a_radius() -> void:
	add_ground()
	await bake_level()
	place(make("NavigationObstacle", {"radius": metre}), Vector3.ZERO)
	var gap := await least_gap(func(point: Vector2) -> float: return point.length() - 1.0)
	check(gap > RADIUS - SLACK, "it came within %.2f m" % gap)


func test_it_avoids_an_obstacle_with_vertices() -> void:
	add_ground()
	await bake_level()
	var corners := [spot(0, -1.5), spot(1, 0), spot(0, 1.5), spot(-1, 0)]
	var obstacle: Node = make("NavigationObstacle", {"radius": 0.0})
	obstacle.vertices = corners
	place(obstacle, Vector3.ZERO)
	var to_the_diamond := func(point: Vector2) -> float:
		var nearest := Geometry2D.get_closest_point_to_segment(point.abs(), Vector2(1, 0), Vector2(0, 1.5))
		return nearest.distance_to(point.abs()) * signf(absf(point.x) + absf(point.y) / 1.5 - 1.0)
	var gap := await least_gap(to_the_diamond)
	check(gap > RADIUS - SLACK, "it came within %.2f m" % gap)


func test_a_navigation_agent_avoids_a_guard() -> void:
	add_ground()
	await bake_level()
	var sentry := add_walker(Vector2.ZERO)
	await ticks(5)
	var goal := Vector2(0.1, -5)
	var stranger := add_stranger(Vector2(0.1, 5), goal)
	var agent := stranger.get_child(0)
	agent.velocity_computed.connect(func(velocity: Variant) -> void: stranger.position += velocity / 60.0)
	var least := INF
	for _tick in _ticks_in(8.0):
		agent.velocity = (spot(goal.x, goal.y) - stranger.position).limit_length(metre) * 2.0
		await ticks(1)
		least = minf(least, on_plan(stranger.position).distance_to(where(sentry)))
	check_near(on_plan(stranger.position), goal, 0.5, "the agent")
	check(least > RADIUS + AGENT_RADIUS - SLACK, "they came within %.2f m" % least)
	check_near(where(sentry), Vector2.ZERO, 0.05, "the guard")


func test_runs_give_the_same_trails_at_any_thread_count() -> void:
	await lay_out_doorway(2.0)
	var first := PackedVector2Array()
	for threads: int in [0, 0, 1, 3]:
		StealthServer.max_threads = threads
		var sentries := []
		for index in 6:
			var start := Vector2.from_angle(0.5 + index * TAU / 6) * 3.5
			sentries.append(add_walker(start))
			# The order in which a physics engine resolves contacts is its own.
			sentries[-1].body.collision_mask = 1
			send_to(sentries[-1], -start * 1.5)
		var trail := PackedVector2Array()
		for _tick in _ticks_in(6.0):
			await ticks(1)
			trail.append_array(sentries.map(where))
		if first.is_empty():
			first = trail
			check(trail[0].distance_to(trail[-6]) > 1.0, "they walk")
		check(trail == first, "the trails with max_threads %d" % threads)
		for sentry: Sentry in sentries:
			sentry.body.free()
		await ticks(5)
