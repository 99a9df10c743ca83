extends RefCounted
## One storey of a world's navigation mesh as flat triangles, for [StealthMinimap].

## A map that changes all the time, as with a moving platform, is read no more often than this.
const LEAST_MSEC := 500

var mesh := ArrayMesh.new()

var _version := -1
var _height := INF
var _read_at := -LEAST_MSEC


## A [Vector3] seen from above, or a [Vector2] as it is.
static func on_plan(point: Variant) -> Vector2:
	return Vector2(point.x, point.z) if point is Vector3 else point


## Reads the map of [param node] again if that has changed, or the node has climbed.
func update(node: Node, storey_height: float) -> void:
	var is_flat := node is Node2D
	var server: Object = NavigationServer3D
	if is_flat:
		server = NavigationServer2D
	var map: RID = node.call(&"get_world_2d" if is_flat else &"get_world_3d").get(&"navigation_map")
	var version: int = server.call(&"map_get_iteration_id", map)
	var height: float = 0.0 if is_flat else (node as Node3D).global_position.y
	var is_due := version != _version and Time.get_ticks_msec() >= _read_at + LEAST_MSEC
	if not is_due and absf(height - _height) < storey_height / 4.0:
		return
	_version = version
	_height = height
	_read_at = Time.get_ticks_msec()
	var corners := PackedVector2Array()
	for region: RID in server.call(&"map_get_regions", map):
		if server.call(&"region_get_enabled", region):
			_add_region(server, region, storey_height, corners)
	mesh.clear_surfaces()
	if not corners.is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = corners
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)


func _add_region(server: Object, region: RID, storey_height: float, corners: PackedVector2Array) -> void:
	var node := instance_from_id(server.call(&"region_get_owner_id", region))
	var source: Resource = null
	if node is NavigationRegion3D or node is NavigationRegion2D:
		source = node.get(&"navigation_mesh" if node is Node3D else &"navigation_polygon")
	if source == null:
		# A tile or a grid map's cell tells only its bounds.
		var bounds: Variant = server.call(&"region_get_bounds", region)
		if bounds is Rect2 or absf(bounds.position.y - _height) <= storey_height:
			var least := on_plan(bounds.position)
			var most := on_plan(bounds.end)
			corners.append_array([least, Vector2(most.x, least.y), most, least, most, Vector2(least.x, most.y)])
		return
	var vertices: Variant = node.get(&"global_transform") * source.call(&"get_vertices")
	for index: int in source.call(&"get_polygon_count"):
		var polygon: PackedInt32Array = source.call(&"get_polygon", index)
		for last: int in range(2, polygon.size()):
			var triangle: Array = [vertices[polygon[0]], vertices[polygon[last - 1]], vertices[polygon[last]]]
			if node is Node2D or triangle.any(_is_level.bind(storey_height)):
				corners.append_array(triangle.map(on_plan))


func _is_level(point: Vector3, storey_height: float) -> bool:
	return absf(point.y - _height) <= storey_height
