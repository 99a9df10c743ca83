extends "res://tests/support/stage.gd"

const Counter := preload("res://tests/support/allocation_counter.gd")


func variants() -> Array:
	return ["3d", "2d"]


## Long enough to include what is read only every 0.4 s.
func _half_a_second() -> void:
	for tick: int in 30:
		await get_tree().physics_frame


func test_light_levels_allocate_nothing() -> void:
	var sky: Sky = make("Sky", {"sky_material": ProceduralSkyMaterial.new()})
	var environment: Environment = make("Environment", {"background_mode": Environment.BG_SKY, "sky": sky})
	add_child(make("WorldEnvironment", {"environment": environment}))
	var glow := GradientTexture2D.new()
	glow.gradient = Gradient.new()
	var picture := ImageTexture.create_from_image(Image.create_empty(8, 8, false, Image.FORMAT_RGBA8))
	var targets: Array[Node] = []
	for i: int in 20:
		var point := Vector3(i * 3, 0, 0)
		var lamp := {"texture": glow if i % 2 == 0 else picture, "shadow_enabled": true}
		place(make("PointLight" if is_2d else "OmniLight", lamp), point + Vector3(0, 0, 0.5))
		add_child(make("CanvasModulate", {"color": Color(0.1, 0.1, 0.1)}))
		var body: Node = add_character(point)
		body.add_child(make("Sprite"))
		targets.append(mark(body))
	add_child(make("DirectionalLight", {"energy": 0.1, "light_energy": 0.1}))
	await settle()
	var without: int = await Counter.steady(_half_a_second)
	for target: Node in targets:
		target.use_light = true
	var counted: int = await Counter.steady(_half_a_second)
	check(targets.any(func(target: Node) -> bool: return target.get_light_level() < 1.0), "levels are computed")
	check_eq(counted, without, "allocations")
