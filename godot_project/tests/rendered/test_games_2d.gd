extends "cone_picture.gd"
## The isometric cone, its place among y-sorted sprites, and the player's view.


func variants() -> Array:
	return ["2d"]


func _add_patch(centre: Vector3, metres: float, color: Color, parent: Node = self) -> Node:
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	var polygon := corners.map(func(corner): return corner * metres * metre / 2.0)
	return place(make("Polygon", {"polygon": polygon, "color": color}), centre, parent)


func test_an_isometric_cone_is_half_as_tall_as_it_is_wide() -> void:
	StealthServer.ground_scale_2d = Vector2(1, 0.5)
	add_cone({"view_angle": 360.0, "view_distance": 12 * metre}).rotation = 0.7
	var image := await picture()
	for place: Vector2 in [Vector2(0, -12), Vector2(0, 12), Vector2(6, 0), Vector2(-3.6, 9.6)]:
		check(is_lit(image, place.x * 0.95, place.y * 0.95), "inside %s" % place)
		check(not is_lit(image, place.x * 1.05, place.y * 1.05), "outside %s" % place)


func test_an_isometric_cone_lies_over_the_floor_and_under_sorted_sprites() -> void:
	var root: Node = place(make("Node", {"y_sort_enabled": true}), Vector3.ZERO)
	var ground := _add_patch(Vector3(-12, 0, 0), 60, Color(0, 0, 0.5), root)
	_add_patch(Vector3(-2, 0, -3), 1, Color.RED, root)
	var body: Node = add_character(Vector3.ZERO, 4, root)
	var cone: Node = add_cone({"view_angle": 360.0}, Vector3.ZERO, body)
	var is_under := func() -> Array:
		var image := await picture()
		return [pixel(image, -2, -5).g > 0.04, pixel(image, -2, -3) == Color.RED]
	check_eq(await is_under.call(), [true, false], "as released")
	StealthServer.ground_scale_2d = Vector2(1, 0.5)
	check_eq(await is_under.call(), [true, true], "a floor among the sprites")
	ground.z_index = -1
	await seconds(1.0)
	check_eq(await is_under.call(), [true, true], "a floor below them")
	body.position = at(Vector3(0, 0, 14))
	check_eq(await is_under.call(), [false, true], "it moves with its guard")
	body.position = Vector2.ZERO
	var ways := [["visible", false, true], ["modulate", Color.TRANSPARENT, Color.WHITE], ["visibility_layer", 0, 1]]
	for hiding: Array in ways:
		body.set(hiding[0], hiding[1])
		check_eq(await is_under.call(), [false, true], hiding[0])
		body.set(hiding[0], hiding[2])
	root.remove_child(body)
	check_eq(await is_under.call(), [false, true], "out of the tree")
	root.add_child(body)
	check_eq(await is_under.call(), [true, true], "back in it")
	cone.y_sort_mode = FovMesh2D.Y_SORT_NODE
	check_eq(await is_under.call(), [true, false], "with its node")


func test_wall_penetration_reaches_equally_far_into_every_part_of_a_wall() -> void:
	add_wall(Vector3(0, 0, -4), Vector3(16, 1, 4))
	add_cone({"view_angle": 180.0, "wall_penetration": metre})
	var image := await picture()
	for x: float in [-7.5, -3.0, 0.0, 7.5]:
		check(is_lit(image, x, -2.8) and not is_lit(image, x, -3.2), "at %s" % x)
	check(not is_lit(image, 8.5, -2.8), "beside the wall")


func test_the_view_darkens_what_is_unseen_and_remembers_what_was_seen() -> void:
	_add_patch(Vector3.ZERO, 60, Color.WHITE)
	add_child(make("CanvasModulate", {"color": Color(0.8, 0.8, 0.8)}))
	add_wall(Vector3(0, 0, -5), Vector3(4, 1, 2))
	var player: Node = add_character(Vector3.ZERO)
	var view: StealthPlayerView = load("res://addons/stealth_kit/scenes/player_view_2d.tscn").instantiate()
	view.unseen_color = Color.BLACK
	view.explored_color = Color(0, 0, 0, 0.5)
	player.add_child(view)
	var shades := func(places: Array) -> Array:
		var image := await picture()
		return places.map(func(place): return roundi(pixel(image, place.x, place.y).v * 10))
	var places := [Vector2(0, -3), Vector2(0, -4.2), Vector2(0, -4.6), Vector2(0, -9), Vector2(14, 14), Vector2(3.8, -8)]
	check_eq(await shades.call(places + [Vector2(4.2, -8)]), [8, 8, 0, 0, 0, 0, 8], "floor, face, wall, shadow, afar")
	view.remembers = true
	await picture()
	var memory := view.get_memory()
	player.position = at(Vector3(0, 0, -9))
	check_eq(await shades.call(places.slice(0, 5)), [4, 4, 0, 8, 0], "from behind the wall")
	view.set_memory(null)
	check_eq(await shades.call(places.slice(0, 5)), [0, 0, 0, 8, 0], "forgotten")
	view.set_memory(memory)
	check_eq(await shades.call(places.slice(0, 5)), [4, 4, 0, 8, 0], "loaded")
