extends "res://tests/engine/cones/cone_case.gd"
## Without a renderer a mesh keeps the vertices that it was made with, so these cones are drawn once.


func variants() -> Array:
	return ["3d", "3d mirrored", "3d auto"]


func draw_once(properties := {}, point := EYE, pitch := 0.0) -> FovMesh3D:
	properties.update_mode = FovMesh3D.UPDATE_MANUAL
	var cone: FovMesh3D = add_cone(properties, point)
	cone.rotation_degrees.x = pitch
	await settle()
	cone.refresh()
	return cone


## The height and alpha of the highest triangle over a point, or infinity.
func drawn_at(cone: FovMesh3D, x: float, z: float) -> Vector2:
	var arrays := cone.mesh.surface_get_arrays(0)
	var corners: PackedVector3Array = cone.global_transform * arrays[Mesh.ARRAY_VERTEX]
	var found := -Vector2.INF
	for i in range(0, corners.size(), 3):
		var hit: Variant = Geometry3D.ray_intersects_triangle(
			Vector3(x, 50, z), Vector3.DOWN, corners[i], corners[i + 1], corners[i + 2]
		)
		if hit != null and hit.y > found.x:
			found = Vector2(hit.y, arrays[Mesh.ARRAY_COLOR][i].a)
	return found


func test_the_fan_lies_on_the_floor_and_its_outline_at_the_eye() -> void:
	add_floor()
	var cone := await draw_once()
	check_near(drawn_at(cone, 1, -9).x, 0.03, 0.01)
	check(Array(cone.get_outline()).all(func(point): return is_equal_approx(point.y, EYE.y)))
	var bounds: AABB = cone.mesh.custom_aabb
	check(Array(cone.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]).all(bounds.has_point), "the bounds hold it")


func test_the_fan_follows_a_ramp_on_the_floor_mask_unless_told_not_to() -> void:
	add_wall(Vector3(0, -0.5, 0), Vector3(100, 1, 100), 4)
	add_wall(Vector3(0, 0, -4), Vector3(30, 0.002, 26), 4).rotation.x = atan(0.1)
	var cone := await draw_once({"floor_mask": 4})
	for z: float in [-2.0, -6.0, -9.0, -13.0]:
		check_near(drawn_at(cone, 0.4, z).x, maxf(0, (-z - 4) * 0.1) + 0.03, 0.02, "at %s" % z)
	var flat := await draw_once({"floor_mask": 4, "follow_floor": false})
	check_near(drawn_at(flat, 0.4, -13).x, 0.03, 0.01)


func test_the_striped_band_is_where_a_crouching_target_is_hidden() -> void:
	add_floor()
	add_wall(Vector3(0, 0.6, -4), Vector3(3, 1.2, 0.4))
	var cone := await draw_once({"show_low_cover": true, "crouch_height": 1.0})
	# Over the wall's far edge, 4.2 m away and 0.4 m below the eye, the line of sight is down to 1 m at 6.3 m.
	var alphas := [-3.0, -4.5, -6.1, -6.5].map(func(z): return snappedf(drawn_at(cone, 0.2, z).y, 0.5))
	check_eq(alphas, [1.0, 0.5, 0.5, 1.0])


func test_a_pitched_fan_stays_level_and_narrows_as_the_rule_does() -> void:
	var outline := (await draw_once({}, EYE, -30)).get_outline()
	check(Array(outline).all(func(point): return is_equal_approx(point.y, EYE.y)))
	check_near(rad_to_deg((outline[1] - outline[0]).angle_to(Vector3.FORWARD)), 35.26, 0.05)


func test_a_fan_that_looks_past_its_plane_warns_once() -> void:
	expect_message("Set shape to SHAPE_CONE")
	add_cone().rotation_degrees.x = -60
	await ticks(10)


func test_a_lone_cone_on_the_floor_warns_once() -> void:
	expect_message("Raise this node to head height")
	add_floor()
	add_cone({}, Vector3.ZERO)
	await ticks(10)


func test_a_volume_is_cut_by_the_floor_and_detects_below() -> void:
	add_floor()
	add_character(Vector3(0, 0, -3))
	var cone := await draw_once({"shape": FovMesh3D.SHAPE_CONE, "view_angle": 40}, Vector3(0, 6, 0), -60)
	var corners: PackedVector3Array = cone.global_transform * cone.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	var ends := Array(corners).filter(func(corner): return corner.y < 5.9)
	check(ends.size() > 100 and ends.all(func(end): return absf(end.y - 0.03) < 0.01), "every ray ends on the floor")
	check_eq(cone.material_override, cone.detected_material)
