extends "res://tests/engine/games_2d/platform_case.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func variants() -> Array:
	return ["2d"]


func _count() -> int:
	await seconds(1.0)
	return await Counter.steady(ticks.bind(12))


func test_isometric_cones_and_drawn_shadows_allocate_no_more_for_many() -> void:
	StealthServer.max_threads = 1
	StealthServer.auto_mirror = false
	StealthServer.ground_scale_2d = Vector2(1, 0.5)
	await build(["", "", "", "", "#" + "-".repeat(40)])
	tiles.tile_set.add_occlusion_layer()
	StealthServer.see_through_one_way = true
	var root: Node = place(make("Node", {"y_sort_enabled": true}), Vector3.ZERO)
	var image := Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	var lamp := {"texture": ImageTexture.create_from_image(image), "texture_scale": 400, "shadow_enabled": true}
	place(make("PointLight", lamp), Vector3(8, 0, -8))
	var counts := []
	for count: int in [2, 60]:
		for index in count:
			var outline: Resource = make("OccluderPolygon", {"polygon": [Vector2.ZERO, Vector2(9, 0), Vector2(0, 9)]})
			place(make("LightOccluder", {"occluder": outline}), Vector3(1, 0, -index * 0.3))
			place(make("FovMesh"), Vector3(0, 0, -index * 0.3), root)
			mark(place(make("Node"), Vector3(-9, 0, -index * 0.3)), {"use_light": true, "use_occluders": true})
		counts.append(await _count())
	check(counts[1] <= counts[0] + 6, str(counts))
