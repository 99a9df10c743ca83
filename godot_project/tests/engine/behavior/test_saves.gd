extends "yard.gd"


## Two guards of a squad and a player, under a level node of their own.
class Scene:
	var level: Node
	var sentries: Array
	var player: Node


func add_scene() -> Scene:
	var scene := Scene.new()
	scene.level = place(make("Node"), Vector3.ZERO)
	var route := add_route([Vector2(0, 3), Vector2(0, -1)])
	scene.sentries = [
		add_sentry(0, 0, {"squad": &"a", "search_time": 6.0, "route": route}, scene.level),
		add_sentry(9, 6, {"squad": &"a", "search_time": 6.0, "post_mode": StealthBehavior.POST_WANDER}, scene.level),
	]
	for index in 2:
		scene.sentries[index].body.name = "Body%d" % index
		scene.sentries[index].guard.name = "Guard"
		# What Godot's avoidance remembers is not part of a save.
		scene.sentries[index].behavior.avoidance_layers = 0
	scene.player = add_character(Vector3(40, 0, 40), 2, scene.level)
	scene.player.name = "Player"
	return scene


## Where both guards are and what they do, twice a second.
func play(scene: Scene) -> Array:
	var notes := []
	for _note in 28:
		await seconds(0.5)
		for sentry: Sentry in scene.sentries:
			notes.append([where(sentry), sentry.behavior.state, sentry.meter.suspicion])
	return notes


func check_goes_on(delay: float, state: StringName) -> void:
	walls = [Rect2(-4, -7, 3, 1)]
	await lay_out(Rect2(-12, -14, 24, 24))
	var first := add_scene()
	await seconds(1.0)
	first.sentries[0].guard.report(spot(1, -8), 100.0, first.player)
	await seconds(delay)
	check_eq(first.sentries[0].behavior.state, state)
	var text := JSON.stringify(JSON.parse_string(StealthServer.save_state(first.level)))
	var poses := first.sentries.map(func(sentry: Sentry) -> Variant: return sentry.body.transform)
	var expected := await play(first)
	check_eq(first.sentries[1].states.slice(0, 3), ["chase", "search", "return"], "the call got through")

	for is_fresh: bool in [false, true]:
		var scene := first
		if is_fresh:
			first.level.free()
			scene = add_scene()
			await settle()
		var while_loading := []
		scene.sentries[0].behavior.state_changed.connect(
			func(_from: StringName, to: StringName) -> void: while_loading.append([to, StealthServer.is_loading()])
		)
		for index in 2:
			scene.sentries[index].body.transform = poses[index]
		check_eq(StealthServer.load_state(scene.level, text), OK)
		check_eq(while_loading, [[state, true]])
		var notes := await play(scene)
		for index in notes.size():
			var what := "fresh %s, note %d: %s for %s" % [is_fresh, index, notes[index], expected[index]]
			var is_close: bool = notes[index][0].distance_to(expected[index][0]) < 0.05
			if not check(is_close and notes[index][1] == expected[index][1], what):
				break
			check_near(notes[index][2], expected[index][2], 0.01, what)


func test_play_goes_on_from_the_middle_of_a_chase_with_its_call_pending() -> void:
	await check_goes_on(0.5, &"chase")


func test_play_goes_on_from_the_middle_of_a_search() -> void:
	await check_goes_on(5.0, &"search")


func test_a_load_from_inside_a_handler_counts_as_loading() -> void:
	await lay_out(Rect2(-12, -14, 24, 24))
	var scene := add_scene()
	await seconds(0.5)
	var checkpoint := StealthServer.save_state(scene.level)
	var changes := []
	var on_change := func(_from: StringName, to: StringName) -> void:
		changes.append([to, StealthServer.is_loading()])
		if to == &"chase":
			StealthServer.load_state(scene.level, checkpoint)
	scene.sentries[0].behavior.state_changed.connect(on_change)
	scene.sentries[0].guard.report(spot(1, -8), 100.0, scene.player)
	await ticks(3)
	check_eq(changes, [[&"chase", false], [&"patrol", true]])
	check(not StealthServer.is_loading())


func test_a_save_from_before_the_first_tick_keeps_the_facing() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	var text := StealthServer.save_state(self)
	var pose: Variant = sentry.body.transform
	await seconds(0.5)
	make_noise(4, 0)
	await seconds(1.5)
	sentry.body.transform = pose
	StealthServer.load_state(self, text)
	await seconds(2.0)
	check_near(degrees_off(sentry, 0, -10), 0.0, 1.0)


func test_a_squads_search_map_is_saved_once() -> void:
	await lay_out(Rect2(-12, -14, 24, 24))
	var scene := add_scene()
	await settle()
	for sentry: Sentry in scene.sentries:
		sentry.guard.report(spot(1, -8), 70.0)
	await seconds(2.0)
	var text := StealthServer.save_state(scene.level)
	var saved: Dictionary = JSON.parse_string(text)
	check_eq(saved.guards.values().map(func(guard: Dictionary) -> int: return guard.search_map), [0, 0])
	check(text.count('"cells"') == 1 and saved.search_maps[0].cells.size() > 20)
	await seconds(1.0)
	check_eq(StealthServer.load_state(scene.level, text), OK)
	check_eq(StealthServer.save_state(scene.level), text)


func test_a_negative_speed_is_refused_by_name() -> void:
	await lay_out()
	var sentry := add_sentry(0, 0)
	send(sentry, 0, -5)
	await ticks(5)
	var text := StealthServer.save_state(self).replace('"speed":null', '"speed":-2')
	expect_message("behavior.orders.speed: a speed is -2.0, but must be from 0")
	check_eq(StealthServer.load_state(self, text), ERR_INVALID_DATA)
	check(await arrives(sentry, 5.0))


func test_extreme_arguments_leave_a_save_that_loads() -> void:
	allow_message("Ignoring the call")
	allow_message("report")
	await lay_out()
	var sentry := add_sentry(0, 0)
	for number: float in [NAN, INF, -INF, 1e300, 3e38, 1e7, -1.0]:
		var point: Variant = Vector2(number, 0) if is_2d else Vector3(number, 0, 0)
		for order: Callable in [
			sentry.guard.report.bind(point, number),
			sentry.behavior.investigate.bind(point),
			sentry.behavior.set_destination.bind(point),
			sentry.behavior.turn_toward.bind(spot(9, 9), number),
			sentry.behavior.set_speed.bind(number),
		]:
			order.call()
			for _tick in 2:
				check_eq(StealthServer.load_state(self, StealthServer.save_state(self)), OK, "%s, %s" % [order, number])
				await ticks(1)
