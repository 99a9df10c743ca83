extends "res://tests/support/stage.gd"
## The light level against the brightness that the renderer gives the same place.

const PLACES := 64

var _view: SubViewport


func variants():
	return ["3d", "2d"]


func _add_block(centre: Vector3, size: Vector3) -> void:
	var wall = add_wall(centre, size)
	wall.reparent(_view)
	if is_2d:
		var half = at(size).abs() / 2
		var outline = [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
		wall.add_child(make("LightOccluder", {"occluder": make("OccluderPolygon", {"polygon": outline})}))
	else:
		wall.add_child(make("MeshInstance", {"mesh": make("BoxMesh", {"size": size})}))


func _add_lamp(point: Vector3, reach: float, energy: float, color: Color, shadows: bool, kind := "OmniLight") -> Node:
	var properties = {"shadow_enabled": shadows}
	if is_2d:
		var glow = make("GradientTexture", {"fill": GradientTexture2D.FILL_RADIAL, "width": 128, "height": 128})
		glow.fill_from = Vector2(0.5, 0.5)
		glow.fill_to = Vector2(1, 0.5)
		glow.gradient = make("Gradient", {"colors": PackedColorArray([Color.WHITE, Color.BLACK])})
		properties.merge({"texture": glow, "texture_scale": reach / 2, "energy": energy / 3, "color": color})
		return place(make("PointLight", properties), point, _view)
	properties.merge({"omni_range": reach, "spot_range": reach, "light_energy": energy, "light_color": color})
	return place(make(kind, properties), point, _view)


## Returns a white probe with a camera that shows only its middle.
func _build_level() -> Node:
	_view = make("SubViewport", {"own_world_3d": true, "size": Vector2i(16, 16), "positional_shadow_atlas_size": 1024})
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(_view)
	_add_block(Vector3(-1, 1.5, 0), Vector3(0.3, 3, 7))
	_add_block(Vector3(4, 1.5, -2), Vector3(4, 3, 0.3))
	_add_lamp(Vector3(-4, 2.5, -2), 8, 1.5, Color(1, 0.9, 0.7), true)
	_add_lamp(Vector3(4, 2.8, 1), 7, 2, Color(0.5, 0.6, 1), true)
	_add_lamp(Vector3(-5, 2.2, 6), 6, 0.8, Color.WHITE, false)
	var spot = _add_lamp(Vector3(4, 5, -5), 9, 3, Color.WHITE, true, "SpotLight")
	var probe = place(make("Marker"), Vector3.ZERO, _view)
	var grey = Color(0.08, 0.08, 0.1)
	if is_2d:
		_view.add_child(make("CanvasModulate", {"color": grey}))
		probe.add_child(make("ColorRect", {"position": Vector2(-8, -8), "size": Vector2(16, 16)}))
		probe.add_child(Camera2D.new())
		return probe
	spot.rotation_degrees.x = -90
	var ambient = {"ambient_light_source": Environment.AMBIENT_SOURCE_COLOR, "ambient_light_color": grey}
	_view.add_child(make("WorldEnvironment", {"environment": make("Environment", ambient)}))
	var ball = make("MeshInstance", {"mesh": make("SphereMesh", {"radius": 0.1, "height": 0.2}), "cast_shadow": 0})
	ball.material_override = StandardMaterial3D.new()
	probe.add_child(ball)
	var camera = make("Camera", {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 0.14})
	place(camera, Vector3(0, 0.5, 0), probe).rotation_degrees.x = -90
	return probe


func _brightness() -> float:
	await RenderingServer.frame_post_draw
	var image = _view.get_texture().get_image()
	var sum = 0.0
	for i in 256:
		sum += image.get_pixel(i % 16, i >> 4).get_luminance()
	return sum / 256


## Ties share the mean of their ranks.
func _ranks(values: Array) -> Array:
	var sorted = values.duplicate()
	sorted.sort()
	return values.map(func(value): return (sorted.find(value) + sorted.rfind(value)) / 2.0)


func _rank_correlation(first: Array, second: Array) -> float:
	var a = _ranks(first)
	var b = _ranks(second)
	var mean = (a.size() - 1) / 2.0
	var sums = Vector3.ZERO
	for i in a.size():
		sums += Vector3((a[i] - mean) * (b[i] - mean), pow(a[i] - mean, 2), pow(b[i] - mean, 2))
	return sums.x / sqrt(sums.y * sums.z)


func test_the_level_ranks_places_as_the_renderer_does():
	time_limit = 180
	var probe = _build_level()
	var target = mark(probe, {"use_light": true})
	var computed = []
	var rendered = []
	for i in PLACES:
		probe.position = at(Vector3(i % 8 * 2 - 6.7, 1, (i >> 3) * 2 - 6.7))
		await ticks(3)
		rendered.append(await _brightness())
		computed.append(target.get_light_level())
	var correlation = _rank_correlation(computed, rendered)
	print("rank correlation of light, %s: %.3f" % [variant, correlation])
	check(correlation >= 0.9, "the rank correlation is %.3f" % correlation)
