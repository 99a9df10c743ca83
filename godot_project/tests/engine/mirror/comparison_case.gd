extends "mirror_case.gd"
## Compares mirrored and live answers on seeded levels.

const RAYS := 400
## The engines' collision margin, in metres.
const MARGIN := 0.04

var random := RandomNumberGenerator.new()
var level: Node
## Whether the level holds a convex hull. Physics builds its own from the points, so a ray that grazes one may differ.
## For every other shape, every ray must agree.
var has_hull := false
var is_jolt := "Jolt" in str(ProjectSettings.get_setting("physics/3d/physics_engine"))


func before_each() -> void:
	super()
	random.seed = 7
	level = place(make("Node"), Vector3.ZERO)


## Asks both ways about the level, and empties it. With `alone`, physics has lost the level by the time that the
## mirror is asked, so only a true copy can agree.
func compare(what: String, least_blocked := 40, alone := true) -> void:
	set_mirrored(0)
	await ticks(3)
	var rays := _rays()
	var live := rays.map(func(ray: Array) -> bool: return is_clear(ray[0], ray[1]))
	set_mirrored(1)
	await settle()
	if alone:
		remove_child(level)
	var mirrored := rays.map(func(ray: Array) -> bool: return is_clear(ray[0], ray[1]))
	check(is_ready(), "the mirror has answered")
	if alone:
		add_child(level)
	set_mirrored(0)
	await ticks(3)
	var grazing := 0
	var wrong := []
	for i in rays.size():
		if live[i] != mirrored[i]:
			if has_hull and _grazes(rays[i], live[i]):
				grazing += 1
			else:
				wrong.append([rays[i], live[i]])
	check_eq(wrong.slice(0, 3), [], "%s: %d rays of %d differ" % [what, wrong.size(), rays.size()])
	check(grazing <= rays.size() / 200, "%s: %d rays graze" % [what, grazing])
	check(live.count(false) >= least_blocked and live.count(true) >= 40, "%s: both answers are common" % what)
	has_hull = false
	for child in level.get_children():
		child.free()


## Random rays, and for each that hits, two more that end just before and just behind the surface.
func _rays() -> Array:
	var rays := []
	var space: Object = (level.get_world_2d() if is_2d else level.get_world_3d()).direct_space_state
	var query: Object = make("PhysicsRayQueryParameters", {"collision_mask": guard.obstacle_mask})
	for _ray in RAYS:
		query.from = at(random_point(-7, 7))
		query.to = at(random_point(-5, 5))
		rays.append([query.from, query.to])
		var hit: Dictionary = space.intersect_ray(query)
		if hit:
			var step: Variant = query.from.direction_to(query.to) * MARGIN * metre
			rays.append_array([[query.from, hit.position - step], [query.from, hit.position + step]])
	return rays


## Whether physics changes its answer when the ray is moved by the margin.
func _grazes(ray: Array, clear: bool) -> bool:
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		for shift: Variant in [at(axis * MARGIN), at(-axis * MARGIN)]:
			if is_clear(ray[0] + shift, ray[1] + shift) != clear:
				return true
	return false


## Moves and turns a node at random. With `stretch` it is scaled too, by a different factor on each axis.
func scatter(node: Node, reach: float, stretch: bool) -> Node:
	node.position = at(random_point(-reach, reach))
	var angles := random_point(-PI, PI)
	node.rotation = angles.y if is_2d else angles * [Vector3.UP, Vector3.ONE][random.randi() % 2]
	if stretch:
		node.scale = random_vector(0.6, 1.6) * (-1.0 if random.randi() % 4 == 0 and not is_2d else 1.0)
		if is_2d and random.randi() % 4 == 0:
			node.scale.x *= -1
	return node


func random_point(low: float, high: float) -> Vector3:
	return Vector3(random.randf_range(low, high), random.randf_range(low, high), random.randf_range(low, high))


## A vector of this dimension, with no unit.
func random_vector(low: float, high: float) -> Variant:
	var point := random_point(low, high)
	if is_2d:
		return Vector2(point.x, point.z)
	return point
