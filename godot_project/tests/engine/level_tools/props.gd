@tool
extends RefCounted
## Builds props for the tests of the level tools.


## Adds [param node] so that it is saved with the scene of [param parent].
static func add(parent: Node, node: Node, node_name := "") -> Node:
	if node_name:
		node.name = node_name
	parent.add_child(node, true)
	node.owner = parent.owner if parent.owner else parent
	return node


static func body(parent: Node, node_name: String, position: Vector3, shape: Shape3D) -> StaticBody3D:
	var prop := StaticBody3D.new()
	prop.position = position
	var collider := CollisionShape3D.new()
	collider.shape = shape
	add(add(parent, prop, node_name), collider, "Shape")
	return prop


static func box(parent: Node, node_name: String, position: Vector3, size := Vector3.ONE) -> StaticBody3D:
	return body(parent, node_name, position, box_shape(size))


## Its top is at height 0.
static func ground(parent: Node, side := 40.0) -> StaticBody3D:
	return box(parent, "Floor", Vector3(0, -0.5, 0), Vector3(side, 1, side))


static func box_shape(size := Vector3.ONE) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## A scene of one unit cube about its origin.
static func crate_scene() -> PackedScene:
	var crate := StaticBody3D.new()
	crate.name = "Crate"
	add(crate, CollisionShape3D.new(), "Shape").shape = box_shape()
	return packed(crate)


## Frees [param root].
static func packed(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	root.name = root.name if root.name else &"Root"
	scene.pack(root)
	root.free()
	return scene


## A navigation region of rectangles at height 0, as X and Z.
static func region(parent: Node, rectangles: Array) -> NavigationRegion3D:
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for it: Rect2 in rectangles:
		mesh.add_polygon(PackedInt32Array(range(vertices.size(), vertices.size() + 4)))
		for corner in [it.position, Vector2(it.end.x, it.position.y), it.end, Vector2(it.position.x, it.end.y)]:
			vertices.append(Vector3(corner.x, 0, corner.y))
	mesh.vertices = vertices
	var node := NavigationRegion3D.new()
	node.navigation_mesh = mesh
	return add(parent, node, "Region")


## Adds a 2D body or area with one shape.
static func rectangle(parent: Node, node: CollisionObject2D, area: Rect2) -> Node:
	var collider: CollisionShape2D = add(add(parent, node), CollisionShape2D.new())
	collider.shape = RectangleShape2D.new()
	collider.shape.size = area.size
	node.position = area.get_center()
	return node


static func region_2d(parent: Node, area: Rect2) -> NavigationRegion2D:
	var mesh := NavigationPolygon.new()
	mesh.vertices = [area.position, Vector2(area.end.x, area.position.y), area.end, Vector2(area.position.x, area.end.y)]
	mesh.add_polygon([0, 1, 2, 3])
	var node := NavigationRegion2D.new()
	node.navigation_polygon = mesh
	return add(parent, node)
