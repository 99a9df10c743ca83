extends "res://tests/support/stage.gd"

const RIGHT := Vector3(5, 1.6, 0)

var guard
var meter
var heard


class Deaf3D:
	extends StealthGuard

	func _modify_noise(intensity, tag, _source):
		return 0.0 if tag == &"rain" else intensity * 0.5


class Deaf2D:
	extends StealthGuard2D

	func _modify_noise(intensity, tag, _source):
		return 0.0 if tag == &"rain" else intensity * 0.5


func before_each():
	super()
	add_character(Vector3(0, 0, 45))
	add_floor()
	guard = add_guard({}, EYE, add_character(Vector3.ZERO, 1))
	meter = add_meter(guard)
	heard = record(guard.noise_heard)


func _sound(point: Vector3, radius := 10.0, source: Node = null, tag := "") -> void:
	var emitter = "NoiseEmitter2D" if is_2d else "NoiseEmitter"
	source = source if source else place(make("Marker"), point)
	ClassDB.class_call_static(emitter, "emit_at", source, at(point), radius * metre, 1.0, tag)
	await ticks(1)


func test_a_noise_fades_with_distance_and_becomes_the_focus():
	await settle()
	await _sound(RIGHT, 10, self, "stone")
	check_eq(heard, [[at(RIGHT), 0.5, &"stone", self]])
	check_near(meter.suspicion, 40.0, 0.001)
	check_eq([guard.get_focus_cause(), guard.get_focus_position(), guard.get_focus_target()], [&"noise", at(RIGHT), null])


func test_it_is_heard_within_the_smaller_of_radius_and_hearing_distance():
	await settle()
	await _sound(RIGHT, 4.9)
	guard.hearing_distance = 4.9 * metre
	await _sound(RIGHT, 50)
	check_eq(heard, [])
	StealthServer.hearing_scale = 2
	await _sound(RIGHT, 4.9)
	check_eq(heard.size(), 1)


func test_a_wall_halves_the_radius():
	add_wall(Vector3(2, 2, 0), Vector3(0.4, 4, 6))
	await settle()
	await _sound(RIGHT, 9)
	await _sound(RIGHT, 20)
	guard.hearing_mode = StealthGuard.HEARING_DISTANCE
	await _sound(RIGHT, 20)
	check_eq(heard.map(func(noise): return noise[1]), [0.5, 0.75])


func test_neither_the_floor_nor_its_own_collider_muffles_a_noise():
	var stone = add_wall(Vector3(0, 0, 7), Vector3.ONE * 0.3, 1, "CharacterBody")
	await settle()
	await _sound(Vector3(7, 0, 0))
	await _sound(Vector3(0, 0, 7), 10, stone)
	check_eq(heard.size(), 2)


func test_an_emitter_that_is_freed_at_once_is_heard():
	await settle()
	var emitter = place(make("NoiseEmitter", {"tag": "pot"}), RIGHT)
	var emitted = record(emitter.noise_emitted)
	emitter.emit_noise()
	emitter.free()
	await ticks(1)
	check_eq([emitted, heard], [[[]], [[at(RIGHT), 0.5, &"pot", null]]])


func test_its_own_body_and_team_are_ignored():
	guard.team = "red"
	var colleague = add_character(Vector3(3, 0, 0), 4)
	add_guard({"team": "red"}, EYE, colleague)
	var spy = add_character(Vector3(-3, 0, 0))
	var disguise = mark(spy, {"team": "red", "invisible": true})
	await settle()
	for body in [guard.get_parent(), colleague, spy]:
		place(make("NoiseEmitter"), EYE, body).emit_noise()
	await ticks(1)
	check_eq(heard, [])
	disguise.team = ""
	spy.get_child(-1).emit_noise()
	await ticks(1)
	check_eq(heard.size(), 1)


func test_noise_never_starts_a_chase():
	await settle()
	for i in 5:
		await _sound(EYE + Vector3.RIGHT)
	check_eq([meter.suspicion, meter.state], [75.0, SuspicionMeter.SEARCHING])
	meter.suspicion = 80
	await _sound(EYE + Vector3.RIGHT)
	check_eq(meter.suspicion, 80.0)


func test_repeats_from_one_source_count_once_as_the_loudest():
	await settle()
	for i in 12:
		await _sound(RIGHT, 6.25, self)
	check_eq(heard.size(), 12)
	check_near(meter.suspicion, 16.0, 0.001)
	await _sound(RIGHT, 10, self)
	check_near(meter.suspicion, 40.0, 0.001)
	await seconds(0.75)
	await _sound(RIGHT, 6.25, self)
	check_near(meter.suspicion, 56.0, 0.001)


func test_many_sources_count_once_each():
	var feet = range(40).map(func(i): return place(make("Marker"), RIGHT.rotated(Vector3.UP, i)))
	guard.noise_suspicion = 2
	await settle()
	for step in 5:
		for foot in feet:
			ClassDB.class_call_static("NoiseEmitter2D" if is_2d else "NoiseEmitter", "emit_at", foot, foot.position, 10 * metre)
		await ticks(6)
	check_eq(heard.size(), 200)
	check_near(meter.suspicion, 40, 0.01)


func test_footsteps_sound_once_for_each_stride():
	var feet = place(make("NoiseEmitter", {"step_distance": metre}), Vector3(0, 0, 30))
	var steps = record(feet.noise_emitted)
	await seconds(0.2)
	for i in 55:
		feet.position += at(Vector3(0.1, 0, 0))
		await ticks(1)
	check_eq(steps.size(), 5)
	feet.position += at(Vector3(50, 0, 0))
	await seconds(0.2)
	check_eq(steps.size(), 6, "a teleport is one step")


func test_a_script_weighs_noises():
	var deaf = place(Deaf2D.new() if is_2d else Deaf3D.new(), RIGHT * Vector3(2, 1, 1))
	var noticed = record(deaf.noise_heard)
	await settle()
	await _sound(RIGHT, 10, self, "rain")
	await _sound(RIGHT, 10, self, "step")
	check_eq(noticed, [[at(RIGHT), 0.25, &"step", self]])


func test_a_report_adds_suspicion_and_sets_the_focus():
	var culprit = add_character(Vector3(0, 0, 20))
	var detected = record(meter.target_detected)
	await settle()
	guard.report(at(RIGHT), 30)
	check_eq([meter.suspicion, guard.get_focus_cause(), guard.get_focus_target()], [30.0, &"report", null])
	guard.report(at(RIGHT), 100, culprit)
	check_eq(detected, [[culprit]])
	check(not guard.get_last_known_position(culprit).is_finite(), "it has never been seen")


func test_a_noise_made_just_before_a_pause_is_heard_after_it():
	await settle()
	place(make("NoiseEmitter"), RIGHT).emit_noise()
	get_tree().paused = true
	await ticks(5)
	check_eq(heard.size(), 0)
	get_tree().paused = false
	await ticks(1)
	check_eq(heard.size(), 1)


func test_the_loudest_noise_of_a_tick_is_the_focus():
	await settle()
	for point in [RIGHT, EYE + Vector3.BACK * 2, RIGHT]:
		place(make("NoiseEmitter"), point).emit_noise()
	await ticks(1)
	check_eq([heard.size(), guard.get_focus_position()], [3, at(EYE + Vector3.BACK * 2)])


func test_a_noise_does_not_outlive_a_reset_or_a_load():
	await settle()
	var calm = StealthServer.save_state(self)
	var emitter = place(make("NoiseEmitter"), RIGHT)
	for forget in [guard.reset, StealthServer.load_state.bind(self, calm)]:
		emitter.emit_noise()
		forget.call()
		await ticks(2)
	check_eq(heard, [])


func test_footsteps_that_are_switched_off_now_and_then_still_come():
	var feet = place(make("NoiseEmitter"), Vector3.ZERO)
	var steps = record(feet.noise_emitted)
	for tick in 100:
		feet.step_distance = 0.0 if tick % 10 == 0 else metre
		feet.position += at(Vector3(0.05, 0, 0))
		await ticks(1)
	check_eq(steps.size(), 4)
