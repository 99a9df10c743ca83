extends "sample_case.gd"

const FILE := "user://playtest.stealthrec"


func _press(keycode: Key) -> void:
	var key := InputEventKey.new()
	key.keycode = keycode
	key.pressed = true
	get_viewport().push_input(key)


func test_a_playtester_saves_a_recording_with_f8() -> void:
	add_child(sample("debugger.md", "KEY_F8").new())
	add_guard({"name": "Watchman"})
	await seconds(1.0)
	_press(KEY_F7)
	check(not FileAccess.file_exists(FILE))
	_press(KEY_F8)
	check("Watchman".to_utf8_buffer().hex_encode() in FileAccess.get_file_as_bytes(FILE).hex_encode(), "it is in the file")
	DirAccess.remove_absolute(FILE)


func test_a_label_tells_what_the_guard_noticed_last() -> void:
	var label: Label = sample("debugger.md", "show_cause").new()
	add_child(label)
	var guard: Node = add_guard()
	add_meter(guard)
	var player := add_intruder(0, 3)
	player.name = "Player"
	await seconds(0.5)
	move(player, 0, -3)
	await seconds(0.5)
	move(player, 0, 3)
	NoiseEmitter.emit_at(player, player.position, 10.0, 1.0, &"footstep")
	await seconds(0.5)
	label.show_cause(guard)
	check(label.text.begins_with("The guard heard footstep from Player, 3 m away"), label.text)
