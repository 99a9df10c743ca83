extends "res://tests/support/stage.gd"
## A white target in a viewport of its own, whose light level is compared with the pixel that is drawn for it.
##
## In 3D it is a matt square that faces +Z, so that a light on that axis strikes it head on.

const TOLERANCE := 0.025

var view: SubViewport
var body: Node
## The mesh or polygon.
var drawn: Node
var target: Node
var camera: Node
var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"


func before_each() -> void:
	time_limit = 180
	view = make("SubViewport", {"own_world_3d": true, "size": Vector2i(16, 16)})
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	body = place(make("Marker"), Vector3.ZERO, view)
	if is_2d:
		var corners := [Vector2(-20, -20), Vector2(20, -20), Vector2(20, 20), Vector2(-20, 20)]
		drawn = make("Polygon", {"polygon": PackedVector2Array(corners)})
	else:
		var matt := {"diffuse_mode": BaseMaterial3D.DIFFUSE_LAMBERT, "metallic_specular": 0.0}
		drawn = make("MeshInstance", {"mesh": QuadMesh.new(), "material_override": make("StandardMaterial", matt)})
	body.add_child(drawn)
	camera = place(make("Camera"), Vector3(0, 0, 0.0 if is_2d else 0.2), view)
	target = mark(body, {"use_light": true})


func add(kind: String, properties := {}, parent: Node = view) -> Variant:
	var node: Node = make(kind, properties)
	parent.add_child(node)
	return node


func grey(value: float) -> Color:
	return Color(value, value, value)


## A new sky of one grey. The renderer does not redraw a sky for every change, so make one after each.
func even_sky(value: float, properties := {}) -> Sky:
	var material: ProceduralSkyMaterial = make("ProceduralSkyMaterial", properties)
	for part: String in ["sky_top", "sky_horizon", "ground_horizon", "ground_bottom"]:
		material.set(part + "_color", grey(value))
	return make("Sky", {"sky_material": material, "radiance_size": Sky.RADIANCE_SIZE_32})


## Checks that the renderer draws about `expected`, which shows that the scene is the one meant, and that the level
## is what it draws.
func check_light(expected: float, what: String) -> void:
	# A target's own layers are read every 0.4 s, and those frames need not be drawn.
	RenderingServer.render_loop_enabled = false
	await seconds(0.4)
	RenderingServer.render_loop_enabled = true
	for frame: int in 3:
		await RenderingServer.frame_post_draw
	var pixel := view.get_texture().get_image().get_pixel(8, 8).get_luminance()
	var level: float = target.get_light_level()
	check_near(pixel, expected, 0.05, what + ": the pixel")
	check_near(level, pixel, TOLERANCE, what + ": the level")
