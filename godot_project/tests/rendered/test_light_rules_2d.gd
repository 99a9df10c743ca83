extends "light_probe.gd"
## Which 2D lights count, and how they blend, against rendered pixels.

var _night: CanvasModulate


func variants() -> Array:
	return ["2d"]


func before_each() -> void:
	super()
	_night = add("CanvasModulate", {"color": grey(0.2)})


## An even light, 64 pixels wide, that adds 0.4.
func _add_lamp(properties := {}, parent: Node = view, color := Color.WHITE) -> PointLight2D:
	var image := Image.create_empty(64, 64, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return add("PointLight", properties.merged({"texture": ImageTexture.create_from_image(image), "energy": 0.4}), parent)


func test_a_light_falls_on_the_items_of_its_mask() -> void:
	_add_lamp({"range_item_cull_mask": 2})
	await check_light(0.2, "another mask")
	body.light_mask = 2
	await check_light(0.2, "the mask of the body, which draws nothing")
	drawn.light_mask = 6
	await check_light(0.6, "the polygon's mask")


func test_a_light_falls_within_its_z_range() -> void:
	_add_lamp({"range_z_min": 3, "range_z_max": 5})
	await check_light(0.2, "below")
	body.z_index = 2
	drawn.z_index = 1
	await check_light(0.6, "2 and 1")
	drawn.z_index = 4
	await check_light(0.2, "2 and 4")
	drawn.z_as_relative = false
	await check_light(0.6, "an absolute 4")
	drawn.z_as_relative = true
	drawn.top_level = true
	await check_light(0.6, "4 at the top level")


func test_a_directional_light_heeds_only_its_layer_range() -> void:
	var sun: Light2D = add("DirectionalLight", {"energy": 0.4, "range_item_cull_mask": 2, "range_z_min": 3})
	drawn.light_mask = 0
	await check_light(0.6, "another mask and Z range")
	sun.range_layer_min = 1
	sun.range_layer_max = 1
	await check_light(0.2, "another layer")


func test_shadows_fall_on_the_items_of_the_shadow_mask() -> void:
	var wall: Node = add_wall(Vector3(0, 0, -1), Vector3(4, 1, 0.2))
	wall.reparent(view)
	var outline := {"polygon": [Vector2(0, -64), Vector2(0, 64)], "closed": false}
	add("LightOccluder", {"occluder": make("OccluderPolygon", outline), "occluder_light_mask": 3}, wall)
	var lamp := _add_lamp({"position": Vector2(80, 0), "texture_scale": 4, "shadow_enabled": true})
	await check_light(0.2, "in shadow")
	lamp.shadow_item_cull_mask = 2
	await check_light(0.6, "a shadow for other items")


func test_a_light_falls_on_the_canvas_layers_of_its_range() -> void:
	var lamp := _add_lamp({"range_layer_min": 1, "range_layer_max": 2})
	await check_light(0.2, "its own canvas, out of range")
	var layer: CanvasLayer = add("CanvasLayer", {"layer": 2, "follow_viewport_enabled": true})
	body.reparent(layer)
	await check_light(1.0, "a layer with no CanvasModulate")
	add("CanvasModulate", {"color": grey(0.1)}, layer)
	await check_light(0.5, "a layer in range")
	lamp.reparent(layer)
	layer.layer = 3
	await check_light(0.1, "its own layer, out of range")


func test_a_light_on_another_layer_falls_where_it_is_on_screen() -> void:
	body.position = Vector2(500, 0)
	camera.position = body.position
	var layer: CanvasLayer = add("CanvasLayer")
	_add_lamp({}, layer)
	await check_light(0.6, "over the target")
	layer.offset = body.position
	await check_light(0.2, "at the target's coordinates, off the screen")


func test_a_mixed_light_replaces_what_came_before_it() -> void:
	_add_lamp()
	var mixed := _add_lamp({"blend_mode": Light2D.BLEND_MODE_MIX, "energy": 0.1})
	await check_light(0.1, "opaque")
	mixed.free()
	mixed = _add_lamp({"blend_mode": Light2D.BLEND_MODE_MIX}, view, Color(0, 0, 0, 0.5))
	await check_light(0.3, "half-clear black")
	_add_lamp()
	await check_light(0.7, "a later light")
	add("DirectionalLight", {"energy": 0.3})
	await check_light(0.85, "a directional light, which comes first")
	view.remove_child(mixed)
	view.add_child(mixed)
	await check_light(0.65, "entered last")


func test_a_directional_light_mixes_by_its_energy() -> void:
	var sun: Light2D = add("DirectionalLight", {"blend_mode": Light2D.BLEND_MODE_MIX, "energy": 0.5, "color": grey(0.8)})
	await check_light(0.5, "mixed")
	sun.blend_mode = Light2D.BLEND_MODE_SUB
	sun.energy = 0.125
	await check_light(0.1, "subtracted")


func test_one_canvas_modulate_counts() -> void:
	add("CanvasModulate", {"color": grey(0.4)})
	var third: Node = add("CanvasModulate", {"color": grey(0.7)})
	view.move_child(third, 0)
	await check_light(0.2, "the first to enter")
	_night.hide()
	await check_light(0.7, "then the first in the tree")
	_night.show()
	view.move_child(_night, 0)
	await check_light(0.7, "which stays")
	third.free()
	await check_light(0.2, "until it is freed")


func test_a_gradient_repeats() -> void:
	var texture: GradientTexture2D = make("GradientTexture", {"gradient": Gradient.new(), "fill_to": Vector2(0.4, 0)})
	_add_lamp({"texture": texture, "texture_scale": 8})
	var rows := {GradientTexture2D.REPEAT_NONE: 0.6, GradientTexture2D.REPEAT: 0.3, GradientTexture2D.REPEAT_MIRROR: 0.5}
	for repeat: GradientTexture2D.Repeat in rows:
		texture.repeat = repeat
		await check_light(rows[repeat], "repeat %d" % repeat)
