extends "../behavior/yard.gd"
## A yard that runs in both move modes, with tile maps, baked colliders and a record of how guards walk.
##
## Everything is built under [member level], which a test may move. Places are (x, z) in metres, relative to it.

const RADIUS := 0.35
## Metres per second below which a body counts as standing.
const LEAST_SPEED := 0.3
const DEFAULT_CELL := 0.25
const FINE_CELL := 0.1

var level: Node

var _grounds: Array[Rect2] = []


## One guard's motion from tick to tick.
class Track:
	var place: Vector2
	var velocity := Vector2.ZERO
	var stand: Vector2
	var stand_ticks := 0


## How some guards have walked.
class Motion:
	## Ticks on which a body's motion flipped.
	var reversals := 0
	var moving_ticks := 0
	## Moving ticks on which a body went away from where its guard faced.
	var backward_ticks := 0
	## The most seconds that a guard under way stayed within one metre.
	var longest_stand := 0.0
	## The most metres that a body was beside the navigation mesh.
	var off_mesh := 0.0
	var blocks := 0
	var fewest_waypoints := 0
	## For each of the measures, the guard and place that last added to it.
	var culprits := {}

	func backward_share() -> float:
		return float(backward_ticks) / maxi(moving_ticks, 1)

	func _to_string() -> String:
		return (
			"%d reversals, %.1f%% backward, stood %.1f s, %.2f m off the mesh, %d blocked, %d waypoints"
			% [reversals, backward_share() * 100, longest_stand, off_mesh, blocks, fewest_waypoints]
		)


func before_each() -> void:
	await super()
	await clear()


func after_each() -> void:
	level.free()
	_set_cell_size(DEFAULT_CELL)
	super()


## Starts again with an empty level.
func clear() -> void:
	if level:
		level.free()
		await _await_region(spot(0, 0), RID())
	_grounds.clear()
	_set_cell_size(DEFAULT_CELL)
	level = make("Node")
	add_child(level)


func place(node: Node, point: Vector3, parent: Node = self) -> Variant:
	return super(node, point, level if level and parent == self else parent)


func where(sentry: Sentry) -> Vector2:
	return on_plan(level.to_local(sentry.body.global_position))


## Ground to walk on: a slab whose top is at height 0, or in 2D an outline to bake.
func add_ground(area := Rect2(-20, -20, 40, 40)) -> Node:
	_grounds.append(area)
	if is_2d:
		return null
	return add_wall(Vector3(area.get_center().x, -0.5, area.get_center().y), Vector3(area.size.x, 1, area.size.y))


## Two rooms, 20 m by 10 m each, with a doorway of this width at the origin.
func lay_out_doorway(width := 1.2, agent_radius := 0.4) -> void:
	add_ground(Rect2(-10, -10, 20, 20))
	add_block(Rect2(-10, -0.1, 10 - width / 2, 0.2))
	add_block(Rect2(width / 2, -0.1, 10 - width / 2, 0.2))
	await bake_level(agent_radius, FINE_CELL)


## A navigation mesh of the level's colliders on physics layers 1 and 4.
func baked_mesh(agent_radius := 0.5, cell_size := DEFAULT_CELL) -> Resource:
	var source: Resource = make("NavigationMeshSourceGeometryData")
	var mesh: Resource = NavigationPolygon.new() if is_2d else NavigationMesh.new()
	mesh.agent_radius = agent_radius * metre
	if is_2d:
		mesh.parsed_geometry_type = NavigationPolygon.PARSED_GEOMETRY_STATIC_COLLIDERS
		mesh.parsed_collision_mask = 1 | 8
	else:
		mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		mesh.geometry_collision_mask = 1 | 8
		mesh.cell_size = cell_size
		mesh.cell_height = cell_size
		if cell_size == FINE_CELL:
			mesh.agent_max_climb = 0.3
			mesh.agent_height = 1.8
	_server().parse_source_geometry_data(mesh, source, level)
	if is_2d:
		for area in _grounds:
			source.add_traversable_outline(_corners(area))
	_server().bake_from_source_geometry_data(mesh, source)
	return mesh


func bake_level(agent_radius := 0.5, cell_size := DEFAULT_CELL) -> Node:
	_set_cell_size(cell_size)
	return await add_region(baked_mesh(agent_radius, cell_size), spot(0, 0))


func add_region(mesh: Resource, near: Variant) -> Node:
	var region: Node = make("NavigationRegion", {"navigation_polygon" if is_2d else "navigation_mesh": mesh})
	level.add_child(region)
	await _await_region(near, region.get_rid())
	return region


## A tick that leaves the navigation thread time to follow regions that move or change.
func slow_tick() -> void:
	OS.delay_usec(300)
	await ticks(1)


## Rows of tiles: "." is walkable, "#" collides, and anything else is empty.
func add_tiles(rows: Array, size := Vector2i(32, 32), shape := TileSet.TILE_SHAPE_SQUARE) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = _tile_set(size, shape)
	layer.y_sort_enabled = shape == TileSet.TILE_SHAPE_ISOMETRIC
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in ".#":
				layer.set_cell(Vector2i(x, y), 0, Vector2i(int(rows[y][x] == "#"), 0))
	level.add_child(layer)
	# Each tile is a region that is built by itself. A large map is sampled, since each query visits every tile.
	var cells := layer.get_used_cells_by_id(0, Vector2i.ZERO)
	for index in range(cells.size() - 1, -1, -1 if cells.size() < 1000 else -97):
		while _off_mesh(layer.map_to_local(cells[index])) > 0.001:
			await slow_tick()
	return layer


## The middle of a tile as a place.
func tile(layer: TileMapLayer, x: int, y: int) -> Vector2:
	return on_plan(layer.map_to_local(Vector2i(x, y)))


## A guard with a round body, in the variant's move mode. It patrols the stops, if there are any.
func add_walker(start: Vector2, stops := [], properties := {}, radius := RADIUS) -> Sentry:
	var settings := properties.duplicate()
	if not stops.is_empty():
		settings.route = add_route(stops)
	var sentry := add_sentry(start.x, start.y, settings)
	sentry.body.get_child(0).shape.radius = radius * metre
	return sentry


## Gives a guard a box for a body. Its length lies along the way that it faces at first.
func make_boxy(sentry: Sentry, width: float, length: float) -> void:
	var collider := box_shape(Vector3(width, 1.8, length))
	sentry.body.get_child(0).shape = collider.shape
	collider.free()


## Sends a guard off, and forgets its earlier arrivals.
func send_to(sentry: Sentry, goal: Vector2) -> void:
	sentry.arrivals.clear()
	send(sentry, goal.x, goal.y)


func have_arrived(sentries: Array) -> bool:
	return sentries.all(func(sentry: Sentry) -> bool: return not sentry.arrivals.is_empty())


## Records how the guards walk, for some seconds or until [param is_done], which is called after each tick, is true.
func watch(sentries: Array, duration: float, is_done := Callable()) -> Motion:
	var motion := Motion.new()
	var tracks: Array[Track] = []
	for sentry: Sentry in sentries:
		tracks.append(Track.new())
		tracks[-1].place = where(sentry)
		tracks[-1].stand = where(sentry)
	for tick in _ticks_in(duration):
		await ticks(1)
		for index in sentries.size():
			_sample(motion, index, sentries[index], tracks[index], tick % 6 == 0)
		if is_done.is_valid() and is_done.call():
			break
	motion.fewest_waypoints = sentries.map(func(sentry: Sentry) -> int: return sentry.waypoints.size()).min()
	for sentry: Sentry in sentries:
		motion.blocks += sentry.blocks.size()
	return motion


func _sample(motion: Motion, index: int, sentry: Sentry, track: Track, asks_mesh: bool) -> void:
	var here := where(sentry)
	var velocity := (here - track.place) * Engine.physics_ticks_per_second
	if velocity.length() > LEAST_SPEED:
		motion.moving_ticks += 1
		if velocity.dot(facing(sentry.guard)) < 0:
			motion.backward_ticks += 1
			motion.culprits.backward = [index, here]
		if track.velocity.length() > LEAST_SPEED and velocity.dot(track.velocity) < 0:
			motion.reversals += 1
			motion.culprits.reversals = [index, here]
	track.place = here
	track.velocity = velocity
	track.stand_ticks += 1
	if here.distance_to(track.stand) > 1.0 or sentry.behavior.is_at_destination():
		track.stand = here
		track.stand_ticks = 0
	var stand := float(track.stand_ticks) / Engine.physics_ticks_per_second
	if stand > motion.longest_stand:
		motion.longest_stand = stand
		motion.culprits.longest_stand = [index, here]
	var off_mesh := _off_mesh(sentry.body.global_position) if asks_mesh else 0.0
	if off_mesh > motion.off_mesh:
		motion.off_mesh = off_mesh
		motion.culprits.off_mesh = [index, here]


## Metres along the ground from a position to the navigation mesh.
func _off_mesh(point: Variant) -> float:
	return on_plan(_server().map_get_closest_point(_map(), point)).distance_to(on_plan(point))


func _set_cell_size(size: float) -> void:
	if not is_2d:
		NavigationServer3D.map_set_cell_size(_map(), size)
		NavigationServer3D.map_set_cell_height(_map(), size)


static func _tile_set(size: Vector2i, shape: TileSet.TileShape) -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = size
	tiles.tile_shape = shape
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	if shape == TileSet.TILE_SHAPE_ISOMETRIC:
		tiles.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
		corners = [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]
	elif shape == TileSet.TILE_SHAPE_HEXAGON:
		# In this layout, cells that are next to each other in a row or a column share an edge.
		tiles.tile_layout = TileSet.TILE_LAYOUT_STAIRS_RIGHT
		corners = [Vector2.UP, Vector2(1, -0.5), Vector2(1, 0.5), Vector2.DOWN, Vector2(-1, 0.5), Vector2(-1, -0.5)]
	var outline := PackedVector2Array(corners.map(func(corner: Vector2) -> Vector2: return corner * Vector2(size) / 2))
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(size.x * 2, size.y, false, Image.FORMAT_L8))
	atlas.texture_region_size = size
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i(0, 0))
	atlas.create_tile(Vector2i(1, 0))
	var polygon := NavigationPolygon.new()
	polygon.vertices = outline
	polygon.add_polygon(range(outline.size()))
	atlas.get_tile_data(Vector2i(0, 0), 0).set_navigation_polygon(0, polygon)
	atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i(1, 0), 0).set_collision_polygon_points(0, 0, outline)
	return tiles
