extends "res://benchmark/workload.gd"
## The level builder's overlap check, on a floor of props of which a known few are pushed into a neighbour.

const PER_ROW := 100
const RUNS := 5


func run() -> void:
	var count := 500 if quick else 5000
	var random := seeded(7)
	var level := Node3D.new()
	var ground := BoxShape3D.new()
	ground.size = Vector3(1000.0, 1.0, 1000.0)
	_add_body(level, ground, Vector3(0.0, -0.5, 0.0), 0.0)
	var shapes := _unit_shapes()
	var planted := 0
	for index: int in count:
		# Each touches the floor, and two cubes turned corner to corner all but touch.
		var spot := Vector3((index % PER_ROW) * 1.42, 0.5, floorf(float(index) / PER_ROW) * 1.42)
		if index % 50 == 25:
			spot.x += 1.42
			planted += 1
		_add_body(level, shapes[random.randi() % shapes.size()], spot, random.randf() * TAU)

	var times := PackedFloat64Array()
	for _run: int in RUNS:
		var start := Time.get_ticks_usec()
		var found := StealthLevelTools.find_overlaps(level).size()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		if found != planted:
			fail("found %d overlaps of the %d that were planted" % [found, planted])
	level.free()
	var figures := {"props": count, "overlaps": planted, "msec": median(times)}
	report("overlap check of %d props: %.0f ms, %d overlaps" % [count, median(times), planted], figures)


func _unit_shapes() -> Array[Shape3D]:
	var cylinder := CylinderShape3D.new()
	cylinder.height = 1.0
	var prism := PrismMesh.new()
	return [BoxShape3D.new(), SphereShape3D.new(), cylinder, prism.create_convex_shape(), prism.create_trimesh_shape()]


func _add_body(level: Node3D, shape: Shape3D, spot: Vector3, turn: float) -> void:
	var body := StaticBody3D.new()
	body.transform = Transform3D(Basis(Vector3.UP, turn), spot)
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	level.add_child(body)
