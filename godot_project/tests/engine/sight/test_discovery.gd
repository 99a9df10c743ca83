extends "res://tests/support/stage.gd"
## Which nodes are targets.

const AHEAD := Vector3(0, 0, -6)


func test_a_world_with_no_target_warns_once():
	expect_message("the world has no target")
	var guard = add_guard()
	add_guard()
	var player = add_character(AHEAD, 1)
	await seconds(1)
	check_eq(guard.explain(player).reason, "not_a_target")


func test_a_new_body_counts_within_two_ticks_and_a_changed_layer_within_half_a_second():
	var guard = add_guard()
	var late = add_character(AHEAD, 4)
	add_character(Vector3(0, 0, 50))
	await settle()
	var newcomer = add_character(AHEAD)
	await ticks(2)
	check_eq(guard.get_visible_targets(), [newcomer])
	late.collision_layer = 2
	newcomer.collision_layer = 8
	await seconds(0.5)
	check_eq(guard.get_visible_targets(), [late])
	guard.target_mask = 8
	await ticks(1)
	check_eq(guard.get_visible_targets(), [newcomer])


func test_a_mark_and_its_markers_may_come_and_go():
	var guard = add_guard()
	add_character(Vector3(0, 0, 50))
	var player = add_character(AHEAD, 4)
	await settle()
	var target = mark(player)
	await ticks(1)
	check(guard.can_see(player) and guard.can_see(target))
	var marker = place(make("Marker"), Vector3(0, 0, 30), target)
	await ticks(1)
	check(not guard.can_see(player), "its one marker is behind the guard")
	marker.free()
	await ticks(1)
	check(guard.can_see(player), "its shape counts again")
	target.free()
	await ticks(1)
	check(not guard.can_see(player))


func test_three_hundred_targets_in_one_cone_are_all_seen():
	var guard = add_guard()
	var spotted = record(guard.target_spotted)
	for i in 300:
		add_character(Vector3(i % 20 * 0.3 - 3, 0, -6 - i / 20.0 * 0.5))
	await settle()
	check_eq([spotted.size(), guard.get_visible_targets().size()], [300, 300])


func test_forty_targets_among_five_thousand_walls_are_all_seen():
	for i in 5000:
		add_wall(Vector3(i % 100 * 0.2 - 10, 1, 1 + i / 100.0 * 0.2), Vector3(0.1, 2, 0.1))
	var guard = add_guard()
	for i in 40:
		add_character(Vector3(i * 0.2 - 4, 0, -9))
	await settle()
	check_eq(guard.get_visible_targets().size(), 40)


func test_nothing_is_seen_or_heard_across_worlds():
	var viewports = [SubViewport.new(), SubViewport.new()]
	var guards = []
	var players = []
	for viewport in viewports:
		viewport.own_world_3d = true
		add_child(viewport)
		guards.append(add_guard({}, EYE, viewport))
		players.append(add_character(AHEAD, 2, viewport))
	var heard = guards.map(func(guard): return record(guard.noise_heard))
	await settle()
	place(make("NoiseEmitter"), AHEAD, viewports[0]).emit_noise()
	await ticks(1)
	check_eq(guards.map(func(guard): return guard.get_visible_targets()), [[players[0]], [players[1]]])
	check_eq([heard[0].size(), heard[1].size()], [1, 0])
	guards[0].reparent(viewports[1])
	await ticks(3)
	check_eq(guards[0].get_visible_targets(), [players[1]], "a guard that changes world")
