@tool
extends "res://tests/editor/debugger_case.gd"

const GAME := "res://tests/editor/games/yard.gd"
const FILE := "user://yard.stealthrec"


func variants() -> Array:
	return ["3d", "2d"]


func _row(guard_name: String) -> Array:
	var found := rows().filter(func(row): return row[0] == guard_name)
	return found[0] if found else ["", "", "", "", ""]


func _is_highlighted(guard_name: String) -> bool:
	return FileAccess.get_file_as_string("res://highlight.txt") == guard_name


func _play_to_the_search() -> bool:
	time_limit = 150
	await play(GAME, variant)
	var has_paused := func(): return FileAccess.file_exists("res://paused.txt") and _row("Sentry")[1] == "search"
	var is_there := check(await comes_true(has_paused, 90), "the game has come to its search: %s" % [rows()])
	DirAccess.remove_absolute("res://paused.txt")
	await comes_true(func(): return false, 0.5)
	return is_there


func _click_plot(share: float) -> void:
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.button_mask = MOUSE_BUTTON_MASK_LEFT
	click.pressed = true
	click.position = part("Plot").size * Vector2(share, 0.5)
	part("Plot").gui_input.emit(click)
	await frames()


## The state of Sentry's behaviour, as the inspector has it after picking that in the remote tree.
func _remote_state() -> Variant:
	var scene_dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var buttons := scene_dock.find_children("*", "Button", true, false)
	buttons.filter(func(button): return button.text == "Remote")[0].pressed.emit()
	var tree: Tree = scene_dock.find_children("*", "EditorDebuggerTree", true, false)[0]
	await comes_true(func(): return tree.get_root() != null, 10)
	var item := tree.get_root()
	while item.get_text(0) != "Behavior":
		item = item.get_next_in_tree()
	item.uncollapse_tree()
	tree.set_selected(item, 0)
	tree.multi_selected.emit(item, 0, true)
	var state := func(): return EditorInterface.get_inspector().get_edited_object()
	await comes_true(func(): return state.call() != null and state.call().get("state") != null, 10)
	var found: Variant = state.call().get("state") if state.call() else null
	buttons.filter(func(button): return button.text == "Local")[0].pressed.emit()
	return found


func test_a_running_game_is_listed_highlighted_scrubbed_saved_and_opened() -> void:
	if not await _play_to_the_search():
		return
	check_eq(rows().map(func(row): return row[0]), ["Sentry", "[b]Open"])
	var searching := _row("Sentry")
	check(searching[2].to_int() >= 85 and searching[3] == "Player (seen)", str(searching))
	check(_is_highlighted(""), "nobody at first")
	# The remote tree keeps the items of an earlier game for a while, so only the first game is asked.
	if variant == "3d":
		check_eq(await _remote_state(), &"search", "in the remote inspector")
	await pick("Sentry")
	check(await comes_true(_is_highlighted.bind("Sentry"), 10), "the game highlights it")
	var distance := "288 px" if variant == "2d" else "9 m"
	check_eq(find_mark("saw Player at %s, ? of ? points*: * a second" % distance), 0, str(marks()))
	check(find_mark("lost Player, *: * is in the way") > 0, str(marks()))

	await go_to_mark("went from * to chase*")
	check_eq([_row("Sentry")[1], part("Live").button_pressed], ["chase", false])
	check(part("Sightings").text.begins_with("It sees Player at"), part("Sightings").text)
	await _click_plot(0.0)
	check(_row("Sentry")[1] in ["patrol", "absent"], "at the start: %s" % [_row("Sentry")])
	part("Live").pressed.emit()
	await frames()
	check_eq(_row("Sentry"), searching)

	var live_marks := marks()
	await choose_file("SaveDialog", FILE)
	part("Guards").nothing_selected.emit()
	check(await comes_true(_is_highlighted.bind(""), 10), "the highlight ends")
	await stop_game()
	check_eq(_row("Sentry"), searching, "it stays when the game has ended")
	await choose_file("OpenDialog", FILE)
	await pick("Sentry")
	check_eq([part("Status").text, _row("Sentry"), marks()], ["Showing yard.stealthrec.", searching, live_marks])

	if await _play_to_the_search():
		check_eq([rows().size(), part("Status").text], [2, ""], "a new run takes the place of the file")
		check(await comes_true(_is_highlighted.bind("Sentry"), 10), "and the same guard is picked")
