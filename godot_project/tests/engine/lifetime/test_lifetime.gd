extends "res://tests/support/stage.gd"
## Nodes that come, go, pause and move, also from inside handlers.

const AHEAD := Vector3(0, 0, -6)

var guard
var meter
var player
var spotted
var lost


func before_each():
	super()
	guard = add_guard({"lose_delay": 0.2})
	meter = add_meter(guard)
	player = add_character(AHEAD)
	spotted = record(guard.target_spotted)
	lost = record(guard.target_lost)


func test_a_freed_target_is_lost_once_and_the_guard_calms_down():
	await seconds(0.3)
	player.free()
	check_eq(guard.get_visible_targets(), [])
	await ticks(1)
	check_eq(lost, [[null, at(AHEAD)]])
	await seconds(4)
	check_eq([lost.size(), meter.suspicion, guard.get_focus_target()], [1, 0.0, null])


func test_a_removed_target_is_lost_and_remembered():
	await settle()
	remove_child(player)
	await ticks(1)
	check_eq(lost, [[player, at(AHEAD)]])
	check_eq(guard.get_last_known_position(player), at(AHEAD))
	add_child(player)
	await ticks(1)
	check_eq(spotted.size(), 2)


func test_a_plain_body_with_its_collider_disabled_is_lost():
	await settle()
	player.get_child(0).disabled = true
	await ticks(2)
	check_eq(lost.size(), 1)


func test_a_disabled_guard_loses_sight_and_keeps_its_memory():
	await seconds(0.3)
	guard.enabled = false
	var suspicion = meter.suspicion
	await seconds(3)
	check_eq([lost.size(), meter.suspicion, guard.get_focus_target()], [1, suspicion, player])
	guard.enabled = true
	await ticks(1)
	check_eq(spotted.size(), 2)


func test_a_guard_out_of_the_tree_loses_sight():
	await settle()
	remove_child(guard)
	await ticks(2)
	check_eq([lost.size(), guard.can_see(player), guard.can_see_point(at(AHEAD))], [1, false, false])
	add_child(guard)
	await ticks(2)
	check_eq(spotted.size(), 2)


func test_state_survives_reparenting():
	await seconds(0.5)
	var suspicion = meter.suspicion
	var holder = place(make("Marker"), Vector3.ZERO)
	guard.reparent(holder)
	player.reparent(holder)
	check_eq(meter.suspicion, suspicion)
	await ticks(3)
	check_eq([spotted.size(), lost.size()], [1, 0])
	check(meter.suspicion > suspicion)


func test_a_paused_guard_stands_still():
	await settle()
	var heard = record(guard.noise_heard)
	for pause in [func(on): get_tree().paused = on, func(on): guard.process_mode = PROCESS_MODE_DISABLED * int(on)]:
		pause.call(true)
		var suspicion = meter.suspicion
		var newcomer = add_character(AHEAD)
		place(make("NoiseEmitter"), AHEAD).emit_noise()
		await seconds(0.3)
		check_eq([meter.suspicion, guard.can_see(newcomer), heard, lost], [suspicion, false, [], []])
		pause.call(false)
		await ticks(1)
		check(meter.suspicion > suspicion and guard.can_see(newcomer))


func test_reset_makes_a_guard_new():
	await seconds(1)
	guard.reset()
	check_eq([lost.size(), meter.suspicion, meter.state, guard.get_focus_cause()], [1, 0.0, 0, &""])
	check(not guard.get_last_known_position(player).is_finite())
	await ticks(1)
	check_eq(spotted.size(), 2)


func test_a_handler_may_free_the_target_and_other_guards():
	var others = range(3).map(func(_i): return add_guard())
	var late = add_guard()
	var late_signals = [record(late.target_spotted), record(late.target_lost)]
	var destroy = func(target):
		target.free()
		others.map(func(other): other.free())
	guard.target_spotted.connect(destroy)
	await ticks(5)
	check_eq([spotted.size(), lost.size(), late_signals], [1, 1, [[], []]])


func test_a_handler_may_delete_its_level_and_add_guards():
	var level = place(make("Marker"), Vector3.ZERO)
	var doomed = add_guard({}, EYE, level)
	var added = []
	var upheaval = func(_value):
		doomed.queue_free()
		level.queue_free()
		added.append_array(range(100).map(func(_i): return add_guard()))
	add_meter(doomed).suspicion_changed.connect(upheaval)
	await ticks(6)
	check_eq(added.size(), 100)
	check(added.all(func(other): return other.can_see(player)))
	check_eq(StealthServer.get_stats().guards, 101)


func test_a_handler_may_call_back_into_its_guard():
	var answers = []
	var meddle = func(target):
		answers.append_array([guard.can_see(target), guard.explain(target).reason, guard.can_see_point(at(AHEAD))])
		guard.view_distance = 0
		guard.report(at(AHEAD), 30)
		guard.reset()
	guard.target_spotted.connect(meddle)
	await ticks(5)
	check_eq([answers, spotted.size(), lost.size()], [[true, "visible", true], 1, 1])


func test_signals_pair_up_on_a_spinning_guard():
	guard.lose_delay = 0
	var events = []
	guard.target_spotted.connect(func(_target): events.append("spotted"))
	guard.target_lost.connect(func(_target, _position): events.append("lost"))
	for tick in 450:
		# In the second half it turns after the perception tick.
		await (get_tree().physics_frame if tick < 225 else get_tree().process_frame)
		face(guard, tick * 3)
	check_eq(events, ["spotted", "lost", "spotted", "lost", "spotted", "lost", "spotted", "lost"])


func test_a_plain_body_that_is_pooled_is_lost_unless_it_stays_in_physics():
	var guard = add_guard()
	var player = add_character(Vector3(0, 0, -5))
	await settle()
	player.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(2)
	check(not guard.can_see(player))
	player.set("disable_mode", CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE)
	await ticks(2)
	check(guard.can_see(player))
