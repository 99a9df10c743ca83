extends "res://tests/support/stage.gd"

const SCENES := "res://addons/stealth_kit/scenes/%s_2d.tscn"

var _player: Node
var _view: StealthPlayerView


func variants() -> Array:
	return ["2d", "2d mirrored"]


func before_each() -> void:
	super()
	add_wall(Vector3(0, 0, -4), Vector3(4, 1, 0.1))
	_player = add_character(Vector3.ZERO)
	_view = place(load(SCENES % "player_view").instantiate(), Vector3.ZERO, _player)


func _add_enemy(point: Vector3) -> Node:
	var enemy: Node = place(load(SCENES % "guard").instantiate(), point)
	enemy.get_node("StealthGuard2D").enabled = false
	return enemy


func test_enemies_are_hidden_while_they_are_out_of_view() -> void:
	var enemies := [Vector3(0, 0, -4.4), Vector3(0, 0, 6), Vector3(0, 0, 17)].map(_add_enemy)
	enemies[0].visibility_layer = 6
	var ghost: Node = place(Node2D.new(), Vector3(1, 0, -8))
	ghost.add_to_group(&"hidden_when_unseen")
	var layers := func(): return (enemies + [ghost]).map(func(node): return node.visibility_layer)
	await settle()
	check_eq(layers.call(), [0, 1, 0, 0], "although the picture reaches through the thin wall")
	check(_view.can_see(at(Vector3(0, 0, -3.9))) and not _view.can_see(at(Vector3(0, 0, -4.1))))
	_player.position = at(Vector3(0, 0, -6))
	await ticks(3)
	check_eq(layers.call(), [6, 0, 0, 1])
	enemies.pop_back().free()
	await ticks(1)
	_view.free()
	check_eq(layers.call(), [6, 1, 1], "shown again")


func test_it_has_no_setup_warning_and_makes_nothing_a_target() -> void:
	var guard: Node = add_guard({}, Vector3(0, 0, 5))
	_add_enemy(Vector3(0, 0, 2))
	await settle()
	check_eq(StealthLevelTools.audit(_view), [])
	check_eq(StealthServer.get_stats().targets, 1)
	check(guard.can_see(_player))
