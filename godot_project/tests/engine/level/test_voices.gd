extends "house.gd"

var said := []


func variants() -> Array:
	return ["3d physics", "2d physics"]


func add_speaker(x: float, z: float, lines := {}) -> Sentry:
	var sentry := add_walker(Vector2(x, z), [], {"squad": &"watch", "search_time": 5.0})
	var voice: StealthVoice = make("StealthVoice", {"lines": lines, "name": "Voice"})
	sentry.guard.add_child(voice)
	voice.barked.connect(func(kind): said.append(String(kind)))
	return sentry


func silence(duration: float) -> AudioStream:
	var data := PackedByteArray()
	data.resize(int(8000 * duration))
	return make("AudioStreamWAV", {"data": data, "mix_rate": 8000})


func test_from_a_glimpse_to_giving_up() -> void:
	await lay_out_hall()
	var sentry := add_speaker(0, 9)
	var intruder := add_intruder(0, -3)
	await enters(sentry, &"chase", 9.0)
	move(intruder, 100, 0)
	await enters(sentry, &"patrol", 40.0)
	check_eq(said, ["notice", "investigate", "spot", "call", "lose", "give_up"])


func test_a_noise_and_a_body() -> void:
	await lay_out_hall()
	var sentry := add_speaker(0, 0)
	await ticks(5)
	make_noise(0, 5)
	await until(func(): return "give_up" in said, 20.0)
	await enters(sentry, &"patrol", 10.0)
	await seconds(2.0)
	add_evidence(0, -9, {"is_body": true})
	await until(func(): return "call" in said, 8.0)
	check_eq(said.filter(func(kind): return kind != "investigate"), ["hear", "give_up", "body", "call"])
	check_eq(said[1], "investigate")


func test_a_squad_does_not_shout_in_chorus() -> void:
	await lay_out_hall()
	var voices := [-2, 0, 2].map(func(x): return add_speaker(x, 6).guard.get_node("Voice"))
	add_intruder(0, -1)
	var most := 0
	for tick in 300:
		await ticks(1)
		most = maxi(most, voices.filter(func(voice): return voice.speaking != &"").size())
	check(most <= 2, "an interrupted line ends within a tick")
	check_eq([said.count("notice"), said.count("spot"), said.count("call")], [1, 1, 1])


func test_the_more_urgent_interrupts_and_the_less_waits() -> void:
	await lay_out_hall()
	var voice: StealthVoice = add_speaker(0, 0, {&"hear": silence(2.5), "spot": silence(2.0)}).guard.get_node("Voice")
	await ticks(3)
	voice.bark(&"hear")
	await seconds(0.5)
	voice.bark(&"spot")
	await ticks(2)
	voice.bark(&"lose")
	await seconds(1.8)
	check_eq([said, voice.speaking], [["hear", "spot"], &"spot"])
	await seconds(0.4)
	check_eq(voice.speaking, &"lose")
	expect_message('there is no kind of bark "sing"')
	voice.bark(&"sing")


func test_a_squad_says_every_line_before_it_repeats_one() -> void:
	await lay_out_hall()
	var lines: Dictionary[StringName, Array] = {&"hear": [silence(0.1), silence(0.2), silence(0.3), silence(0.4)]}
	var sentries := [add_speaker(0, 0, lines), add_speaker(3, 0, lines)]
	var player: Node = make("AudioStreamPlayer")
	level.add_child(player)
	var played := {}
	for turn in 4:
		var voice: StealthVoice = sentries[turn % 2].guard.get_node("Voice")
		voice.player = player
		voice.bark(&"hear")
		await seconds(5.2)
		played[player.stream] = true
	check_eq(played.size(), 4)


func test_loading_is_silent() -> void:
	await lay_out_hall()
	var sentry := add_speaker(0, 9)
	var intruder := add_intruder(0, 0)
	await enters(sentry, &"chase", 9.0)
	await seconds(1.2)
	var text := StealthServer.save_state(level)
	move(intruder, 100, 0)
	sentry.guard.reset()
	said.clear()
	await seconds(6.0)
	move(intruder, 0, 0)
	StealthServer.load_state(level, text)
	await seconds(3.0)
	check_eq(said, [])
