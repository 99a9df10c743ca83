extends "res://benchmark/support/patrol_contest.gd"
## Whole enemies: guard.tscn as it is shipped, walking with its cone on the screen, beside GDScript.
##
## The GDScript enemy has the same model, and a cone of 64 rays. Headless, the renderer's share counts for no side.

const GUARD := preload("res://addons/stealth_kit/scenes/guard.tscn")
const ScriptCone := preload("res://benchmark/rivals/cone.gd")


func _init() -> void:
	noun = "enemies"
	full_count = 100
	full_ticks = 360


func make_kit_body() -> CharacterBody3D:
	return GUARD.instantiate()


func equip_script_body(body: CharacterBody3D, guard: Node3D) -> void:
	var original := GUARD.instantiate()
	body.add_child(original.get_node(^"Model").duplicate())
	original.free()
	guard.add_child(ScriptCone.new())


func inspect(kind: String, bodies: Array[CharacterBody3D]) -> void:
	var faults := bodies.size() - bodies.filter(_shows_cone).size()
	if faults > 0:
		fail("%s: %d cones show nothing" % [kind, faults])


static func _shows_cone(body: CharacterBody3D) -> bool:
	for cone: MeshInstance3D in body.find_children("*", "MeshInstance3D", true, false):
		if cone.has_method(&"get_outline"):
			var has_mesh := cone.mesh != null and cone.mesh.get_surface_count() > 0
			var outline: PackedVector3Array = cone.call(&"get_outline")
			return has_mesh and outline.size() > 2
	return false
