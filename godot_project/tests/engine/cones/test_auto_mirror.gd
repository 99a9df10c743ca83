extends "../mirror/mirror_case.gd"
## Cones with no setting changed. The cone looks along -Z from the origin, and SPOT is behind WALL.

const Cones := preload("cone_case.gd")
const SPOT := Vector2(0, -8)
const FAR := Vector3(300, 1.6, 0)

var cone: Node
var server_rids: Array[RID] = []


func variants() -> Array:
	return ["3d", "2d"]


func before_each() -> void:
	super()
	add_floor()
	cone = place(make("FovMesh"), EYE)


func after_each() -> void:
	for rid in server_rids:
		_server().free_rid(rid)
	super()


func test_a_cone_gets_exact_edges_by_itself_and_can_be_told_not_to() -> void:
	var wire: Node = add_wall(Vector3(0.43, 1.6, -7), Vector3(0.02, 4, 0.02))
	await _mirrored()
	check(not _covers(Vector2(0.43, -7) * 1.3), "a wire between two rays casts its shadow")
	check(await _mean_rays() < 4.0, "with few rays in physics")
	check_eq(wire.get_children(true).size(), 1, "the level gains no node")
	check(not is_ready(), "mirror_ready speaks of the layers that were named")
	StealthServer.auto_mirror = false
	await ticks(2)
	check(not _is_mirrored())
	check(await _mean_rays() > 30.0)


func test_a_still_cone_builds_no_mesh_until_it_or_something_in_its_reach_moves() -> void:
	var near: Node = add_wall(WALL)
	var far: Node = add_wall(FAR)
	await _mirrored()
	await seconds(1.0)
	check_eq(await _meshes_after(func() -> void: pass), 0, "still")
	check_eq(await _meshes_after(far.translate.bind(at(Vector3.RIGHT))), 0, "out of reach")
	check(await _meshes_after(near.translate.bind(at(Vector3.RIGHT * 4.0))) > 0, "in reach")
	check(_covers())
	check(await _meshes_after(face.bind(cone, 5.0)) > 0, "turned")
	check(await _meshes_after(cone.set.bind("view_angle", 70.0)) > 0, "narrowed")
	await seconds(1.0)
	check_eq(await _meshes_after(func() -> void: pass), 0, "still again")


func test_a_door_counts_within_two_ticks_however_it_is_opened() -> void:
	var door: Node = add_wall(WALL)
	var shape: Node = door.get_child(0)
	var edits := {
		"disabled": [shape, "disabled", true],
		"another layer": [door, "collision_layer", 8],
		"moved": [door, "position", at(WALL + Vector3(6, 0, 0))],
		"moved in its body": [shape, "position", at(Vector3(6, 0, 0))],
		"resized": [shape.shape, "size", at(Vector3(0.2, 0.2, 0.2)).abs()],
		"not processed": [door, "process_mode", Node.PROCESS_MODE_DISABLED],
	}
	door.position += at(Vector3(0.5, 0, 0))
	await _mirrored()
	for edit: String in edits:
		var before: Variant = edits[edit][0].get(edits[edit][1])
		for value: Variant in [edits[edit][2], before]:
			edits[edit][0].set(edits[edit][1], value)
			await ticks(2)
			check_eq(_covers(), value != before, "%s, %s" % [edit, value])
			check(_is_mirrored(), edit)
			await ticks(1)


func test_a_door_that_was_open_from_the_start_closes_within_two_ticks() -> void:
	var door: Node = add_wall(WALL)
	door.get_child(0).disabled = true
	await _mirrored()
	await seconds(9.0)
	door.get_child(0).disabled = false
	await ticks(2)
	check(not _covers() and _is_mirrored())


func test_bodies_that_come_and_go_count_within_two_ticks() -> void:
	await _mirrored()
	var wall: Node = add_wall(WALL)
	await ticks(2)
	check(not _covers() and _is_mirrored())
	wall.get_child(0).disabled = true
	await ticks(2)
	check(_covers() and _is_mirrored(), "and are watched from then on")
	wall.get_child(0).disabled = false
	await ticks(2)
	wall.free()
	await ticks(2)
	check(_covers() and _is_mirrored())


func test_an_edited_cell_counts_within_two_ticks() -> void:
	if not is_2d and not needs("GridMap"):
		return
	var map := make_map()
	for i in 400:
		set_cell(map, Vector3(i % 20, 0, i / 20 + 3))
	place(map, Vector3(0.5, 0, 0))
	for item: int in [0, -1, 0, -1]:
		await _mirrored()
		await ticks(item + 1)
		set_cell(map, WALL + Vector3(-0.5, 0, 0), item)
		await ticks(2)
		check_eq(_covers(), item < 0)


func test_a_map_whose_script_answers_for_data_is_not_asked_for_it() -> void:
	if not is_2d and not needs("GridMap"):
		return
	var map := make_map()
	var script := GDScript.new()
	script.source_code = "extends %s\nvar asked := 0\nfunc _get(key):\n\tasked += int(key == &'data')" % map.get_class()
	script.reload()
	map.set_script(script)
	place(map, Vector3(0.5, 0, 0))
	await _mirrored()
	set_cell(map, WALL + Vector3(-0.5, 0, 0))
	await ticks(2)
	check(not _covers())
	check_eq(map.asked, 0)


func test_a_body_made_on_the_server_blocks_sight_at_once_and_cuts_cones_within_half_a_second() -> void:
	await _mirrored()
	await seconds(0.7)
	_add_server_wall()
	await ticks(1)
	check(not guard.can_see_point(at(BEYOND)))
	await ticks(29)
	for tick in 120:
		if not check(not _covers(), "%d ticks later" % tick):
			break
		await ticks(1)


func test_a_body_that_was_made_on_the_server_before_is_never_lost() -> void:
	_add_server_wall()
	await ticks(3)
	for tick in 60:
		if not check(not _covers(), "in tick %d" % tick):
			break
		await ticks(1)


func test_scenery_that_is_moved_here_from_afar_counts_within_half_a_second() -> void:
	for i in 300:
		add_wall(FAR + Vector3(0, 0, i))
	var wall: Node = add_wall(FAR)
	await _mirrored()
	wall.position = at(WALL)
	await ticks(30)
	check(not _covers())
	await ticks(2)
	check(not _covers() and _is_mirrored(), "and the mirror goes on")


func test_a_cone_that_jumps_finds_the_level_as_it_is() -> void:
	for i in 300:
		add_wall(-FAR + Vector3(0, 0, i))
	var door: Node = add_wall(WALL + Vector3(FAR.x, 0, 0))
	await _mirrored()
	door.get_child(0).disabled = true
	cone.position = at(FAR)
	for tick in 4:
		await ticks(1)
		check(_covers(SPOT + Vector2(FAR.x, 0)), "in tick %d" % tick)
	check(_is_mirrored())


func test_a_cone_on_an_interval_and_one_that_is_refreshed_are_right() -> void:
	var door: Node = add_wall(WALL)
	await _mirrored()
	cone.update_mode = cone.UPDATE_MANUAL
	await seconds(1.0)
	door.get_child(0).disabled = true
	await ticks(1)
	cone.refresh()
	check(_covers())
	cone.update_interval = 0.1
	cone.update_mode = cone.UPDATE_INTERVAL
	await _mirrored()
	door.get_child(0).disabled = false
	await ticks(8)
	check(not _covers())


func test_one_cone_does_not_copy_a_level_of_fifty_thousand_shapes() -> void:
	time_limit = 120.0
	cone.hide()
	var shape: Resource = make("RectangleShape" if is_2d else "BoxShape")
	var level: Node = make("Node")
	for i in 500:
		var body: Node = place(make("StaticBody", {"collision_mask": 0}), FAR + Vector3(0, 0, 2 * i), level)
		for j in 100:
			place(make("CollisionShape", {"shape": shape}), Vector3(2 * j, 0, 0), body)
	add_child(level)
	cone.show()
	check(not await until(_is_mirrored, 15.0))


func test_one_cone_does_not_copy_a_large_mesh() -> void:
	var points := []
	for i in 60_000:
		points.append(at(FAR + Vector3(i % 3, i % 2, i / 3)))
	var shape: Resource = make("ConcavePolygonShape", {"segments" if is_2d else "data": points})
	place(make("StaticBody"), Vector3.ZERO).add_child(make("CollisionShape", {"shape": shape}))
	check(not await until(_is_mirrored, 12.0))
	for i in 10:
		place(make("FovMesh"), EYE)
	check(await until(_is_mirrored, 4.0), "but many do")


func test_a_level_that_moves_as_a_whole_is_followed() -> void:
	var level: Node = place(make("Node"), Vector3.ZERO)
	for i in 40:
		add_wall(Vector3(i % 8 - 4, 1.6, 3 + i / 8), Vector3.ONE * 0.5).reparent(level)
	add_wall(WALL + Vector3(FAR.x, 0, 0)).reparent(level)
	await _mirrored()
	level.position = at(Vector3(-FAR.x, 0, 0))
	await ticks(3)
	check(not _covers())
	await _mirrored()
	check(not _covers())


func _is_mirrored() -> bool:
	return StealthServer.get_stats().mirrored_cones > 0


func _mirrored() -> void:
	await ticks(3)
	check(await until(_is_mirrored, 4.0), "the cone is drawn from the mirror")


func _meshes_after(change: Callable) -> int:
	change.call()
	return await _total_of("cone_meshes", 40)


func _mean_rays() -> float:
	return (await _total_of("rays", 60)) / 60.0


func _total_of(counter: String, tick_count: int) -> int:
	var total := 0
	for tick in tick_count:
		await ticks(1)
		total += StealthServer.get_stats()[counter]
	return total


func _covers(point := SPOT) -> bool:
	var outline := PackedVector2Array()
	for corner: Variant in cone.get_outline():
		outline.append(Vector2(corner.y, -corner.x) / metre if is_2d else Vector2(corner.x, corner.z))
	return Cones.depth(outline, point) > 0.0


func _server() -> Object:
	return PhysicsServer2D if is_2d else PhysicsServer3D


func _add_server_wall() -> void:
	var server := _server()
	var shape: RID = server.rectangle_shape_create() if is_2d else server.box_shape_create()
	server.shape_set_data(shape, at(Vector3(0.4, 2, 0.2)).abs())
	var body: RID = server.body_create()
	server_rids.assign([body, shape])
	server.body_set_mode(body, 0)
	server.body_add_shape(body, shape, Transform2D(0, at(WALL)) if is_2d else Transform3D(Basis.IDENTITY, WALL))
	server.body_set_space(body, cone.get_world_2d().space if is_2d else cone.get_world_3d().space)
