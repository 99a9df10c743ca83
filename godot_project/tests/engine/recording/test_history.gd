extends "../level/house.gd"
## What scripts read of a recording.

const FILE := "user://test.stealthrec"


func variants() -> Array:
	return ["3d physics", "2d physics"]


func before_each() -> void:
	await super()
	StealthServer.recording = true


func _texts(guard: Node, kind: String) -> Array:
	return guard.get_history().filter(func(mark): return mark.kind == kind).map(func(mark): return mark.text)


func _check_says(guard: Node, kind: String, pattern: String) -> void:
	var texts := _texts(guard, kind)
	check(texts.any(func(text): return text.match(pattern)), "%s among %s" % [pattern, texts])


func _length(metres: int) -> String:
	return "%d px" % (metres * metre) if is_2d else "%d m" % metres


func _named(sentry: Sentry, body_name: String) -> Sentry:
	sentry.body.name = body_name
	return sentry


func test_a_sighting_has_the_numbers_that_explain_gives_and_a_loss_names_the_wall() -> void:
	var guard: Node = add_guard()
	add_meter(guard)
	var player: Node = add_point_target(Vector3(0, 0, -7), {"crouching": true, "use_light": true, "light_override": 0.4})
	player.name = "Player"
	await seconds(0.5)
	var sighting: Dictionary = guard.get_history()[0]
	check_eq([sighting.kind, sighting.subject, sighting.position], [&"sighting", "Player", player.position])
	check_near(sighting.rate, guard.explain(player).rate, 0.001)
	check_near(sighting.distance, 7 * metre, 0.01)
	_check_says(guard, "sighting", "saw Player at %s, 1 of 1 points, light 0.4, crouching: * a second" % _length(7))
	add_wall(Vector3(0, 2, -4)).name = "Cupboard"
	await seconds(0.5)
	check_eq(_texts(guard, "lost"), ["lost Player, last seen %s away: Cupboard is in the way" % _length(7)])


func test_a_noise_a_report_and_the_meter_say_what_they_added() -> void:
	var guard: Node = add_guard()
	var meter := add_meter(guard)
	var player := add_intruder(0, 4)
	player.name = "Player"
	var feet: Node = make("NoiseEmitter", {"tag": &"footstep"})
	player.add_child(feet)
	await seconds(0.5)
	feet.emit_noise()
	await ticks(2)
	var noise: Dictionary = guard.get_history()[0]
	check_near(noise.added, meter.suspicion, 0.001)
	check(noise.text.match("heard footstep from Player, %s away, intensity 0.*: +*" % _length(4)), noise.text)
	meter.reset()
	guard.report(spot(3, 0), 70.0, player)
	_check_says(guard, "report", "got a report about Player at (*), %s away: +70" % _length(3))
	_check_says(guard, "meter", "meter rose to searching (60), with suspicion 70 from a report")


func test_a_rise_is_put_down_to_what_raised_it_and_not_to_what_is_in_sight() -> void:
	var guard: Node = add_guard({"noise_suspicion": 40.0})
	var meter := add_meter(guard)
	var player := add_intruder(0, -14)
	await seconds(0.5)
	make_noise(0, 0)
	await seconds(0.5)
	meter.suspicion = 70.0
	await seconds(0.5)
	move(player, 0, 50)
	await seconds(0.5)
	meter.suspicion = 99.0
	await seconds(0.5)
	_check_says(guard, "meter", "meter rose to alert (25), with suspicion ?? from a noise of *")
	_check_says(guard, "meter", "meter rose to searching (60), with suspicion 70")
	_check_says(guard, "meter", "meter rose to chase (85), with suspicion 99 from a script")


func test_a_chase_has_its_states_calls_and_catch() -> void:
	await lay_out_hall()
	var first := _named(add_sentry(0, 0, {"squad": &"a"}), "First")
	var second := _named(add_sentry(10, 10, {"squad": &"a"}), "Second")
	add_intruder(0, -9).name = "Player"
	var catches := record(first.meter.target_caught)
	await until(func(): return not catches.is_empty() and second.behavior.state == &"chase", 20.0)
	_check_says(first.guard, "meter", "meter rose to alert (25), with suspicion 2? from seeing Player at *: * a second")
	_check_says(first.guard, "state", "went from * to chase: suspicion 8?, focus on Player (seen)")
	_check_says(first.guard, "call", "called the others to (*")
	_check_says(first.guard, "catch", "caught Player")
	_check_says(second.guard, "report", "was called by First to Player at (*), * away: +100")
	var states: Array = first.guard.get_history().filter(func(mark): return mark.kind == &"state")
	check_eq(states.map(func(mark): return String(mark.state)), first.states)
	var line: PackedVector2Array = first.guard.get_suspicion_history()
	check(line[0].y < 1.0 and absf(line[-1].y - first.meter.suspicion) < 20.0, str(line))


func test_doors_and_blocked_paths_are_named() -> void:
	var door: Node = (await lay_out_rooms())[0]
	door.name = "Gate"
	var sentry := add_sentry(0, 4)
	send(sentry, 0, -5)
	await arrives(sentry, 15.0)
	await seconds(1.0)
	check_eq(_texts(sentry.guard, "door"), ["opened Gate, which was in its way", "shut Gate, which is kept closed"])
	door.locked = true
	await slowly_until(func(): return true, 0.0)
	send(sentry, 0, 5)
	await until(func(): return not sentry.blocks.is_empty(), 15.0)
	_check_says(sentry.guard, "blocked", "cannot reach (*), * away: Gate is in the way")


func test_evidence_alarms_and_a_knock_out_are_marked() -> void:
	await lay_out_hall()
	var alarm := StealthAlarm.new()
	level.add_child(alarm)
	var finder := add_sentry(0, 0)
	add_evidence(0, -5, {"name": "Corpse", "is_body": true, "suspicion": 60.0})
	await seconds(0.5)
	check_eq(_texts(finder.guard, "evidence"), ["found Corpse, %s away: a body, worth 60" % _length(5)])
	alarm.raise(spot(9, 9))
	await seconds(0.5)
	_check_says(finder.guard, "report", "was sent by the alarm to (*")
	finder.guard.enabled = false
	await seconds(0.5)
	_check_says(finder.guard, "state", "was switched off")


func test_it_is_off_without_a_debugger_and_holds_nothing() -> void:
	check_eq(ProjectSettings.get_setting("stealth_kit/recording"), 0)
	StealthServer.recording = false
	var guard: Node = add_guard()
	add_intruder(0, -5)
	await seconds(1.0)
	check_eq([guard.get_history(), guard.get_suspicion_history().size()], [[], 0])
	check_eq(StealthServer.get_stats().recording_bytes, 0)
	expect_message("no guard has been recorded")
	check_eq(StealthServer.save_recording(FILE), ERR_UNCONFIGURED)


func test_recording_changes_nothing_that_guards_do() -> void:
	await lay_out_hall()
	var player := add_intruder(100, 0)
	player.collision_layer = 0
	var plays := []
	for is_on in [false, true]:
		StealthServer.recording = is_on
		move(player, 2, -6)
		await seconds(1.0)
		var sentry := add_sentry(0, 0, {"random_seed": 1})
		await seconds(2.5)
		move(player, 100, 0)
		await seconds(8.0)
		plays.append([sentry.states, sentry.meter.suspicion, where(sentry).snappedf(0.01)])
		sentry.body.free()
	check(&"search" in plays[0][0])
	check_eq(plays[1], plays[0])


func test_only_the_last_seconds_are_given_and_a_pause_takes_none() -> void:
	var guard: Node = add_guard()
	add_meter(guard)
	StealthServer.recording_seconds = 5.0
	for second in 9:
		guard.report(spot(second, 0), 1.0)
		await seconds(1.0)
	check_eq([guard.get_history().size(), guard.get_history(2.5).size()].map(func(n): return mini(n, 4)), [4, 2])
	check(guard.get_history().size() <= 5)
	get_tree().paused = true
	await ticks(2)
	var time := StealthServer.get_recording_time()
	await ticks(600)
	check_eq(StealthServer.get_recording_time(), time)
	StealthServer.sense_now(1.0)
	check_near(StealthServer.get_recording_time(), time + 1.0, 0.002, "a turn passes")
	expect_message("must be 0 or more")
	check_eq(guard.get_history(-1.0), [])
	StealthServer.clear_recording()
	check_eq(guard.get_history(), [])


func test_a_handler_finds_the_mark_of_its_own_signal() -> void:
	var guard: Node = add_guard()
	var kinds := []
	guard.target_spotted.connect(func(_target): kinds.append(guard.get_history()[-1].kind))
	add_intruder(0, -5)
	await seconds(0.5)
	check_eq(kinds, [&"sighting"])


func test_a_file_is_written_whole_or_not_at_all() -> void:
	add_guard()
	await seconds(1.0)
	check_eq(StealthServer.save_recording(FILE), OK)
	var bytes := FileAccess.get_file_as_bytes(FILE)
	check_eq([bytes.slice(0, 5).get_string_from_ascii(), bytes.decode_u32(8)], ["SKREC", 1])
	check_eq(StealthServer.save_recording(FILE), OK, "over an earlier one")
	bytes = FileAccess.get_file_as_bytes(FILE)
	DirAccess.make_dir_absolute(FILE + ".part")
	expect_message("save_recording did not write", 4)
	for path in [FILE, "user://no/such/folder.stealthrec", "", "user://"]:
		check(StealthServer.save_recording(path) != OK, path)
	check_eq(FileAccess.get_file_as_bytes(FILE), bytes)
	[FILE + ".part", FILE].map(DirAccess.remove_absolute)


func test_the_state_shows_in_an_inspector_and_is_not_stored() -> void:
	var behavior: Node = add_sentry(0, 0).behavior
	var info: Dictionary = behavior.get_property_list().filter(func(property): return property.name == "state")[0]
	check_eq(info.usage & (PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_STORAGE), PROPERTY_USAGE_EDITOR)


func test_in_a_crowd_of_cameras_each_keeps_an_unbroken_history() -> void:
	var guards := range(200).map(func(index): return add_guard({}, EYE + Vector3(index, 0, 0)))
	var meters := guards.map(add_meter.bind({"decay_delay": 0.0, "decay_rate": 1.0}))
	add_intruder(0, 50)
	await seconds(1.0)
	meters.map(func(meter): meter.suspicion = 20.0)
	for index in 190:
		guards.pop_at(index * 7 % guards.size()).free()
		await ticks(3)
	for guard in guards:
		var times := Array(guard.get_suspicion_history()).map(func(point): return point.x)
		var gaps := range(2, times.size()).map(func(index): return times[index] - times[index - 1])
		check(times.size() > 15 and gaps.max() < 1.7, str(times))


## Whether the file has a place of the ground as the end of an edge: two floats, one after the other.
func _has_corner(x: float, z: float) -> bool:
	StealthServer.save_recording(FILE)
	var place_seen: Variant = spot(x, z)
	var corner := PackedFloat32Array([place_seen.x, place_seen.y if is_2d else place_seen.z]).to_byte_array()
	return corner.hex_encode() in FileAccess.get_file_as_bytes(FILE).hex_encode()


func test_the_walls_near_a_guard_are_recorded_and_what_moves_is_not() -> void:
	add_guard()
	add_intruder(0, 50)
	var wall: Node = add_wall(Vector3(4, 2, -4), Vector3(2, 4, 0.5))
	add_wall(Vector3(4, 2, -8), Vector3(2, 4, 0.5), 1, "AnimatableBody")
	add_wall(Vector3(4, 2, 6), Vector3(2, 4, 0.5), 8)
	add_wall(Vector3(104, 2, -4), Vector3(2, 4, 0.5))
	await seconds(1.0)
	check_eq([_has_corner(3, -3.75), _has_corner(5, -4.25)], [true, true], "its near and its far side")
	check_eq([_has_corner(3, -7.75), _has_corner(3, 5.75), _has_corner(103, -3.75)], [false, false, false])
	wall.position = at(Vector3(7, 2, -4))
	await seconds(8.0)
	check(_has_corner(6, -3.75), "where it has been moved to")
	DirAccess.remove_absolute(FILE)
