extends "res://tests/support/network.gd"
## Needs: ENetMultiplayerPeer


func fill(side: Node) -> void:
	var guard = add_guard({"name": "Guard", "detection_rate": 30}, EYE, side)
	var meter = add_meter(guard, {"name": "Meter"})
	guard.add_child(make("FovMesh", {"name": "Cone"}))
	synchronise(meter, [^".:suspicion", ^".:state"])
	add_character(Vector3(0, 0, -5), 2, side).name = "Player"


func _material(side: Node) -> Material:
	return side.get_node("Guard/Cone").get("material" if is_2d else "material_override")


func test_clients_show_what_the_server_simulates():
	var server = host()
	server.get_node("Player").position = at(Vector3(0, 0, 30))
	var client = join()
	var meter = client.get_node("Guard/Meter")
	var states = record(meter.state_changed)
	var values = record(meter.suspicion_changed)
	var spotted = record(client.get_node("Guard").target_spotted)
	var alarmed = ShaderMaterial.new()
	client.get_node("Guard/Cone").detected_material = alarmed
	check(await soon(func(): return server.multiplayer.get_peers().size() == 1), "connected")
	await seconds(0.5)
	check_eq([meter.suspicion, spotted], [0.0, []], "the client's guard does not simulate")
	check(_material(client) != alarmed)

	server.get_node("Player").position = at(Vector3(0, 0, -5))
	check(await soon(func(): return meter.suspicion == 100))
	await ticks(2)
	check_eq(states, [[0, 1], [1, 2], [2, 3]])
	check(values.size() > 10)
	check_eq(_material(client), alarmed)

	# Between the two thresholds, suspicion alone does not tell the state.
	server.get_node("Guard").enabled = false
	server.get_node("Guard/Meter").suspicion = 80
	var late = join().get_node("Guard/Meter")
	var late_states = record(late.state_changed)
	check(await soon(func(): return late.suspicion == 80 and not late_states.is_empty()), "a late joiner")
	check_eq(late_states, [[0, 3]])


func test_a_guard_that_loses_authority_stops_simulating():
	var guard = add_guard({}, EYE, _add_side_without_peer())
	var player = add_character(Vector3(0, 0, -5), 2, guard.get_parent())
	await settle()
	guard.set_multiplayer_authority(2)
	await seconds(0.5)
	check(not guard.can_see(player))
	guard.set_multiplayer_authority(1)
	await ticks(2)
	check(guard.can_see(player))


func test_a_puppet_simulates_again_once_its_branch_has_no_peer():
	var side = _add_side_without_peer()
	var old_api = side.multiplayer
	var guard = add_guard({}, EYE, side)
	guard.set_multiplayer_authority(2)
	var player = add_character(Vector3(0, 0, -5), 2, side)
	await settle()
	check(not guard.can_see(player))
	var alone = SceneMultiplayer.new()
	alone.multiplayer_peer = null
	get_tree().set_multiplayer(alone, side.get_path())
	await ticks(2)
	check(guard.can_see(player) and old_api != alone)


## A spawner's synchronizer sets the state as it enters the tree, which may be before the meter does.
func test_a_state_that_comes_just_before_the_meter_enters_the_tree_is_kept():
	var enemy = make("Node")
	var sibling = Node.new()
	enemy.add_child(sibling)
	var meter = add_meter(add_guard({}, EYE, enemy))
	enemy.set_multiplayer_authority(2)
	sibling.tree_entered.connect(
		func():
			meter.suspicion = 80
			meter.state = SuspicionMeter.CHASE
	)
	var side = _add_side_without_peer()
	side.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	side.add_child(enemy)
	await ticks(2)
	check_eq(meter.state, SuspicionMeter.CHASE)


func _add_side_without_peer() -> Node:
	var side = SubViewport.new()
	add_child(side)
	get_tree().set_multiplayer(SceneMultiplayer.new(), side.get_path())
	return side
