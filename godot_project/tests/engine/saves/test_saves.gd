extends "res://tests/support/stage.gd"


func variants():
	return ["3d", "2d"]


func _add_level() -> Node:
	var level = place(make("Marker", {"name": "Level"}), Vector3.ZERO)
	add_meter(add_guard({"name": "Sentry", "lose_delay": 0.5}, EYE, level), {"name": "Meter"})
	add_meter(add_guard({"name": "Far"}, EYE + Vector3(60, 0, 0), level), {"name": "Meter"})
	add_character(Vector3(0, 0, -9), 2, level).name = "Player"
	place(make("StealthEvidence", {"name": "Body", "suspicion": 10}), Vector3(60, 1, -5), level)
	return level


func _played_level() -> Node:
	var level = _add_level()
	await seconds(1)
	return level


func test_a_fresh_level_goes_on_as_the_saved_one_does():
	var level = await _played_level()
	var text = StealthServer.save_state(level)
	await seconds(1)
	var expected = level.get_node("Sentry/Meter").suspicion
	level.free()
	level = _add_level()
	var finds = record(level.get_node("Body").found)
	check_eq(StealthServer.load_state(level, text), OK)
	check_eq(StealthServer.save_state(level), text)
	check_eq(level.get_node("Sentry").get_focus_target(), level.get_node("Player"))
	await seconds(1)
	check_near(level.get_node("Sentry/Meter").suspicion, expected, 0.001)
	check_eq([finds, level.get_node("Far").get_focus_cause()], [[], &"evidence"])


func test_loading_into_a_running_level_emits_what_changed():
	var level = _add_level()
	var sentry = level.get_node("Sentry")
	var calm = StealthServer.save_state(level)
	await seconds(1)
	var alert = StealthServer.save_state(level)
	var events = []
	sentry.target_spotted.connect(func(_target): events.append(["spotted", StealthServer.is_loading()]))
	sentry.target_lost.connect(func(_target, _position): events.append(["lost", StealthServer.is_loading()]))
	sentry.get_node("Meter").state_changed.connect(func(_from, to): events.append([to, StealthServer.is_loading()]))
	StealthServer.load_state(level, alert)
	check_eq(events, [], "nothing changed")
	StealthServer.load_state(level, calm)
	check(level.get_node("Body").active and not sentry.get_last_known_position(level.get_node("Player")).is_finite())
	StealthServer.load_state(level, alert)
	check_eq(events, [["lost", true], [0, true], ["spotted", true], [1, true]])
	check(not StealthServer.is_loading())


func test_a_knock_out_and_an_alarm_phase_are_restored():
	var level = await _played_level()
	var sentry = level.get_node("Sentry")
	var text = StealthServer.save_state(sentry)
	var suspicion = sentry.get_node("Meter").suspicion
	sentry.enabled = false
	sentry.get_node("Meter").suspicion_floor = 70
	check_eq(StealthServer.load_state(sentry, text), OK)
	check_eq([sentry.enabled, sentry.get_node("Meter").suspicion], [true, suspicion])
	check(sentry.can_see(level.get_node("Player")), "a target outside the root")


func test_nodes_that_are_gone_are_reported_and_skipped():
	expect_message('skipped nodes that no longer exist: "Far", "Player"')
	var level = await _played_level()
	var text = StealthServer.save_state(level)
	var suspicion = level.get_node("Sentry/Meter").suspicion
	level.get_node("Far").free()
	level.get_node("Player").free()
	level.get_node("Sentry").reset()
	check_eq(StealthServer.load_state(level, text), OK)
	check_eq(level.get_node("Sentry/Meter").suspicion, suspicion)


func test_bad_text_names_its_cause_and_changes_nothing():
	var level = _add_level()
	var calm = StealthServer.save_state(level)
	await seconds(1)
	var before = StealthServer.save_state(level)
	var last_floor = calm.rfind('"floor":0.0')
	var cases = {
		"cut short": [calm.left(-2), ERR_PARSE_ERROR],
		"malformed JSON": [calm.replace(":", ";"), ERR_PARSE_ERROR],
		"format version 3, which is newer": [calm.replace('"version":2', '"version":3'), ERR_FILE_UNRECOGNIZED],
		"not a Stealth Kit save": ["{}", ERR_FILE_UNRECOGNIZED],
		"nested too deep": ["[".repeat(9999), ERR_INVALID_DATA],
		'the guard "Sentry" is invalid: floor is -10': [calm.insert(last_floor + 8, "-1"), ERR_INVALID_DATA],
	}
	for cause in cases:
		expect_message(cause)
		check_eq(StealthServer.load_state(level, cases[cause][0]), cases[cause][1], cause)
	expect_message("root must be a node in the tree")
	check_eq(StealthServer.load_state(null, calm), ERR_INVALID_PARAMETER)
	check_eq(StealthServer.save_state(level), before)


func test_a_round_trip_through_godots_json_loads_the_same():
	var level = await _played_level()
	var text = StealthServer.save_state(level)
	var rewritten = JSON.stringify(JSON.parse_string(text), "\t", true).replace("\n", "\r\n")
	level.get_node("Sentry").reset()
	check_eq(StealthServer.load_state(level, char(0xFEFF) + rewritten), OK)
	check_eq(StealthServer.save_state(level), text)


func test_a_level_may_save_as_it_exits_the_tree():
	var level = await _played_level()
	var texts = [StealthServer.save_state(level)]
	level.tree_exiting.connect(func(): texts.append(StealthServer.save_state(level)))
	level.free()
	check_eq(texts[1], texts[0])


func test_putting_the_player_back_for_a_load_is_no_footstep():
	var level = _add_level()
	var player = level.get_node("Player")
	var steps = record(place(make("NoiseEmitter", {"step_distance": metre}), Vector3.ZERO, player).noise_emitted)
	await ticks(3)
	var text = StealthServer.save_state(level)
	player.position = at(Vector3(0, 0, 3))
	StealthServer.load_state(level, text)
	await ticks(3)
	check_eq(steps, [])
