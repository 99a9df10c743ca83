extends "sample_case.gd"


func test_barks_with_no_audio_become_subtitles() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2.ZERO)
	var voice: StealthVoice = sample("animation.md", "extends StealthVoice").new()
	var label := Label.new()
	add_child(label)
	voice.subtitle = label
	sentry.guard.add_child(voice)
	await settle()
	make_noise(0, -5)
	check(await until(func() -> bool: return label.text == "What was that?", 1.0), "for a noise")
	add_intruder(0, -4)
	check(await until(func() -> bool: return label.text == "Stop, thief!", 5.0), "for an intruder")
