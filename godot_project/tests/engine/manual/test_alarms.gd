extends "sample_case.gd"

var alarm: StealthAlarm
var siren: AudioStreamPlayer
var countdown: Label


func before_each() -> void:
	await super()
	await lay_out_hall()
	var data := PackedByteArray()
	data.resize(8000 * 60)
	alarm = sample("alarms.md", "extends StealthAlarm").new()
	siren = AudioStreamPlayer.new()
	siren.name = "Siren"
	siren.stream = make("AudioStreamWAV", {"data": data, "mix_rate": 8000})
	countdown = Label.new()
	countdown.name = "Countdown"
	alarm.add_child(siren)
	alarm.add_child(countdown)
	level.add_child(alarm)
	await settle()


func after_each() -> void:
	# The audio thread lets go of a playback in real time.
	siren.stop()
	OS.delay_msec(200)
	super()


func test_the_siren_sounds_the_time_runs_down_and_a_new_guard_goes_to_the_place() -> void:
	check_eq([siren.playing, countdown.text], [false, ""])
	alarm.raise(spot(8, -4))
	var guards := level.find_children("*", "StealthGuard", true, false)
	if not check_eq(guards.size(), 1, "reinforcements"):
		return
	var body: Node3D = guards[0].get_parent()
	check_eq([siren.playing, body.position], [true, alarm.gate])
	await seconds(4.5)
	check_eq([siren.playing, countdown.text], [false, "28"])
	check(await until(func() -> bool: return body.position.distance_to(spot(8, -4)) < 1.5, 15.0), "it goes there")


func test_the_phases_follow_the_diagram_and_only_calm_and_caution_bring_more_guards() -> void:
	alarm.evasion_time = 1.0
	alarm.caution_time = 1.0
	var phases := record(alarm.phase_changed)
	var counts := []
	for phase: int in [StealthAlarm.PHASE_EVASION, StealthAlarm.PHASE_CAUTION, StealthAlarm.PHASE_CALM]:
		alarm.gate.x += 2.0
		alarm.raise(spot(8, -4))
		counts.append(level.find_children("*", "StealthGuard", true, false).size())
		check(await until(func() -> bool: return alarm.phase == phase, 5.0))
	check_eq(phases, [[0, 1], [1, 2], [2, 1], [1, 2], [2, 3], [3, 1], [1, 2], [2, 3], [3, 0]])
	check_eq(counts, [1, 1, 2])
