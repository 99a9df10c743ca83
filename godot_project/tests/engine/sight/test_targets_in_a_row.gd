extends "res://tests/support/stage.gd"
## Targets on the obstacle layer, one behind another, against the same on a layer of their own.

const COUNT := 100
const OBSTACLES := 1
const TARGETS := 2

var guard


func variants() -> Array:
	return ["3d", "2d"]


func before_each():
	super()
	guard = add_guard({"view_distance": 700 * metre}, EYE, add_character(Vector3.ZERO, OBSTACLES))


func _spot(index: int) -> Vector3:
	return Vector3(0, 0, -2 - index)


func _add_row(count := COUNT) -> Array:
	var row = range(count).map(func(index): return add_character(_spot(index), TARGETS))
	row.map(mark)
	return row


## The exposure of each, and the casts in physics for each ray of sight.
func _look(row: Array, layer: int) -> Array:
	for body in row:
		body.collision_layer = layer
	await settle()
	var stats = StealthServer.get_stats()
	return [row.map(guard.get_exposure), float(stats.physics_rays) / stats.sight_rays]


func _check_like_own_layer(row: Array, most_casts: float) -> Array:
	var own = await _look(row, TARGETS)
	var shared = await _look(row, OBSTACLES)
	check_eq(shared[0], own[0], "exposures")
	check(own[1] >= 1.0 and shared[1] <= most_casts * own[1], "%s casts for each ray, against %s" % [shared[1], own[1]])
	print("COUNTED %s %d: %s against %s" % [variant, row.size(), shared[1], own[1]])
	return shared[0]


func test_a_hundred_take_few_more_casts():
	var exposures = await _check_like_own_layer(_add_row(), 2.0)
	check_eq(exposures.count(1.0), COUNT)


func test_any_number_is_seen_through():
	var exposures = await _check_like_own_layer(_add_row(600), 2.0)
	check_eq(exposures.count(1.0), 600)


func test_a_wall_in_the_row_hides_those_behind_it():
	var row = _add_row()
	var wall = add_wall(_spot(60) + Vector3(0, 2, -0.5), Vector3(6, 4, 0.1))
	var exposures = await _check_like_own_layer(row, 2.0)
	check_eq([exposures.count(1.0), exposures.count(0.0)], [61, 39])
	check_eq(guard.explain(row[-1]).blocker, wall)


func test_an_eye_inside_a_wall_sees_none():
	var row = _add_row()
	add_wall(Vector3(0, 2, -0.1))
	check_eq((await _look(row, OBSTACLES))[0].max(), 0.0)


func test_static_targets_take_few_more_casts():
	var row = range(COUNT).map(func(index): return add_wall(_spot(index) + EYE, Vector3.ONE * 0.5, TARGETS))
	row.map(mark)
	var exposures = await _check_like_own_layer(row, 3.0)
	check_eq(exposures.count(1.0), COUNT)


func test_a_body_that_stops_being_a_target_blocks():
	var row = _add_row()
	await _look(row, OBSTACLES)
	row[50].get_child(1).free()
	await ticks(2)
	check_eq(guard.get_visible_targets(), row.slice(0, 50))
	mark(row[50])
	row[20].free()
	await ticks(2)
	check_eq(guard.get_visible_targets().size(), COUNT - 1)


func test_targets_that_build_their_own_collision_take_few_more_casts():
	if not is_2d and not needs("CSGBox3D"):
		return
	var row = _add_row(30)
	if not is_2d:
		for body in row:
			place(make("CSGBox", {"use_collision": true, "size": Vector3(2, 4, 0.1)}), Vector3(0, 1, 0.5), body)
	var result = await _look(row, OBSTACLES)
	check_eq(result[0].count(1.0), 30)
	check(result[1] < 4.0, "%s casts for each ray" % result[1])
