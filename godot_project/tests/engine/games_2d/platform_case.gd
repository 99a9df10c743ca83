extends "../behavior/yard.gd"
## A side-on level drawn as text, in tiles of half a metre. Guards are 0.6 by 1.2 m, with their origin at their feet.
##
## `#` is solid, `-` a one-way platform, `/` and `\` slopes of 45 degrees, and `_` a step of a quarter of a metre.

const KINDS := "#-/\\_"
const AGILE := {"jump_height": 48.0, "max_drop": 96.0}
const STOREYS := [
	"#                      #",
	"#                      #",
	"#                   b  #",
	"#             ---#######",
	"#                      #",
	"#                      #",
	"#       -----          #",
	"#                      #",
	"# a                    #",
	"########################",
]

var tiles: TileMapLayer
var side: float:
	get:
		return metre / 2.0


func variants() -> Array:
	return ["2d box", "2d capsule"]


func build(rows: Array) -> void:
	var half := side / 2.0
	var outlines := [
		[Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)],
		[Vector2(-1, -1), Vector2(1, -1), Vector2(1, -0.5), Vector2(-1, -0.5)],
		[Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)],
		[Vector2(-1, -1), Vector2(1, 1), Vector2(-1, 1)],
		[Vector2(-1, 0), Vector2(1, 0), Vector2(1, 1), Vector2(-1, 1)],
	]
	var tile_set := TileSet.new()
	tile_set.tile_size = Vector2i.ONE * int(side)
	tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(5 * int(side), int(side), false, Image.FORMAT_L8))
	atlas.texture_region_size = tile_set.tile_size
	tile_set.add_source(atlas, 0)
	for kind in KINDS.length():
		atlas.create_tile(Vector2i(kind, 0))
		var data := atlas.get_tile_data(Vector2i(kind, 0), 0)
		data.add_collision_polygon(0)
		data.set_collision_polygon_points(0, 0, outlines[kind].map(func(corner): return corner * half))
		data.set_collision_polygon_one_way(0, 0, KINDS[kind] == "-")
	tiles = TileMapLayer.new()
	tiles.tile_set = tile_set
	for y in rows.size():
		for x: int in rows[y].length():
			if rows[y][x] in KINDS:
				tiles.set_cell(Vector2i(x, y), 0, Vector2i(KINDS.find(rows[y][x]), 0))
	add_child(tiles)
	await ticks(2)


## The middle of the bottom of a cell: where somebody stands who is in it.
func feet(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 1.0) * side


## The same for the cell with that letter.
func find(rows: Array, letter: String) -> Vector2:
	for y in rows.size():
		if letter in rows[y]:
			return feet(rows[y].find(letter), y)
	return Vector2.INF


func add_body(position: Vector2, layer: int) -> CharacterBody2D:
	var body: CharacterBody2D = make("CharacterBody", {"collision_layer": layer, "collision_mask": 7})
	var shape: Shape2D = make("RectangleShape", {"size": Vector2(0.6, 1.2) * metre})
	if "capsule" in variant:
		shape = make("CapsuleShape", {"radius": 0.3 * metre, "height": 1.2 * metre})
	body.add_child(make("CollisionShape", {"shape": shape, "position": Vector2(0, -0.6 * metre)}))
	body.position = position + Vector2.UP * 0.01 * metre
	add_child(body)
	return body


func add_platformer(position: Vector2, properties := {}) -> Sentry:
	var body := add_body(position, 4)
	var guard: Node = make("StealthGuard", {"position": Vector2(0, -metre)})
	body.add_child(guard)
	return equip(body, guard, properties.merged({"side_on": true}))


func add_ladder(foot: Vector2, top: Vector2) -> NavigationLink2D:
	var link: NavigationLink2D = make("NavigationLink", {"start_position": foot, "end_position": top})
	var version := NavigationServer2D.map_get_iteration_id(_map())
	add_child(link)
	while NavigationServer2D.map_get_iteration_id(_map()) == version:
		OS.delay_usec(300)
		await ticks(1)
	return link


## Sends the guard there, and tells whether it arrives and stands on that floor.
func goes_to(sentry: Sentry, place: Vector2, duration := 20.0) -> bool:
	sentry.arrivals.clear()
	sentry.blocks.clear()
	sentry.behavior.change_state(&"idle")
	sentry.behavior.set_destination(place)
	await until(func() -> bool: return not (sentry.arrivals.is_empty() and sentry.blocks.is_empty()), duration)
	if not sentry.blocks.is_empty():
		await until(func() -> bool: return sentry.behavior.get_navigation_path().is_empty(), duration)
	await seconds(0.4)
	return not sentry.arrivals.is_empty() and sentry.body.position.distance_to(place) < 0.7 * metre


## Builds a level, and tells whether a guard gets from `a` to `b`, and then back.
func trips(rows: Array, properties := {}) -> Array:
	await build(rows)
	var sentry := add_platformer(find(rows, "a"), properties)
	var results := [await goes_to(sentry, find(rows, "b"))]
	results.append(results[0] and await goes_to(sentry, find(rows, "a")))
	check(sentry.body.is_on_floor() and sentry.body.position.y < rows.size() * side, "at %s" % sentry.body.position)
	sentry.body.free()
	tiles.free()
	return results
