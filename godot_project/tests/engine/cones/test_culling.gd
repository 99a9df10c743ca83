extends "cone_case.gd"

const AWAY := Vector3(200, 0, 0)


func variants() -> Array:
	return ["3d", "2d", "3d auto", "2d auto"]


func test_a_cone_off_the_screen_builds_no_mesh_and_has_the_right_outline() -> void:
	add_floor()
	var camera := _add_camera(AWAY)
	var cone: Node = add_cone()
	await settle()
	check(cone.mesh == null)
	add_wall(Vector3(0, 1.6, -5))
	await ticks(2)
	check(covers(cone, 0, -4.7) and not covers(cone, 0, -5.5))
	check_eq(await _meshes_while_turning(cone), 0)
	_move(camera, Vector3.ZERO)
	check_eq(await _meshes_while_turning(cone), 5)
	check(cone.mesh != null)


func test_a_cone_is_drawn_when_only_its_rim_is_on_the_screen() -> void:
	var camera := _add_camera(AWAY)
	var cone: Node = add_cone()
	await settle()
	var half_width: float = get_viewport().get_visible_rect().size.y / 2.0 / metre if is_2d else 10.0
	for beyond: float in [-0.5, 2.0]:
		_move(camera, Vector3(half_width + cone.view_distance / metre + beyond, 0, 0))
		check_eq(await _meshes_while_turning(cone), 5 if beyond < 0.0 else 0, "%s m beyond" % beyond)


func test_a_cut_to_another_camera_shows_the_cone_in_that_frame() -> void:
	_add_camera(AWAY)
	var other := _add_camera(Vector3.ZERO)
	var cone: Node = add_cone()
	await settle()
	await get_tree().process_frame
	check(cone.mesh == null)
	other.make_current()
	await get_tree().physics_frame
	check(cone.mesh != null)


func test_the_camera_of_any_viewport_of_its_world_counts() -> void:
	_add_camera(AWAY)
	var cone: Node = add_cone()
	for shares_world: bool in [false, true]:
		var viewport := SubViewport.new()
		viewport.own_world_3d = not shares_world
		if shares_world:
			viewport.world_2d = get_viewport().world_2d
		add_child(viewport)
		_add_camera(Vector3.ZERO, viewport)
		await settle()
		check_eq(await _meshes_while_turning(cone), 5 if shares_world else 0)
		viewport.free()
	check_eq(await _meshes_while_turning(cone), 0)


func test_nothing_is_culled_with_no_camera_or_with_the_setting_off_or_on_refresh() -> void:
	var cone: Node = add_cone({}, EYE - AWAY)
	await settle()
	check_eq(await _meshes_while_turning(cone), 5, "no camera")
	_add_camera(AWAY)
	StealthServer.cull_cones = false
	check_eq(await _meshes_while_turning(cone), 5, "turned off")
	StealthServer.cull_cones = true
	var manual: Node = add_cone({"update_mode": cone.UPDATE_MANUAL})
	await settle()
	manual.refresh()
	check(manual.mesh != null)


func test_a_cone_off_the_screen_still_detects() -> void:
	_add_camera(AWAY)
	var entered := record(add_cone().target_entered)
	add_point_target(Vector3(0, 0, -5))
	await settle()
	await ticks(2)
	check_eq(entered.size(), 1)


func test_a_cone_that_is_drawn_elsewhere_than_at_its_eye_is_kept() -> void:
	var cone: Node
	if is_2d:
		_add_camera(AWAY)
		var layer := CanvasLayer.new()
		add_child(layer)
		cone = add_cone({}, EYE, layer)
	else:
		add_floor()
		_add_camera(Vector3.ZERO).position.y = 5.0
		cone = add_cone({}, Vector3(0, 30, 0))
	await settle()
	check_eq(await _meshes_while_turning(cone), 5)


func test_a_camera_that_leaves_out_its_layer_does_not_count() -> void:
	var camera := _add_camera(Vector3.ZERO)
	var cone: Node = add_cone()
	await settle()
	if is_2d:
		get_viewport().canvas_cull_mask = 2
	else:
		camera.cull_mask = 2
	check_eq(await _meshes_while_turning(cone), 0)
	cone.set("visibility_layer" if is_2d else "layers", 2)
	check_eq(await _meshes_while_turning(cone), 5)
	get_viewport().canvas_cull_mask = 0xFFFFFFFF


## In 3D it looks straight down, on 20 m from side to side.
func _add_camera(over: Vector3, parent: Node = self) -> Node:
	var camera: Node = make("Camera")
	if not is_2d:
		camera.rotation.x = -PI / 2.0
		camera.keep_aspect = Camera3D.KEEP_WIDTH
		camera.set_orthogonal(20.0, 0.1, 100.0)
	return place(camera, over + Vector3(0, 40, 0), parent)


func _move(camera: Node, over: Vector3) -> void:
	camera.position = at(over + Vector3(0, 40, 0))


func _meshes_while_turning(cone: Node) -> int:
	await ticks(2)
	var meshes := 0
	for tick in 5:
		face(cone, tick + 1.0)
		await ticks(1)
		meshes += StealthServer.get_stats().cone_meshes
	face(cone, 0.0)
	return meshes
