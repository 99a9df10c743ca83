extends "mirror_case.gd"

const CELL := WALL + Vector3(-0.5, 0, 0)
const SHIFT := Vector3(0.5, 0, 0)


class Emptied:
	extends TileMapLayer

	func _use_tile_data_runtime_update(_coords: Vector2i) -> bool:
		return true

	func _tile_data_runtime_update(_coords: Vector2i, data: TileData) -> void:
		data.set_collision_polygons_count(0, 0)


func variants() -> Array:
	return ["2d mirrored"]


func test_the_layers_of_a_tile_map_are_copied_under_its_name() -> void:
	var map: Node = place(make("TileMap", {"tile_set": _tile_set()}), SHIFT)
	map.set_cell(0, map.local_to_map(at(CELL)), 0, Vector2i.ZERO)
	var target: Node = add_point_target(BEYOND)
	await settle()
	remove_child(map)
	check_eq(guard.explain(target).blocker, map)
	map.free()


func test_a_map_whose_script_changes_tiles_is_left_to_physics() -> void:
	var map := Emptied.new()
	map.tile_set = _tile_set()
	set_cell(place(map, SHIFT), CELL)
	await settle()
	check(sees())


func test_a_map_without_collision_or_tiles_blocks_nothing() -> void:
	var map: Node = place(make_map(), SHIFT)
	set_cell(map, CELL)
	map.set_cell(Vector2i(9, 9), 7, Vector2i.ZERO)
	map.set_cell(Vector2i(9, 10), 0, Vector2i(5, 5))
	await settle()
	for edit: Array in [["enabled", false], ["collision_enabled", false], ["tile_set", null]]:
		var before: Variant = map.get(edit[0])
		for value: Variant in [edit[1], before]:
			map.set(edit[0], value)
			await seconds(0.5)
			check_eq(sees(), not is_same(value, before), edit[0])
