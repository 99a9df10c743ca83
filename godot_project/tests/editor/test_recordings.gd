@tool
extends "res://tests/editor/debugger_case.gd"

const FIXTURE := "res://tests/engine/compatibility/fixtures/recording_version_1.stealthrec"
const BAD := "user://bad.stealthrec"


func before_each() -> void:
	await show_tab()
	await choose_file("OpenDialog", FIXTURE)


func test_a_recording_of_the_first_format_opens_whole() -> void:
	var expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(FIXTURE.get_basename() + ".json"))
	check_eq(rows().map(func(row): return row[0]), expected.keys())
	for guard_name: String in expected:
		await pick(guard_name)
		check_eq(marks().map(func(text): return text.get_slice(" ", 0)), expected[guard_name], "the times of its marks")
	await pick("Sergeant")
	check(find_mark("found Body, * m away: a body, worth 60") > 0, str(marks()))


func test_a_bad_file_says_why_and_leaves_what_is_shown() -> void:
	var good := FileAccess.get_file_as_bytes(FIXTURE)
	var files := {
		"it is empty": PackedByteArray(),
		"it is cut short after 1000 bytes": good.slice(0, 1000),
		"it is not a Stealth Kit recording": '{"format": "stealth_kit"}'.to_utf8_buffer(),
		"it has format version 9, which is newer": good.slice(0, 8) + PackedByteArray([9]) + good.slice(9),
		"it is damaged": good.slice(0, 500) + PackedByteArray([good[500] ^ 1]) + good.slice(501),
		"it is too large: 20000000 bytes": good.duplicate(),
	}
	files.values()[-1].resize(20_000_000)
	var shown := rows()
	for reason: String in files:
		var file := FileAccess.open(BAD, FileAccess.WRITE)
		file.store_buffer(files[reason])
		file.close()
		await choose_file("OpenDialog", BAD)
		check(part("Status").text.begins_with("bad.stealthrec was not opened: " + reason), part("Status").text)
	DirAccess.remove_absolute(BAD)
	await choose_file("OpenDialog", BAD)
	check_eq([part("Status").text, rows()], ["bad.stealthrec was not opened: file not found.", shown])


func test_the_filter_narrows_the_list() -> void:
	part("GuardFilter").text = "SER"
	part("GuardFilter").text_changed.emit("SER")
	await frames()
	check_eq(rows().map(func(row): return row[0]), ["Sergeant", "Servant"])
	part("GuardFilter").clear()
	await frames()


func test_the_tools_menu_brings_the_dock_to_the_front() -> void:
	var file_system := EditorInterface.get_file_system_dock()
	file_system.show()
	await frames()
	check(not dock().is_visible_in_tree(), "it shares a place with the file system")
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in range(menu.item_count).filter(func(at): return menu.get_item_text(at) == "Stealth Kit Dock"):
			menu.index_pressed.emit(index)
	await frames()
	check(dock().is_visible_in_tree())


func test_a_guard_that_restarts_make_again_has_one_row_and_stays_picked() -> void:
	await play("res://tests/editor/games/restart.gd")
	var is_over := func(): return part("Clock").text >= "0:14.6" and rows() == [["Sentry", "alert", "30", "", ""]]
	check(await comes_true(is_over), str(rows()))
	await pick("Sentry")
	part("Time").value = 2.0
	await frames()
	check_eq([rows().size(), part("Guards").get_selected().get_text(2)], [1, "10"])
