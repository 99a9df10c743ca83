extends "stage.gd"
## A server and its clients on loopback, each in a viewport with its own world.

var _peers := []
var _port := 0


func variants():
	return ["3d", "2d"]


func after_each():
	for side in get_children():
		var api = side.multiplayer
		var path = side.get_path()
		side.free()
		api.multiplayer_peer = null
		get_tree().set_multiplayer(null, path)
	_peers.map(func(peer): peer.close())
	super()


## Override to build the level, which is the same on every side.
func fill(_side: Node) -> void:
	pass


func host() -> Node:
	var peer = ClassDB.instantiate("ENetMultiplayerPeer")
	peer.set_bind_ip("127.0.0.1")
	check_eq(peer.create_server(0), OK)
	_port = peer.host.get_local_port()
	return _add_side(peer)


func join() -> Node:
	var peer = ClassDB.instantiate("ENetMultiplayerPeer")
	peer.create_client("127.0.0.1", _port)
	return _add_side(peer)


## Gives a node a stock synchronizer for these properties.
func synchronise(node: Node, properties: Array) -> void:
	var config = ClassDB.instantiate("SceneReplicationConfig")
	for property in properties:
		config.add_property(property)
		config.property_set_replication_mode(property, config.REPLICATION_MODE_ON_CHANGE)
	node.add_child(make("MultiplayerSynchronizer", {"name": "Sync", "replication_config": config}))


func soon(condition: Callable) -> bool:
	var slowed = func():
		OS.delay_msec(1)
		return condition.call()
	return await until(slowed, 60)


func _add_side(peer: MultiplayerPeer) -> Node:
	_peers.append(peer)
	var side = SubViewport.new()
	side.own_world_3d = true
	add_child(side)
	var api = MultiplayerAPI.create_default_interface()
	get_tree().set_multiplayer(api, side.get_path())
	api.multiplayer_peer = peer
	fill(side)
	return side
