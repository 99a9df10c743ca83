extends SceneTree
## Writes the mesh of the ready-made character. docs/contributing.md has the command.

const CHARACTER := "res://addons/stealth_kit/scenes/character.tscn"
const MESH := "res://addons/stealth_kit/scenes/character_mesh.tres"
const RED := Color(0.72, 0.24, 0.19)
const NAVY := Color(0.149, 0.169, 0.239)
## A surface each, in this order.
const COLORS: Dictionary[String, Color] = {
	"Coat": RED,
	"Hem": RED,
	"Trousers": NAVY,
	"Cap": NAVY,
	"Brass": Color(1.0, 0.824, 0.369),
	"Skin": Color(0.941, 0.788, 0.627),
}

var _skeleton: Skeleton3D
var _surfaces: Dictionary[String, SurfaceTool] = {}


func _init() -> void:
	var character := (load(CHARACTER) as PackedScene).instantiate()
	_skeleton = character.get_node(^"Skeleton3D")
	for surface: String in COLORS:
		_surfaces[surface] = SurfaceTool.new()
		_surfaces[surface].begin(Mesh.PRIMITIVE_TRIANGLES)
	_add_trunk()
	_add_head()
	_add_limbs("Left")
	_add_limbs("Right")
	character.free()

	var mesh := ArrayMesh.new()
	for surface: String in COLORS:
		_surfaces[surface].set_material(_material(COLORS[surface]))
		_surfaces[surface].index()
		_surfaces[surface].commit(mesh)
		mesh.surface_set_name(mesh.get_surface_count() - 1, surface)
	quit(ResourceSaver.save(mesh, MESH))


func _add_trunk() -> void:
	_add("Hem", "Hips", _cylinder(0.175, 0.22, 0.24), Vector3(0.0, -0.04, 0.0), _scale(1.0, 1.0, 0.72))
	_add("Trousers", "Hips", _cylinder(0.18, 0.185, 0.07), Vector3(0.0, 0.08, 0.0), _scale(1.0, 1.0, 0.74))
	_add("Coat", "Spine", _cylinder(0.22, 0.17, 0.38), Vector3(0.0, 0.2, 0.0), _scale(1.0, 1.0, 0.66))
	var across := _scale(1.0, 0.8, 1.25) * Basis(Vector3.BACK, PI / 2.0)
	_add("Coat", "Spine", _capsule(0.11, 0.56), Vector3(0.0, 0.37, 0.0), across)
	_add("Brass", "Spine", _box(0.05, 0.06, 0.02), Vector3(-0.09, 0.29, -0.128))


func _add_head() -> void:
	_add("Skin", "Head", _sphere(0.115, 12), Vector3(0.0, 0.11, 0.0), _scale(0.92, 1.08, 1.0))
	_add("Trousers", "Head", _box(0.11, 0.022, 0.03), Vector3(0.0, 0.125, -0.098))
	_add("Skin", "Head", _sphere(0.022, 6), Vector3(0.0, 0.09, -0.115))
	_add("Cap", "Head", _cylinder(0.135, 0.112, 0.09), Vector3(0.0, 0.225, 0.0))
	_add("Brass", "Head", _box(0.17, 0.018, 0.1), Vector3(0.0, 0.185, -0.135))


func _add_limbs(side: String) -> void:
	_add("Coat", side + "UpperArm", _capsule(0.058, 0.38), Vector3.DOWN * 0.14)
	_add("Hem", side + "LowerArm", _capsule(0.05, 0.31), Vector3.DOWN * 0.11)
	_add("Skin", side + "LowerArm", _sphere(0.05, 8), Vector3.DOWN * 0.29)
	_add("Trousers", side + "UpperLeg", _capsule(0.082, 0.56), Vector3.DOWN * 0.21)
	_add("Trousers", side + "LowerLeg", _capsule(0.064, 0.5), Vector3.DOWN * 0.19)
	_add("Trousers", side + "Foot", _box(0.11, 0.08, 0.25), Vector3(0.0, -0.03, -0.06))


func _add(surface: String, bone_name: String, shape: Mesh, offset: Vector3, basis := Basis.IDENTITY) -> void:
	var bone := _skeleton.find_bone(bone_name)
	var place := _skeleton.get_bone_global_rest(bone) * Transform3D(basis, offset)
	var arrays := shape.surface_get_arrays(0)
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var tool := _surfaces[surface]
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		tool.set_bones([bone, 0, 0, 0])
		tool.set_weights([1.0, 0.0, 0.0, 0.0])
		tool.set_normal((place.basis.inverse().transposed() * normals[index]).normalized())
		tool.add_vertex(place * vertices[index])


## It glows a little, so that it shows in the dark.
func _material(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.emission_enabled = true
	material.emission = color
	material.emission_energy_multiplier = 0.15
	return material


func _scale(x: float, y: float, z: float) -> Basis:
	return Basis.from_scale(Vector3(x, y, z))


func _box(x: float, y: float, z: float) -> Mesh:
	var box := BoxMesh.new()
	box.size = Vector3(x, y, z)
	return box


func _cylinder(top_radius: float, bottom_radius: float, height: float) -> Mesh:
	var cylinder := CylinderMesh.new()
	cylinder.top_radius = top_radius
	cylinder.bottom_radius = bottom_radius
	cylinder.height = height
	cylinder.radial_segments = 12
	cylinder.rings = 0
	return cylinder


func _capsule(radius: float, height: float) -> Mesh:
	var capsule := CapsuleMesh.new()
	capsule.radius = radius
	capsule.height = height
	capsule.radial_segments = 8
	capsule.rings = 1
	return capsule


func _sphere(radius: float, segments: int) -> Mesh:
	var sphere := SphereMesh.new()
	sphere.radius = radius
	sphere.height = 2.0 * radius
	sphere.radial_segments = segments
	sphere.rings = segments >> 1
	return sphere
