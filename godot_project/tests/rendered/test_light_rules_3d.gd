extends "light_probe_3d.gd"
## Which 3D lights count, and how much ambient light there is, against rendered pixels.


func before_each() -> void:
	super()
	_environment.ambient_light_color = grey(0.6)
	_environment.background_color = grey(0.4)


func test_a_light_falls_on_the_layers_of_its_cull_mask() -> void:
	for kind: String in ["OmniLight", "SpotLight", "DirectionalLight"]:
		drawn.layers = 1
		var light: Light3D = add(kind, {"position": Vector3(0, 0, 1), "light_energy": 0.25, "light_cull_mask": 2})
		await check_light(0.0, kind + " for another layer")
		drawn.layers = 6
		await check_light(0.53, kind + " for one of the mesh's layers")
		light.free()


func test_a_background_gives_ambient_light_only_if_it_is_a_colour_or_a_sky() -> void:
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	var rows := {
		Environment.BG_CLEAR_COLOR: 0.3, Environment.BG_COLOR: 0.4, Environment.BG_CANVAS: 0.0, Environment.BG_KEEP: 0.0
	}
	for mode: Environment.BGMode in rows:
		_environment.background_mode = mode
		await check_light(rows[mode], "background %d" % mode)
	_environment.background_mode = Environment.BG_CANVAS
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	await check_light(0.6, "an ambient colour before a canvas")


func test_a_sky_shares_the_ambient_light_with_the_colour() -> void:
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	_environment.background_mode = Environment.BG_SKY
	_environment.ambient_light_sky_contribution = 0.5
	await check_light(0.6 if is_compatibility else 0.44, "no sky")
	_environment.sky = make("Sky", {"radiance_size": Sky.RADIANCE_SIZE_32})
	await check_light(0.44, "a sky with no material")
	_environment.sky = even_sky(0.3)
	await check_light(0.48, "an even sky")


func test_a_sky_is_dimmed_by_each_of_its_multipliers() -> void:
	_environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	_environment.sky = even_sky(0.8, {"energy_multiplier": 0.5})
	await check_light(0.4 if is_compatibility else 0.58, "the material's")
	_environment.sky = even_sky(0.8, {"sky_energy_multiplier": 0.5, "ground_energy_multiplier": 0.5})
	await check_light(0.4, "those of its halves")
	_environment.background_energy_multiplier = 0.5
	_environment.sky = even_sky(0.8)
	await check_light(0.28 if is_compatibility else 0.42, "the background's")


func test_with_no_environment_the_renderer_decides() -> void:
	# Compatibility goes on using the ambient light of whichever environment it drew last.
	await check_light(0.0, "no ambient light")
	view.find_world_3d().environment = null
	await check_light(0.0 if is_compatibility else 0.3, "no environment")
