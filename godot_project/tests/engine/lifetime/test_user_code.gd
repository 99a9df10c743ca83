extends "res://tests/support/stage.gd"
## The game's code that runs where nobody called it: loggers, and scripts on resources and peers.

const CallingZone := preload("res://tests/support/calling_zone.gd")
const AHEAD := Vector3(0, 0, -6)

var guard
var player
var answers := []
var _logger


class Talker:
	var on_text: Callable

	func _to_string():
		on_text.call()
		return "talker"


class Screen:
	extends SubViewport
	var on_new_child: Callable

	func _notification(what):
		if what == NOTIFICATION_CHILD_ORDER_CHANGED and on_new_child.is_valid():
			on_new_child.call()


class Peer:
	extends MultiplayerPeerExtension
	var on_use: Callable
	var number := 1

	func _get_connection_status():
		on_use.call()
		return CONNECTION_CONNECTED

	func _get_unique_id():
		return number

	func _poll():
		pass

	func _get_available_packet_count():
		return 0


func variants():
	return ["3d", "2d"]


func before_each():
	super()
	guard = add_guard()
	player = add_character(AHEAD)
	await settle()


func after_each():
	if _logger:
		OS.call("remove_logger", _logger)
	super()


## False on a Godot that has no loggers.
func log_to(on_message):
	if not ClassDB.class_exists("Logger"):
		return not check(Engine.get_version_info().minor < 5)
	_logger = load("res://tests/support/calling_logger.gd").new()
	_logger.on_message = on_message
	OS.call("add_logger", _logger)
	return true


func ask():
	answers.append([guard.can_see(player), guard.view_angle])


func break_transform(node):
	node.scale = Vector2(NAN, NAN) if is_2d else Vector3(NAN, NAN, NAN)


func test_a_logger_gets_true_answers_from_a_tick_and_from_a_setter():
	if log_to(ask):
		expect_message("not finite")
		expect_message("view_distance is")
		break_transform(add_guard())
		guard.view_distance = 1e9
		await ticks(3)
		check_eq(answers, [[true, 90.0], [true, 90.0]])


func test_a_logger_may_free_the_node_that_warns():
	var others = [add_guard(), add_guard()]
	if log_to(func(): others.pop_front().free()):
		expect_message("view_distance is")
		expect_message("not finite")
		others[0].view_distance = -1
		break_transform(others[1])
		await ticks(3)
		check_eq([others, StealthServer.get_stats().guards], [[], 1])


func test_a_logger_that_causes_warnings_does_not_hold_up_the_frame():
	var emitter = make("NoiseEmitter")
	var complain = func():
		answers.append(Engine.get_physics_frames())
		emitter.emit_noise()
	if log_to(complain):
		allow_message("it is not in the tree")
		emitter.emit_noise()
		await ticks(5)
		_logger.on_message = Callable()
		check(answers.size() in range(2, 12), "%d messages" % answers.size())
	emitter.free()


func test_a_logger_may_wait_for_a_thread_that_asks():
	if not needs("threads"):
		return
	var ask_on_a_thread = func():
		var thread = Thread.new()
		thread.start(func(): return StealthServer.sight_scale)
		answers.append(thread.wait_to_finish())
	if log_to(ask_on_a_thread):
		expect_message("not finite")
		break_transform(add_guard())
		await ticks(3)
		check_eq(answers, [1.0])


func test_a_zone_counts_without_its_script_being_run():
	var zone = CallingZone.new()
	zone.distance = 20 * metre
	zone.angle = 360
	zone.on_use = ask
	var behind = add_character(-AHEAD)
	guard.extra_zones = [zone]
	guard.get_setup_warnings()
	await ticks(2)
	check_eq([guard.can_see(behind), answers], [true, []])
	zone = null
	guard.extra_zones = []
	await ticks(2)
	check_eq([guard.can_see(behind), answers], [false, [[true, 90.0]]], "as it is freed")


func test_a_wrong_answer_is_made_text_outside_the_lock():
	var script = GDScript.new()
	script.source_code = "extends %s\nvar answer\nfunc _modify_rate(_target, _rate): return answer" % guard.get_class()
	script.reload()
	guard.set_script(script)
	guard.answer = Talker.new()
	guard.answer.on_text = ask
	expect_message("must return a number")
	await seconds(0.5)
	check(answers and answers.all(func(answer): return answer == [true, 90.0]), str(answers))


func test_a_scripted_peer_gets_true_answers():
	if not needs("SceneMultiplayer"):
		return
	var peer = Peer.new()
	peer.on_use = ask
	var before = multiplayer.multiplayer_peer
	multiplayer.multiplayer_peer = peer
	await ticks(3)
	multiplayer.multiplayer_peer = before
	check(answers and answers.all(func(answer): return answer == [true, 90.0]), str(answers))


func test_the_server_may_be_set_from_several_threads():
	if not needs("threads"):
		return
	var set_often = func(_index):
		for i in 2000:
			StealthServer.hearing_scale = 2.0
			StealthServer.max_rays_per_tick = int(StealthServer.hearing_scale) * 100
	var threads = range(4).map(func(_index): return Thread.new())
	threads.map(func(thread): thread.start(set_often.bind(0)))
	threads.map(func(thread): thread.wait_to_finish())
	check_eq([StealthServer.hearing_scale, StealthServer.max_rays_per_tick], [2.0, 200])


func test_a_scripted_viewport_gets_true_answers_as_rays_are_set_up():
	for asks_at_once in [false, true]:
		var screen = Screen.new()
		screen.own_world_3d = true
		add_child(screen)
		var other = add_guard({}, EYE, screen)
		var thief = add_character(AHEAD, 2, screen)
		screen.on_new_child = ask
		check(not asks_at_once or other.can_see_point(at(AHEAD + EYE)))
		await ticks(4)
		check(other.can_see(thief))
		screen.on_new_child = Callable()
	check_eq(answers, [[true, 90.0], [true, 90.0]])


func test_the_first_guard_of_a_client_takes_no_report():
	if not needs("SceneMultiplayer"):
		return
	var level = place(make("Marker"), Vector3.ZERO)
	var api = make("SceneMultiplayer")
	var peer = Peer.new()
	peer.on_use = func(): pass
	peer.number = 7
	api.multiplayer_peer = peer
	get_tree().set_multiplayer(api, level.get_path())
	var puppet = add_guard({}, EYE, level)
	var meter = add_meter(puppet)
	puppet.report(at(AHEAD), 50)
	check_eq(meter.suspicion, 0.0)
	get_tree().set_multiplayer(null, level.get_path())
