extends "res://tests/engine/demo/level_case.gd"

var _main: Node


func before_each() -> void:
	_main = load("res://demo/main.tscn").instantiate()
	add_child(_main)
	await ticks(2)


func test_each_level_opens_and_escape_returns() -> void:
	var large := [["Manor", MANOR, 4], ["Cloister", CLOISTER, 4], ["House", HOUSE, 4]]
	for choice in large + [["Warehouse", WAREHOUSE, 2], ["Rooftops", ROOFTOPS, 2]]:
		check(_main.screen is Menu, "the menu shows")
		_main.screen.get_node("%" + choice[0]).grab_focus()
		tap(&"ui_accept")
		await seconds(0.5)
		check_eq(_main.screen.scene_file_path, choice[1])
		check(StealthServer.get_stats().guards >= choice[2], "its guards run")
		tap(&"ui_cancel")
		await ticks(3)
	check(_main.screen is Menu, "the menu shows")
	check_eq(StealthServer.get_stats().guards, 0, "guards left over")
	check_eq(StealthServer.ground_scale_2d, Vector2.ONE)


func test_restart_after_being_caught() -> void:
	_main.open(MANOR)
	level = _main.screen
	var start_position: Vector3 = level.get_node("Player").position
	level.get_node("Player").position = Vector3(7.5, 0, 10)
	check(await until(has_ended, 10.0), "caught")
	tap(&"restart")
	await ticks(3)
	level = _main.screen
	check(not has_ended() and not get_tree().paused, "a new game runs")
	check_near(level.get_node("Player").position, start_position, 0.1)


func test_the_benchmark_shows_its_results() -> void:
	if not needs("pc"):
		return
	time_limit = 180.0
	check_eq(_main.screen.get_node("%Benchmark").pressed.get_connections().size(), 1, "the button's handlers")
	var viewer: Control = load("res://benchmark/viewer.tscn").instantiate()
	viewer.arguments = PackedStringArray(["sight_2d", "--quick"])
	add_child(viewer)
	while viewer.is_processing():
		OS.delay_msec(50)
		await ticks(1)
	check(viewer.get_node("%Status").text.begins_with("Finished"), viewer.get_node("%Status").text)
	var text: String = viewer.get_node("%Results").get_parsed_text()
	check("sight_2d: 100 guards" in text, text)
