extends "res://tests/engine/level/house.gd"
## A game for the debugger's tests, in the variant that its user argument names. Sentry is drawn into a chase and a
## search, and the game then pauses. It writes the name of the highlighted guard to a file.

const HIGHLIGHT := "res://highlight.txt"

var _highlight := "?"


func _ready() -> void:
	variant = OS.get_cmdline_user_args()[0] + " physics"
	process_mode = PROCESS_MODE_ALWAYS
	await before_each()
	level.process_mode = PROCESS_MODE_PAUSABLE
	add_block(Rect2(-6, -12, 12, 0.4))
	await lay_out_hall()
	var sentry := add_sentry(0, 0, {"name": "Behavior"})
	sentry.body.name = "Sentry"
	add_sentry(12, 12).body.name = "[b]Open"
	var player := add_intruder(0, -9)
	player.name = "Player"
	var camera: Node = place(make("Camera"), Vector3(0, 20, -5))
	if not is_2d:
		camera.rotation_degrees.x = -90
	await enters(sentry, &"chase", 20.0)
	move(player, 0, -13.5)
	await enters(sentry, &"search", 20.0)
	await seconds(1.5)
	get_tree().paused = true
	FileAccess.open("res://paused.txt", FileAccess.WRITE)


func _process(_delta: float) -> void:
	var guard := StealthServer.get_debug_guard()
	var highlight := String(guard.get_parent().name) if guard else ""
	if highlight != _highlight:
		_highlight = highlight
		var file := FileAccess.open(HIGHLIGHT, FileAccess.WRITE)
		file.store_string(highlight)
		file.close()
