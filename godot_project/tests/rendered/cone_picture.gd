extends "res://tests/engine/cones/cone_case.gd"
## Looks straight down on black ground, at 8 pixels to the metre, with the origin in the middle and -Z up.

const SIDE := 256
const PIXELS_PER_METRE := 8.0

var _camera: Node
var _window_size: Vector2i
var _clear_color: Color


func variants() -> Array:
	return ["3d", "2d"]


func before_each() -> void:
	_window_size = get_window().size
	_clear_color = RenderingServer.get_default_clear_color()
	get_window().size = Vector2i(SIDE, SIDE)
	RenderingServer.set_default_clear_color(Color.BLACK)
	if is_2d:
		_camera = make("Camera", {"ignore_rotation": false, "rotation_degrees": 90})
		_camera.process_callback = Camera2D.CAMERA2D_PROCESS_PHYSICS
		_camera.zoom = Vector2.ONE * PIXELS_PER_METRE / metre
	else:
		_camera = make("Camera", {"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": SIDE / PIXELS_PER_METRE})
		_camera.rotation_degrees.x = -90
	place(_camera, Vector3(0, 30, 0))
	add_ground(Vector3(0, -0.5, 0), Vector3(100, 1, 100))


func after_each() -> void:
	get_window().size = _window_size
	RenderingServer.set_default_clear_color(_clear_color)
	get_tree().physics_interpolation = false
	super()


## A box that is drawn, in black, and so hides whatever is under its top.
func add_ground(centre: Vector3, size: Vector3) -> Node:
	if is_2d:
		return null
	var mesh := BoxMesh.new()
	mesh.size = size
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = Color.BLACK
	mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var ground: Node = add_wall(centre, size)
	ground.add_child(make("MeshInstance", {"mesh": mesh}))
	return ground


func picture() -> Image:
	await ticks(4)
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


func pixel(image: Image, x: float, z: float) -> Color:
	return image.get_pixelv(Vector2i(Vector2(x, z) * PIXELS_PER_METRE) + image.get_size() / 2)


func is_lit(image: Image, x: float, z: float) -> bool:
	return pixel(image, x, z).v > 0.04
