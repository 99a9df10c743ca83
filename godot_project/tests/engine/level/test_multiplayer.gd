extends "res://tests/support/network.gd"
## Each part, with the properties that the manual says to synchronise.
## Needs: ENetMultiplayerPeer

const SCENES := "res://addons/stealth_kit/scenes/"


func _scene(file: String, point: Vector3, side: Node, properties: Array) -> Node:
	var node = place(load(SCENES + file + ("_2d" if is_2d else "") + ".tscn").instantiate(), point, side)
	synchronise(node, properties)
	return node


func fill(side: Node) -> void:
	add_character(Vector3(0, 0, 30), 2, side).name = "Player"
	var alarm = make("StealthAlarm", {"name": "Alarm", "alert_time": 1.0, "evasion_time": 1.0})
	side.add_child(alarm)
	synchronise(alarm, [^".:phase"])
	var tally = make("StealthTally", {"name": "Tally"})
	side.add_child(tally)
	synchronise(tally, [^".:alarms", ^".:times_seen"])
	_scene("door", Vector3(9, 0, 0), side, [^".:is_open", ^".:is_reversed", ^".:locked"])
	_scene("locker", Vector3(-9, 0, 0), side, [^".:occupant_path"])
	_scene("lamp", Vector3(0, 0, 9), side, [^".:is_lit"])
	var enemy = add_character(Vector3.ZERO, 4, side)
	enemy.name = "Enemy"
	place(make("StealthEvidence", {"active": false}), Vector3.ZERO, enemy)
	var head = place(make("Node"), EYE, enemy)
	var guard = add_guard({"name": "Guard"}, EYE, enemy)
	add_meter(guard, {"name": "Meter"})
	guard.add_child(make("StealthVoice", {"name": "Voice"}))
	guard.add_child(make("StealthAnimator", {"name": "Animator", "head": head}))
	var takedown = StealthTakedown.new()
	takedown.name = "Takedown"
	guard.add_child(takedown)
	synchronise(guard, [^".:enabled", ^"Voice:speaking", ^"Animator:head_angle", ^"Takedown:is_down"])


func _connect() -> Array:
	var sides = [host(), join()]
	check(await soon(func(): return sides[0].multiplayer.get_peers().size() == 1), "connected")
	return sides


func test_doors_lockers_and_lamps_follow_the_server():
	var sides = await _connect()
	var server = sides[0]
	var opened = record(sides[1].get_node("Door").opened)
	var player = server.get_node("Player")
	player.position = at(Vector3(9, 0, -3))
	server.get_node("Door").open(player)
	server.get_node("Door").locked = true
	server.get_node("Locker").enter(player)
	server.get_node("Lamp").is_lit = false
	await seconds(1.0)
	for client in [sides[1], join()]:
		var door = client.get_node("Door")
		check(await soon(func(): return door.get_openness() == 1.0), "open")
		check(door.locked and door.leaf.transform.is_equal_approx(server.get_node("Door").leaf.transform), "the same way")
		check_eq(client.get_node("Locker").get_occupant(), client.get_node("Player"))
		check(not client.get_node("Lamp").light.visible)
	check_eq(opened.size(), 1)


func test_a_client_hears_the_barks_and_follows_the_alarm():
	var sides = await _connect()
	var guards = sides.map(func(side): return side.get_node("Enemy/Guard"))
	var barks = guards.map(func(guard): return record(guard.get_node("Voice").barked))
	var phases = sides.map(func(side): return record(side.get_node("Alarm").phase_changed))
	sides[0].get_node("Player").position = at(Vector3(2, 0, -4))
	check(await soon(func(): return absf(guards[1].get_node("Animator").head_angle) > 20), "the head turns")
	check(await soon(func(): return sides[1].get_node("Alarm").phase == StealthAlarm.PHASE_ALERT), "alert")
	await seconds(0.5)
	guards[0].get_node("Takedown").is_down = true
	check(await soon(func(): return sides[1].get_node("Alarm").phase == StealthAlarm.PHASE_CAUTION), "caution")
	await ticks(2)
	check_eq(phases[1], phases[0])
	check_eq(phases[0].size(), 3)
	check([&"spot"] in barks[0], str(barks[0]))
	check_eq(barks[1], barks[0])
	check(guards[1].get_node("Takedown").is_down and not guards[1].enabled)


func test_a_clients_tally_is_the_servers_and_counts_nothing_itself():
	var sides = await _connect()
	var changes = record(sides[1].get_node("Tally").changed)
	sides[0].get_node("Alarm").raise(at(Vector3.ZERO))
	check(await soon(func(): return sides[1].get_node("Alarm").phase == StealthAlarm.PHASE_CAUTION), "it runs down")
	check_eq([sides[0].get_node("Tally").alarms, sides[1].get_node("Tally").alarms, changes.size()], [1, 1, 1])
