extends "light_probe.gd"
## `use_occluders`, against rendered pixels.

const SQUARE := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]

var _lamp: Light2D


func variants() -> Array:
	return ["2d"]


func before_each() -> void:
	super()
	target.use_occluders = true
	add("CanvasModulate", {"color": grey(0.2)})
	var image := Image.create_empty(512, 512, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	var texture := ImageTexture.create_from_image(image)
	_lamp = add("PointLight", {"texture": texture, "energy": 0.4, "position": Vector2(150, 0), "shadow_enabled": true})


func test_an_occluder_shades_by_its_mask_and_its_visibility() -> void:
	var polygon: OccluderPolygon2D = make("OccluderPolygon", {"polygon": SQUARE})
	var occluder: Node = add("LightOccluder", {"occluder": polygon, "position": Vector2(70, 0)})
	await check_light(0.2, "behind it")
	occluder.occluder_light_mask = 2
	await check_light(0.6, "another mask")
	occluder.occluder_light_mask = 3
	occluder.hide()
	await check_light(0.6, "hidden")
	occluder.show()
	_lamp.hide()
	var sun: Light2D = add("DirectionalLight", {"energy": 0.4, "shadow_enabled": true, "rotation_degrees": 90})
	occluder.position.x = 30
	await check_light(0.2, "the sun")
	sun.shadow_item_cull_mask = 4
	await check_light(0.6, "the sun, with another mask")


func test_the_inside_of_an_occluder_is_lit_by_its_cull_mode() -> void:
	var polygon: OccluderPolygon2D = make("OccluderPolygon", {"polygon": SQUARE})
	var occluder: Node = add("LightOccluder", {"occluder": polygon})
	await check_light(0.2, "no culling")
	polygon.cull_mode = OccluderPolygon2D.CULL_CLOCKWISE
	await check_light(0.2, "clockwise")
	polygon.cull_mode = OccluderPolygon2D.CULL_COUNTER_CLOCKWISE
	await check_light(0.6, "counterclockwise")
	occluder.scale.y = -1
	await check_light(0.2, "counterclockwise, mirrored")


func test_tiles_shade_as_they_are_turned() -> void:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(64, 64)
	tiles.add_occlusion_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(64, 64, false, Image.FORMAT_RGBA8))
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var upper := SQUARE.map(func(corner): return corner + Vector2(0, -16))
	atlas.get_tile_data(Vector2i.ZERO, 0).add_occluder_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_occluder_polygon(0, 0, make("OccluderPolygon", {"polygon": upper}))
	var map: TileMapLayer = add("TileMapLayer", {"tile_set": tiles, "position": Vector2(-20, -16)})
	map.set_cell(Vector2i(1, 0), 0, Vector2i.ZERO)
	await check_light(0.2, "behind the tile's upper half")
	map.set_cell(Vector2i(1, 0), 0, Vector2i.ZERO, TileSetAtlasSource.TRANSFORM_FLIP_V)
	await check_light(0.6, "flipped")
	map.set_cell(Vector2i(1, 0), 0, Vector2i.ZERO)
	map.occlusion_enabled = false
	await check_light(0.6, "with no occlusion")
