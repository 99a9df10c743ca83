extends "res://tests/rendered/light_probe_3d.gd"
## Light levels in a project with physical light units, against rendered pixels.

var _attributes: CameraAttributes


func before_each() -> void:
	super()
	_attributes = CameraAttributesPractical.new()
	view.find_world_3d().camera_attributes = _attributes


func test_lamps_shine_by_their_lumens() -> void:
	_attributes.exposure_sensitivity = 25600
	for kind: String in ["OmniLight", "SpotLight"]:
		var light: Light3D = add(kind, {"position": Vector3(0, 0, 1), "light_intensity_lumens": 600})
		await check_light(0.39 if kind == "OmniLight" else 0.73, kind)
		light.free()


func test_the_sun_shines_by_its_lux_and_temperature() -> void:
	var sun: Light3D = add("DirectionalLight", {"light_intensity_lux": 30000})
	await check_light(0.58, "at 6,500 K")
	sun.light_temperature = 3500
	await check_light(0.48, "at 3,500 K")


func test_the_camera_sets_the_exposure() -> void:
	add("DirectionalLight", {"light_intensity_lux": 30000})
	_attributes.exposure_multiplier = 0.25
	await check_light(0.3, "the world's multiplier")
	camera.attributes = make("CameraAttributesPhysical", {"exposure_aperture": 8, "exposure_shutter_speed": 250})
	await check_light(0.72, "the camera's aperture and shutter")


func test_a_sky_is_exposed_but_an_ambient_colour_is_not() -> void:
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_environment.ambient_light_color = grey(0.4)
	await check_light(0.4, "a colour")
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	_environment.background_mode = Environment.BG_COLOR
	_environment.background_color = grey(0.5)
	_environment.background_intensity = 10000
	await check_light(0.5, "a background colour")
	_environment.background_mode = Environment.BG_SKY
	_environment.sky = even_sky(0.8)
	await check_light(0.27, "a sky")
	_attributes.exposure_multiplier = 2
	_environment.sky = even_sky(0.8)
	await check_light(0.53, "a sky at twice the exposure")


func test_a_world_with_no_exposure_warns_once() -> void:
	expect_message("neither this world nor its camera sets an exposure")
	view.find_world_3d().camera_attributes = null
	add("OmniLight", {"position": Vector3(0, 0, 1), "light_intensity_lumens": 100})
	await check_light(1.0, "a dim lamp")
