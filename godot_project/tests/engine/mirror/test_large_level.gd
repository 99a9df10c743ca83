extends "mirror_case.gd"

const SHAPES := 50_000
const PER_BODY := 10
const ROW := 250


## Physics has lost the level when the mirror is asked, so every shape must have been copied.
func test_fifty_thousand_shapes_are_mirrored_whole() -> void:
	time_limit = 180.0
	set_mirrored(0)
	var level: Node = make("Node")
	var shape: Resource = _cube()
	var body: Node
	for i in SHAPES:
		if i % PER_BODY == 0:
			body = place(make("StaticBody", {"collision_mask": 0}), Vector3.ZERO, level)
		place(make("CollisionShape", {"shape": shape}), _spot(i), body)
	add_child(level)
	await ticks(3)
	set_mirrored(1)
	await ticks(2)
	check(not is_ready(), "the work is spread over ticks")
	check(not _passes(SHAPES - 1), "physics answers meanwhile")
	check(await until(is_ready, 10.0), "the mirror is ready")

	body.position = at(Vector3(0, 0, 900))
	await ticks(2)
	check(is_ready() and _passes(SHAPES - 1), "a move counts within two ticks")
	body.position = at(Vector3.ZERO)
	level.get_child(2000).get_child(0).disabled = true
	check(await until(_passes.bind(2000 * PER_BODY), 2.5), "an edit counts within 0.5 s for each 10,000 shapes")

	remove_child(level)
	check_eq(range(SHAPES).filter(_passes), [2000 * PER_BODY], "the shapes that a ray passes")
	check(is_ready())
	level.free()


func test_an_edited_cell_of_a_large_map_counts_in_time() -> void:
	if not is_2d and not needs("GridMap"):
		return
	var map := make_map()
	for i in 10_000:
		set_cell(map, Vector3(i % 100, 0, i / 100 + 2))
	place(map, Vector3(0.5, 0, 0))
	await settle()
	# Edits at several points of the audit's round.
	for item: int in [0, -1, 0, -1]:
		await ticks(5)
		set_cell(map, WALL + Vector3(-0.5, 0, 0), item)
		await seconds(0.5)
		check_eq(guard.can_see_point(at(BEYOND)), item < 0)
	check(is_ready())


func test_a_large_mesh_is_built_over_several_ticks() -> void:
	await settle()
	var points := []
	var corners := [Vector3(1, -2, 0), Vector3(-1, -2, 0), Vector3.UP].slice(0, 2 if is_2d else 3)
	for i in 6000:
		for corner: Vector3 in corners:
			points.append(at(corner + Vector3(i % 80, 0, -i / 80)))
	var shape: Resource = make("ConcavePolygonShape", {"segments" if is_2d else "data": points})
	place(make("StaticBody"), WALL).add_child(make("CollisionShape", {"shape": shape}))
	await ticks(2)
	check(not is_ready())
	check(not guard.can_see_point(at(BEYOND)), "physics answers meanwhile")
	await settle()
	check(not sees())


func _cube() -> Resource:
	return make("RectangleShape" if is_2d else "BoxShape", {"size": at(Vector3.ONE).abs()})


func _spot(index: int) -> Vector3:
	return Vector3(index % ROW, 0, index / ROW) * 3.0


func _passes(index: int) -> bool:
	return is_clear(at(_spot(index) + Vector3.BACK), at(_spot(index) + Vector3.FORWARD))
