extends "house.gd"

const SCENES := "res://addons/stealth_kit/scenes/"

var victim: Sentry
var takedown: StealthTakedown


func variants() -> Array:
	return ["3d physics", "2d physics"]


func before_each() -> void:
	await super()
	await lay_out_hall()
	victim = add_walker(Vector2(10, 10))
	place(make("StealthEvidence", {"active": false, "is_body": true}), Vector3(0, 0.25, 0), victim.body)
	takedown = StealthTakedown.new()
	victim.guard.add_child(takedown)
	await ticks(3)


func add_scene(scene: String, x: float, z: float) -> Node:
	return place(load(SCENES + scene + ("_2d" if is_2d else "") + ".tscn").instantiate(), Vector3(x, 0, z))


func carry_to(x: float, z: float) -> void:
	var thief: Node = place(make("Node"), Vector3(x, 0, z))
	takedown.is_down = true
	check(takedown.pick_up(thief))
	await ticks(2)
	takedown.drop()
	check_near(where(victim), Vector2(x, z), 0.01)


func test_only_from_behind_and_not_in_a_chase() -> void:
	var thief: Node = place(make("Node"), Vector3(10.5, 0, 9))
	check(not takedown.can_knock_out(thief) and not takedown.pick_up(thief), "in front")
	move(thief, 10.5, 11)
	check(takedown.can_knock_out(thief), "behind")
	victim.guard.report(spot(10, 0), 100.0, add_intruder(10, 0))
	await enters(victim, &"chase", 1.0)
	check(not takedown.can_knock_out(thief), "chasing")


func test_a_colleague_wakes_it_and_it_returns_to_its_own_post() -> void:
	var changes := record(takedown.down_changed)
	var colleague := add_walker(Vector2(-5, 3))
	await carry_to(-5, -4)
	check_eq([victim.guard.enabled, victim.body.collision_layer], [false, 0])
	check(await until(func(): return not takedown.is_down, 10.0), "woken")
	check_eq([changes, victim.body.collision_layer], [[[true], [false]], 4])
	check(victim.guard.is_wary() and colleague.guard.is_wary())
	check(await comes_to(victim, 10, 10, 40.0), "at %s in %s" % [where(victim), victim.states])


func test_the_dead_stay_down() -> void:
	takedown.can_wake = false
	await carry_to(-5, -4)
	var found := record(add_walker(Vector2(-5, 3)).guard.evidence_found)
	await seconds(40.0)
	check_eq([takedown.is_down, found.size()], [true, 1])


func test_a_guard_whom_a_civilian_or_a_camera_sends_wakes_it() -> void:
	for is_camera in [false, true]:
		await carry_to(-5, -4)
		var colleague := add_walker(Vector2(-15, -10))
		var finder: Node
		if is_camera:
			level.add_child(StealthAlarm.new())
			finder = add_guard({}, Vector3(-5, 1.6, 3), level)
			add_meter(finder)
		else:
			finder = add_walker(Vector2(-5, 3), [], {"role": StealthBehavior.ROLE_CIVILIAN}).body
		var reached := record(takedown.evidence.reached)
		check(await until(func(): return not takedown.is_down, 20.0), "woken, with %s" % [colleague.states])
		check_eq(reached, [[colleague.guard]])
		finder.free()
		colleague.body.free()


func test_a_hidden_body_is_found_only_by_a_check() -> void:
	var locker := add_scene("locker", -5, -4)
	face(locker, 180)
	locker.check_chance = 1.0
	takedown.is_down = true
	check(takedown.hide_in(locker))
	var colleague := add_walker(Vector2(-5, 3))
	await seconds(5.0)
	check_eq([colleague.states, victim.body.visible, locker.enter(add_intruder(30, 30))], [[], false, false])
	colleague.guard.report(spot(-4, -2), 70.0)
	check(await until(func(): return not takedown.is_down, 30.0), "found and woken: %s" % [colleague.states])
	check(victim.body.visible and not "chase" in colleague.states)


func test_a_save_keeps_it_carried_hidden_or_waking() -> void:
	var locker := add_scene("locker", 15, 15)
	var thief: Node = place(make("Node", {"name": "Thief"}), Vector3(10, 0, 11))
	var picture := func() -> Array:
		var own := [takedown.is_down, takedown.carrier == thief, takedown.hiding_spot == locker, takedown.evidence.active]
		return own + [locker.get_occupant(), victim.guard.enabled, victim.body.visible, victim.body.collision_layer]
	var saves := []
	var steps := [takedown.drop, takedown.set.bind(&"is_down", true), takedown.pick_up.bind(thief)]
	for step in steps + [takedown.hide_in.bind(locker)]:
		step.call()
		await ticks(2)
		saves.append([StealthServer.save_state(level), picture.call()])
	for index in [0, 3, 1, 2, 0]:
		check_eq(StealthServer.load_state(level, saves[index][0]), OK)
		await ticks(2)
		check_eq(picture.call(), saves[index][1], "save %d" % index)
	takedown.is_down = true
	takedown.evidence.reached.emit(victim.guard)
	await seconds(1.0)
	var waking := StealthServer.save_state(level)
	await seconds(3.0)
	StealthServer.load_state(level, waking)
	await seconds(0.9)
	check(takedown.is_down)
	await seconds(0.2)
	check(not takedown.is_down)


func test_a_lamp_is_relit_even_after_a_load() -> void:
	var lamp: StealthLamp = add_scene("lamp", -5, -4)
	var spare: StealthLamp = add_scene("lamp", -3, -4)
	var sentry := add_walker(Vector2(-5, 3), [], {"squad": &"watch"})
	var calls := record(sentry.behavior.squad_called)
	spare.keep_lit = false
	spare.is_lit = false
	await seconds(1.0)
	check_eq(sentry.states, [])
	lamp.is_lit = false
	await seconds(1.0)
	var text := StealthServer.save_state(level)
	lamp.is_lit = true
	StealthServer.load_state(level, text)
	check_eq([lamp.is_lit, lamp.light.visible, lamp.evidence.active], [false, false, false])
	check(await until(func(): return lamp.is_lit, 10.0))
	check(where(sentry).distance_to(Vector2(-5, -4)) < 1.3, "it stands at it")
	check_eq([lamp.light.visible, spare.is_lit, calls], [true, false, []])


func test_the_ready_made_door_lets_a_guard_through() -> void:
	await clear()
	await lay_out_doorway()
	var opened := record(add_scene("door", 0, 0).opened)
	var sentry := add_walker(Vector2(3, 4))
	send_to(sentry, Vector2(-3, -4))
	check(await arrives(sentry, 10.0))
	check_eq(opened, [[sentry.guard]])


func test_parts_in_the_wrong_place_say_so() -> void:
	expect_message("not under a guard with a body")
	expect_message("its body has no StealthEvidence")
	expect_message("it needs a `light` to hide")
	var lone := StealthTakedown.new()
	level.add_child(lone)
	lone.is_down = true
	check(not lone.pick_up(level) and not lone.can_knock_out(level))
	add_walker(Vector2(0, 0)).guard.add_child(StealthTakedown.new())
	level.add_child(StealthLamp.new())
