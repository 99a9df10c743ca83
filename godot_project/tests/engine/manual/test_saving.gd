extends "sample_case.gd"

const COUNTS := ["times_seen", "chases", "searches", "alarms", "bodies_found"]


func test_after_a_quickload_the_search_goes_on_as_it_did() -> void:
	var script := sample("saving.md", "func quicksave")
	# Runs may overlap, and they share user://.
	script.source_code = script.source_code.replace("quicksave.cfg", "quicksave_%d.cfg" % randi())
	script.reload()
	level.set_script(script)
	await lay_out_hall()
	var sentry := add_walker(Vector2.ZERO)
	var player := add_intruder(15, 15)
	await settle()
	level.quickload()
	sentry.guard.report(spot(-6, -10), 70.0)
	await seconds(2.0)
	level.quicksave()
	var saved := where(sentry)
	await seconds(3.0)
	var later := where(sentry)
	check(later.distance_to(saved) > 3.0, "it is under way")
	sentry.guard.reset()
	move(player, -15, 15)
	await ticks(3)
	level.quickload()
	check_eq([sentry.behavior.state, sentry.meter.suspicion, player.position], [&"search", 70.0, spot(15, 15)])
	check_near(where(sentry), saved, 0.001)
	await seconds(3.0)
	check_near(where(sentry), later, 0.1)
	check_eq(DirAccess.remove_absolute(level.PATH), OK)


func test_a_script_adds_its_own_values() -> void:
	var purse: Node = sample("saving.md", "var coins").new()
	level.add_child(purse)
	purse.coins = 7
	var text := StealthServer.save_state(level)
	purse.coins = 0
	check_eq([StealthServer.load_state(level, text), purse.coins], [OK, 7])


func test_a_tally_is_saved_and_signals_counts_that_are_set() -> void:
	var tally := StealthTally.new()
	level.add_child(tally)
	await settle()
	var changes := record(tally.changed)
	for index in COUNTS.size():
		tally.set(COUNTS[index], index + 1)
		await ticks(2)
	check_eq(changes.size(), COUNTS.size())
	var text := StealthServer.save_state(level)
	tally.reset()
	StealthServer.load_state(level, text)
	check_eq(COUNTS.map(tally.get), [1, 2, 3, 4, 5])


func test_a_recording_is_not_in_a_save() -> void:
	StealthServer.recording = true
	var guard: Node = add_guard({}, EYE, level)
	add_meter(guard)
	add_intruder(0, -4)
	await seconds(2.0)
	check(not guard.get_history().is_empty(), "something is recorded")
	var text := StealthServer.save_state(level)
	StealthServer.clear_recording()
	check_eq(StealthServer.save_state(level), text)
