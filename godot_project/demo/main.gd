extends Node
## Shows one screen at a time: the menu, a level or the benchmark.
##
## With the user argument [code]--autoplay[/code], a scripted player walks the 3D level and the game then quits.

const MENU := "res://demo/menu.tscn"
const AUTOPLAY := "res://demo/autoplay/autoplay.tscn"
const BENCHMARK := "res://benchmark/main.tscn"

var screen: Node


func _ready() -> void:
	_set_up_window()
	var arguments := OS.get_cmdline_user_args()
	if "--autoplay" in arguments:
		open(AUTOPLAY)
	elif "--benchmark" in arguments:
		open(BENCHMARK)
	else:
		open(MENU)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel") and screen is not Menu:
		open.call_deferred(MENU)
	elif event.is_action_pressed(&"restart") and screen is Mission:
		open.call_deferred(screen.scene_file_path)
	elif event.is_action_pressed(&"debug_draw"):
		StealthServer.debug_draw = not StealthServer.debug_draw


func open(path: String) -> void:
	if screen != null:
		screen.free()
	get_tree().paused = false
	screen = (load(path) as PackedScene).instantiate()
	# This node goes on in a pause, to hear "restart". What it shows must not.
	screen.process_mode = Node.PROCESS_MODE_PAUSABLE
	add_child(screen)
	if screen is Menu:
		(screen as Menu).chosen.connect(open, CONNECT_DEFERRED)


## A game would choose these in its project settings. This project also holds the tests, which need the defaults.
func _set_up_window() -> void:
	if get_tree().current_scene != self or DisplayServer.get_name() == "headless":
		return
	get_tree().physics_interpolation = true
	var window := get_window()
	window.content_scale_size = Vector2i(1152, 648)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND
	window.msaa_3d = Viewport.MSAA_4X
	RenderingServer.set_default_clear_color(Color(0.04, 0.06, 0.12))
