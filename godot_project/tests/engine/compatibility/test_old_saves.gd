extends "res://tests/support/stage.gd"
## Saves of every format version open whole.

const FIXTURE := "res://tests/engine/compatibility/fixtures/save_version_%s.json"


func variants():
	return ["3d, format 1", "3d, format 2"]


## The level that the fixtures were saved from.
func build_level() -> Node:
	var level = place(make("Marker", {"name": "Level"}), Vector3.ZERO)
	add_floor()
	var mesh = NavigationMesh.new()
	mesh.vertices = [Vector3(-12, 0, -12), Vector3(12, 0, -12), Vector3(12, 0, 12), Vector3(-12, 0, 12)]
	mesh.add_polygon([0, 1, 2, 3])
	level.add_child(make("NavigationRegion", {"navigation_mesh": mesh}))
	var route = place(make("Marker"), Vector3.ZERO, level)
	for corner in [Vector3(-9, 0, 9), Vector3(-9, 0, 6), Vector3(-6, 0, 6)]:
		place(make("Marker"), corner, route)
	var posts = {"Chaser": Vector3(0, 0, 4), "Searcher": Vector3(9, 0, 9), "Walker": Vector3(-9, 0, 9)}
	for post in posts:
		var guard = add_guard({"name": post, "view_distance": 15 if post == "Chaser" else 3}, posts[post] + EYE, level)
		add_meter(guard, {"name": "Meter"})
		guard.add_child(make("StealthBehavior", {"name": "Behavior", "route": route if post == "Walker" else null}))
	add_character(Vector3(0, 0, -8), 2, level).name = "Player"
	place(make("StealthEvidence", {"name": "Body"}), Vector3(50, 0, 0), level)
	return level


func test_it_opens_whole():
	var level = build_level()
	var text = _fixture()
	check_eq(StealthServer.load_state(level, text), OK)
	var states = ["Chaser", "Searcher", "Walker"].map(func(post): return level.get_node(post + "/Behavior").state)
	check_eq(states, [&"chase", &"search", &"patrol"])
	check_eq(level.get_node("Chaser").get_visible_targets(), [level.get_node("Player")])
	check_eq([level.get_node("Chaser/Meter").state, level.get_node("Searcher").get_focus_cause()], [3, &"noise"])
	check_eq([level.get_node("Walker/Meter").suspicion_floor, level.get_node("Body").active], [10.0, false])
	_check_holds(_guards_of(StealthServer.save_state(level)), _guards_of(text), "guards")


func test_it_plays_on_from_the_middle_of_a_chase_a_search_and_a_patrol():
	var level = build_level()
	var text = _fixture()
	var guards = JSON.parse_string(text).guards
	var map = get_viewport().find_world_3d().navigation_map
	while not NavigationServer3D.map_get_iteration_id(map) or not NavigationServer3D.map_get_closest_point_owner(map, EYE):
		OS.delay_usec(300)
		await ticks(1)
	for post in guards:
		var walker = guards[post].behavior.walker
		var place_saved = Vector3(walker.position[0], walker.position[1], walker.position[2])
		level.get_node(post).look_at_from_position(place_saved, place_saved + Vector3(walker.facing[0], 0, walker.facing[2]))
	check_eq(StealthServer.load_state(level, text), OK)
	var catches = record(level.get_node("Chaser/Meter").target_caught)
	var waypoints = record(level.get_node("Walker/Behavior").waypoint_reached)
	var changes = record(level.get_node("Searcher/Behavior").state_changed)
	await until(func(): return changes.size() == 2, 40.0)
	check_eq([catches.size(), waypoints.slice(0, 3)], [1, [[1], [2], [0]]])
	check_eq(changes, [[&"search", &"return"], [&"return", &"patrol"]])
	check_near(level.get_node("Searcher").position, Vector3(9, 1.6, 9), 0.55)


func _fixture() -> String:
	return FileAccess.get_file_as_string(FIXTURE % variant.right(1))


## The guards of a save, each searcher with its map where format 1 has it.
func _guards_of(text: String) -> Dictionary:
	var save = JSON.parse_string(text)
	for guard in save.guards.values():
		if guard.has("search_map"):
			guard.behavior.state.search.map = save.search_maps[int(guard.search_map)]
	return save.guards


## Later versions may save more, but all that was loaded must be saved again.
func _check_holds(saved: Variant, loaded: Variant, path: String) -> void:
	if loaded is Dictionary and saved is Dictionary:
		for key in loaded:
			_check_holds(saved.get(key), loaded[key], path + "/" + key)
	else:
		check_eq(saved, loaded, path)
