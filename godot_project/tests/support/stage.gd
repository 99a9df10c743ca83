extends "res://tests/support/test_case.gd"
## Builds one scenario in 3D or 2D, with live or mirrored obstacles, according to the variant.
##
## Scenarios are written in 3D metres, with the guard looking along -Z. In 2D, -Z becomes +X, +X becomes +Y, height is
## dropped, and a metre is `pixels_per_meter`.

const EYE := Vector3(0, 1.6, 0)
const SERVER_DEFAULTS := {
	"mirrored_layers": 0,
	"mirrored_layers_2d": 0,
	"auto_mirror": true,
	"cull_cones": true,
	"max_rays_per_tick": 0,
	"max_threads": 0,
	"sight_scale": 1.0,
	"hearing_scale": 1.0,
	"debug_draw": false,
	"recording": false,
	"recording_seconds": 600.0,
	"pixels_per_meter": 32.0,
	"ground_scale_2d": Vector2.ONE,
	"see_through_one_way": false,
}

var is_2d: bool:
	get:
		return variant.begins_with("2d")
var is_mirrored: bool:
	get:
		return variant.ends_with("mirrored")
## World units in a metre.
var metre: float:
	get:
		return StealthServer.pixels_per_meter if is_2d else 1.0


func variants() -> Array:
	return ["3d", "2d", "3d mirrored", "2d mirrored"]


func before_each() -> void:
	if is_mirrored:
		StealthServer.set("mirrored_layers_2d" if is_2d else "mirrored_layers", 1)


func after_each() -> void:
	for option: String in SERVER_DEFAULTS:
		StealthServer.set(option, SERVER_DEFAULTS[option])
	StealthServer.clear_recording()
	StealthServer.set_debug_guard(null)


## A scenario's point in this variant's world.
func at(point: Vector3) -> Variant:
	if is_2d:
		return Vector2(-point.z, point.x) * metre
	return point


## An instance of a class for this dimension: "StealthGuard" or "StaticBody" gives the one with the right suffix.
func make(base_name: String, properties := {}) -> Variant:
	var suffixed := base_name + ("2D" if is_2d else "3D")
	var object: Object = ClassDB.instantiate(suffixed if ClassDB.class_exists(suffixed) else base_name)
	for property: String in properties:
		object.set(property, properties[property])
	return object


func place(node: Node, point: Vector3, parent: Node = self) -> Variant:
	node.position = at(point)
	parent.add_child(node)
	return node


## Turns a node to the left of -Z.
func face(node: Node, degrees: float) -> void:
	if is_2d:
		node.rotation_degrees = -degrees
	else:
		node.rotation_degrees.y = degrees


func add_guard(properties := {}, point := EYE, parent: Node = self) -> Variant:
	return place(make("StealthGuard", properties), point, parent)


func add_meter(guard: Node, properties := {}) -> SuspicionMeter:
	var meter: SuspicionMeter = make("SuspicionMeter", properties)
	guard.add_child(meter)
	return meter


## A character 1.8 m tall and 0.4 m in radius, with its origin at its feet. Its shape is its first child.
func add_character(point: Vector3, layer := 2, parent: Node = self) -> Variant:
	var body: Node = make("CharacterBody", {"collision_layer": layer})
	var shape: Resource = CircleShape2D.new() if is_2d else CapsuleShape3D.new()
	shape.radius = 0.4 * metre
	if not is_2d:
		shape.height = 1.8
	place(make("CollisionShape", {"shape": shape}), Vector3(0, 0.9, 0), body)
	return place(body, point, parent)


## Gives a body a StealthTarget, with a marker at each of the points.
func mark(body: Node, properties := {}, points := []) -> Variant:
	var target: Node = make("StealthTarget", properties)
	for point: Vector3 in points:
		place(make("Marker"), point, target)
	body.add_child(target)
	return target


## A character whose one sight point is at the height of the guard's eye, so that distances are the same in 2D and 3D.
func add_point_target(point: Vector3, properties := {}) -> Variant:
	var body: Node = add_character(point)
	mark(body, properties, [EYE])
	return body


func box_shape(size: Vector3) -> Node:
	var shape: Resource = RectangleShape2D.new() if is_2d else BoxShape3D.new()
	shape.size = at(size).abs()
	return make("CollisionShape", {"shape": shape})


## A box. Its shape is its first child.
func add_wall(centre: Vector3, size := Vector3(6, 4, 0.4), layer := 1, kind := "StaticBody") -> Variant:
	var body: Node = make(kind, {"collision_layer": layer, "collision_mask": 0})
	body.add_child(box_shape(size))
	return place(body, centre)


## A floor whose top is at height 0. There is none in 2D.
func add_floor(side := 100.0) -> void:
	if not is_2d:
		add_wall(Vector3(0, -0.5, 0), Vector3(side, 1, side))


## Waits until new guards have looked, and in a mirrored variant until they have looked at the mirror.
func settle() -> void:
	await ticks(3)
	if is_mirrored:
		check(await until(func() -> bool: return StealthServer.get_stats().mirror_ready, 5.0), "the mirror is ready")
		await ticks(1)
