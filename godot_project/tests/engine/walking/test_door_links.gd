extends "course.gd"
## A door across a navigation link: the guard waits on the floor, and reports one that never opens.

const GOAL := Vector2(0, -8)

var _doors := []
var _links := []
var _highest := 0.0


## Two rooms, with a door at x = 0 and another at x = 10.
func lay_out_doors() -> void:
	add_ground()
	for span: Vector2 in [Vector2(-20, 19), Vector2(1, 8), Vector2(11, 9)]:
		add_block(Rect2(span.x, -0.2, span.y, 0.4))
	for x: float in [0.0, 10.0]:
		_doors.append(add_block(Rect2(x - 1, -0.2, 2, 0.4)))
	await bake_level()
	for x: float in [10.0, 0.0]:
		var link: Node = make("NavigationLink", {"start_position": spot(0, 1.2), "end_position": spot(0, -1.2)})
		_links.push_front(place(link, Vector3(x, 0, 0)))
		while not is_linked(x):
			await slow_tick()


func is_linked(x: float) -> bool:
	var path: Variant = _server().map_get_path(_map(), spot(x, 2), spot(x, -2), true)
	var is_near := func(point: Variant) -> bool: return absf(on_plan(point).x - x) < 2
	return on_plan(path[-1]).y < 0 and Array(path).all(is_near)


func lock_the_near_door() -> void:
	_links[0].enabled = false
	while is_linked(0):
		await slow_tick()


## A guard on its way, for which an unlocked door slides open some seconds after link_reached.
func set_off(delay: float) -> Sentry:
	var sentry := add_walker(Vector2(0, 12))
	sentry.behavior.link_reached.connect(_open.bind(delay))
	send_to(sentry, GOAL)
	return sentry


func check_it_stays_on_the_floor(sentry: Sentry, duration: float) -> void:
	for _tick in _ticks_in(duration):
		await ticks(1)
		_highest = maxf(_highest, 0.0 if is_2d else sentry.body.position.y)
		if have_arrived([sentry]):
			break
	check_near(_highest, 0.0, 0.1, "metres climbed")


func check_it_gets_through(sentry: Sentry) -> void:
	await check_it_stays_on_the_floor(sentry, 30.0)
	check_near(where(sentry), GOAL, 1.0, "blocked %d times" % sentry.blocks.size())


func test_a_door_that_opens_at_once() -> void:
	await lay_out_doors()
	await check_it_gets_through(set_off(0.0))


func test_a_door_that_takes_a_second() -> void:
	await lay_out_doors()
	await check_it_gets_through(set_off(1.0))


func test_a_door_that_takes_three_seconds() -> void:
	await lay_out_doors()
	await check_it_gets_through(set_off(3.0))


func test_a_door_that_is_locked_from_the_start() -> void:
	await lay_out_doors()
	await lock_the_near_door()
	await check_it_gets_through(set_off(0.0))


func test_a_door_that_is_locked_while_the_guard_is_on_its_way() -> void:
	await lay_out_doors()
	var sentry := set_off(0.0)
	await seconds(0.5)
	await lock_the_near_door()
	await check_it_gets_through(sentry)


func test_a_jammed_door_is_reported_within_three_seconds() -> void:
	await lay_out_doors()
	var sentry := set_off(INF)
	check(await until(func() -> bool: return where(sentry).y < 0.8 or not sentry.blocks.is_empty(), 12.0), "at the door")
	await check_it_stays_on_the_floor(sentry, 3.0)
	check(not sentry.blocks.is_empty(), "path_blocked")
	check_eq(sentry.behavior.get_blocker(), _doors[0])
	await check_it_stays_on_the_floor(sentry, 15.0)
	check(where(sentry).y > 0, "at %s" % where(sentry))


func _open(entry: Variant, _exit: Variant, delay: float) -> void:
	var index := int(on_plan(entry).x > 5)
	if _links[index].enabled and is_finite(delay):
		await seconds(delay)
		_doors[index].position = spot(100, 100)
