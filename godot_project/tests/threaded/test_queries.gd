extends "res://tests/support/stage.gd"
## Physics runs on its own thread here.


func test_queries_about_targets_work_outside_a_physics_tick():
	expect_message("can_see_point needs physics")
	var guard = add_guard()
	var seen = add_character(Vector3(4, 0, -6))
	var hidden = add_character(Vector3(-4, 0, -8))
	var wall = add_wall(Vector3(-3, 2, -4), Vector3(5, 4, 0.4))
	await settle()
	check(guard.can_see_point(at(Vector3(4, 1, -6))), "in a physics tick")
	await get_tree().process_frame
	check_eq([guard.get_visible_targets(), guard.get_exposure(seen), guard.explain(seen).reason], [[seen], 1.0, "visible"])
	check_eq([guard.explain(hidden).reason, guard.explain(hidden).blocker], ["blocked", wall])
	for i in 2:
		check(not guard.can_see_point(at(Vector3(4, 1, -6))))


func test_a_worker_thread_may_ask_too():
	var guard = add_guard()
	var player = add_character(Vector3(0, 0, -6))
	await settle()
	var asker = Thread.new()
	asker.start(func(): return range(200).all(func(_i): return guard.can_see(player)))
	await ticks(5)
	check(asker.wait_to_finish())
