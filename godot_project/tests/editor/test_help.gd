@tool
extends "res://tests/editor/editor_case.gd"

const EXTENSION := "res://addons/stealth_kit/stealth_kit.gdextension"
## The library's own parts, which no user names.
const INTERNAL := [
	"StealthEditorPlugin",
	"StealthDebugger",
	"StealthDebuggerPlugin",
	"StealthDock",
	"StealthGizmos",
	"StealthDriver",
	"StealthRelay2D",
	"StealthRelay3D",
]


func _classes() -> Array:
	var is_ours := func(kind: String) -> bool:
		var api := ClassDB.class_get_api_type(kind)
		return api in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION] and kind not in INTERNAL
	var classes := Array(ClassDB.get_class_list()).filter(is_ours)
	check("StealthGuard" in classes)
	return classes


func test_every_class_has_an_icon() -> void:
	var config := ConfigFile.new()
	config.load(EXTENSION)
	for kind: String in _classes():
		if check(config.has_section_key("icons", kind), kind):
			var icon: Texture2D = load(EXTENSION.get_base_dir().path_join(config.get_value("icons", kind)))
			check_eq(icon.get_size(), Vector2(16, 16) * EditorInterface.get_editor_scale(), kind)
	check_eq(config.get_section_keys("icons").size(), _classes().size(), "icons")


func test_every_class_has_a_help_page_with_an_example() -> void:
	time_limit = 180
	var editor := EditorInterface.get_script_editor()
	for kind: String in _classes():
		editor.goto_help("class_name:" + kind)
		await frames()
		var page := editor.find_child(kind, true, false)
		if check(page, kind):
			var text: String = page.find_children("*", "RichTextLabel", false, false)[0].get_parsed_text()
			check(RegEx.create_from_string("\\b(func \\w+\\(|var \\w+ ?:)").search(text), kind + " has an example")
			check("currently no description" not in text, kind + " describes every member")
			check("```" not in text, kind + " shows no Markdown")
