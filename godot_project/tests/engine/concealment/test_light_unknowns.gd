extends "res://tests/support/stage.gd"
## Light that cannot be known gives one warning.

var _target: Node


class ScriptedTexture:
	extends Texture2D
	var calls := 0

	func _get_width() -> int:
		calls += 1
		return 64

	func _get_height() -> int:
		calls += 1
		return 64


func variants() -> Array:
	return ["2d"]


func before_each() -> void:
	add_child(make("CanvasModulate", {"color": Color.BLACK}))
	_target = mark(place(make("Marker"), Vector3.ZERO), {"use_light": true})


func _add_lamp(lamp_name: String, texture: Texture2D) -> void:
	place(make("PointLight", {"name": lamp_name}), Vector3(0, 0, -0.5)).texture = texture


func _add_sky(material: Material) -> Environment:
	var environment: Environment = make("Environment", {"background_mode": Environment.BG_SKY})
	environment.sky = make("Sky", {"sky_material": material})
	add_child(make("WorldEnvironment", {"name": "Weather", "environment": environment}))
	_target = StealthTarget.new()
	_target.use_light = true
	var body := Node3D.new()
	body.add_child(_target)
	add_child(body)
	return environment


func test_lights_that_share_a_stripped_texture_warn_once() -> void:
	expect_message("First: its texture was stripped by the export")
	var texture: Texture2D = make("PlaceholderTexture", {"size": Vector2(40, 40)})
	_add_lamp("First", texture)
	_add_lamp("Second", texture)
	await seconds(1.0)
	check_near(_target.get_light_level(), 0.4, 0.01)


func test_a_texture_with_a_script_is_never_called() -> void:
	expect_message("Plain: its texture has a script")
	expect_message("Wrapped: its texture has a script")
	allow_message("CanvasTexture cannot be used")
	var texture := ScriptedTexture.new()
	_add_lamp("Plain", texture)
	_add_lamp("Wrapped", make("CanvasTexture", {"diffuse_texture": texture}))
	texture.calls = 0
	await seconds(1.0)
	check_eq([texture.calls, _target.get_light_level()], [0, 0.0])


func test_a_texture_with_no_image_warns() -> void:
	expect_message("Empty: its texture has no image")
	_add_lamp("Empty", ImageTexture.new())
	await seconds(1.5)
	check_eq(_target.get_light_level(), 0.0)


func test_an_image_that_comes_late_is_read() -> void:
	if not needs("FastNoiseLite"):
		return
	await get_tree().physics_frame
	var even: Gradient = make("Gradient", {"colors": PackedColorArray([Color.GRAY, Color.GRAY])})
	var noise := {"width": 64, "height": 64, "noise": make("FastNoiseLite"), "color_ramp": even}
	var texture: Texture2D = make("NoiseTexture", noise)
	_add_lamp("Late", texture)
	check_eq(texture.get_image(), null, "the image before this tick")
	await seconds(1.0)
	check_near(_target.get_light_level(), Color.GRAY.r, 0.01)


func test_a_stripped_sky_warns_once() -> void:
	expect_message("Weather: the sky's material was stripped by the export")
	_add_sky(PlaceholderMaterial.new())
	await seconds(1.0)
	check_near(_target.get_light_level(), 0.53, 0.01)


func test_a_sky_that_only_the_gpu_can_read_warns_once_it_counts() -> void:
	var environment := _add_sky(PanoramaSkyMaterial.new())
	environment.ambient_light_sky_contribution = 0.0
	await seconds(0.5)
	check_eq(_target.get_light_level(), 0.0)
	expect_message("Renamed: the sky's material is a PanoramaSkyMaterial")
	$Weather.name = "Renamed"
	environment.ambient_light_sky_contribution = 1.0
	await seconds(0.5)


func test_nothing_is_said_to_a_game_that_supplies_the_level() -> void:
	_target.light_override = 0.5
	_add_lamp("Stripped", PlaceholderTexture2D.new())
	_add_sky(PlaceholderMaterial.new())
	_target.light_override = 0.5
	await seconds(1.0)
	check_eq(_target.get_light_level(), 0.5)
