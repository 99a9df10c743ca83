extends "res://tests/engine/demo/level_case.gd"
## The first-person level, played through input actions.

const HOUSEHOLD := ["Porter", "Sergeant", "Watchman", "Servant"]


func variants() -> Array:
	return ["house"]


## An array that gains the guard's name at each emission of that signal of that part.
func _record_all(type: String, signal_name: String, argument_count: int) -> Array:
	var names := []
	for guard in level.get_node("Guards").get_children():
		for node in guard.find_children("*", type):
			var note := func(): names.append(String(guard.name))
			node.connect(signal_name, note.unbind(argument_count) if argument_count else note)
	return names


func _states() -> Array:
	return HOUSEHOLD.map(func(guard): return part(guard, "StealthBehavior").state)


func _servant() -> StealthTakedown:
	return level.get_node("Guards/Servant/StealthGuard/Takedown")


func test_the_only_gameplay_scripts_are_the_players_and_the_objectives() -> void:
	await start()
	var own := []
	for node in level.find_children("*") + [level]:
		var path: String = node.get_script().resource_path if node.get_script() else ""
		if path.begins_with("res://demo") and node != hands and not node is Hud and not node is Quicksave:
			if not level.get_node("Hud").is_ancestor_of(node):
				own.append(path.get_file())
	check_eq(own, ["player.gd", "mission.gd"])


func test_a_quiet_burglar_is_never_noticed() -> void:
	await start(QuietBurglar.new())
	var roused := _record_all("SuspicionMeter", "state_changed", 2)
	var blocked := _record_all("StealthBehavior", "path_blocked", 0)
	await until(has_ended, 600.0)
	check_eq(level.outcome, Mission.Outcome.ESCAPED, "the outcome, at %s" % player.position)
	check_eq([roused, blocked], [[], []])


func test_a_disguised_burglar_is_seen_and_not_suspected() -> void:
	await start(DisguisedBurglar.new())
	var sightings := _record_all("StealthGuard", "target_spotted", 1)
	var roused := _record_all("SuspicionMeter", "state_changed", 2)
	await until(has_ended, 300.0)
	check_eq(level.outcome, Mission.Outcome.ESCAPED, "the outcome, at %s" % player.position)
	check("Watchman" in sightings and "Camera" in sightings, str(sightings))
	check_eq(roused, [])


func test_the_uniform_is_no_excuse_in_the_study() -> void:
	await start()
	player.get_node("StealthTarget").disguise = &"servant"
	player.position = Vector3(6, 3, -3.8)
	level.get_node("Doors/Study").keep_closed = false
	level.get_node("Doors/Study").is_open = true
	check(await until(has_ended, 40.0), "caught, with the guards in %s" % [_states()])


func test_a_body_raises_the_alarm_which_runs_down() -> void:
	await start(RoughBurglar.new())
	var phases := record(level.alarm.phase_changed)
	var finders := _record_all("StealthGuard", "evidence_found", 1)
	var barks := record(part("Sergeant", "StealthVoice").barked)
	check(await until(func(): return _servant().carrier == player, 120.0), "the servant is carried")
	check(await until(func(): return phases.size() == 4, 150.0), "it runs down, after %s" % [phases])
	check_eq(phases, [[0, 1], [1, 2], [2, 3], [3, 0]])
	check_eq(finders, ["Sergeant"])
	check_eq(barks, [[&"body"], [&"call"], [&"give_up"]])
	check(part("Sergeant", "StealthGuard").is_wary() and not _servant().is_down)
	check_eq(_states(), [&"patrol", &"patrol", &"patrol", &"patrol"])
	check(not has_ended())


func _places() -> Array:
	return HOUSEHOLD.map(func(guard): return level.get_node("Guards/" + guard).position)


func _picture() -> Array:
	var doors := level.get_node("Doors").get_children().map(func(door): return [door.is_open, door.get_openness()])
	return [level.alarm.phase, level.alarm.get_time_left(), _servant().is_down, _states(), doors, _places()]


## The seconds until the servant is up, and until each later phase, with where everybody then is.
func _timeline() -> Array:
	var start_time := level.seconds
	var events := []
	for condition in [func(): return not _servant().is_down, _is_in.bind(2), _is_in.bind(3), _is_in.bind(0)]:
		await until(condition, 40.0)
		events.append({"time": level.seconds - start_time, "places": _places()})
	return events


func _is_in(phase: int) -> bool:
	return level.alarm.phase == phase


func test_a_quicksave_in_the_middle_of_the_alarm() -> void:
	await start(RoughBurglar.new())
	check(await until(_is_in.bind(StealthAlarm.PHASE_ALERT), 200.0), "the alarm is raised")
	await seconds(0.5)
	tap(&"quicksave")
	var saved := _picture()
	check(_servant().is_down, "the servant still lies there")
	var expected := await _timeline()
	var barks := _record_all("StealthVoice", "barked", 1)
	tap(&"quickload")
	check_eq(_picture(), saved)
	await ticks(5)
	check_eq(barks, [], "loading is silent")
	tap(&"quickload")
	var events := await _timeline()
	for index in events.size():
		check_near(events[index].time, expected[index].time, 0.1, "event %d" % index)
	for index in HOUSEHOLD.size():
		check_near(events[1].places[index], expected[1].places[index], 0.2, HOUSEHOLD[index] + " as the alert ends")
	check_eq(_states(), [&"patrol", &"patrol", &"patrol", &"patrol"])
