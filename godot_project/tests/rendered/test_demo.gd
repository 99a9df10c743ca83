extends "res://tests/support/test_case.gd"
## Draws one frame of each demo, which also compiles every shader. Software rendering is slow, so no more is drawn.


func variants() -> Array:
	return ["3d", "2d"]


func after_each() -> void:
	RenderingServer.render_loop_enabled = true


func test_a_chasing_guard_has_a_red_badge_overhead() -> void:
	time_limit = 180.0
	RenderingServer.render_loop_enabled = false
	var is_2d := variant == "2d"
	var view := SubViewport.new()
	view.size = Vector2i(1152, 648) if is_2d else Vector2i(768, 432)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	var level: Node = (
		load("res://demo/cloister/cloister.tscn" if is_2d else "res://demo/manor/manor.tscn").instantiate()
	)
	view.add_child(level)
	level.get_node("Hud").hide()
	var guard := level.get_node("Guards/Abbot" if is_2d else "Guards/Gardener")
	guard.find_child("StealthBehavior*").change_state(&"idle")
	guard.find_child("FovMesh*").hide()
	await ticks(5)
	var badge := guard.find_child("Indicator")
	var center: Vector2
	if is_2d:
		center = badge.get_global_transform_with_canvas().origin + Vector2(0, -28)
	else:
		center = view.get_camera_3d().unproject_position(badge.global_position)
	var calm := await _red_pixels(view, center)
	guard.find_child("SuspicionMeter").add_suspicion(100.0)
	var chasing := await _red_pixels(view, center)
	check(chasing > calm + 30, "red pixels went from %d to %d" % [calm, chasing])


func _red_pixels(view: SubViewport, center: Vector2) -> int:
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	RenderingServer.render_loop_enabled = false
	var image := view.get_texture().get_image()
	var count := 0
	for x in range(-12, 13):
		for y in range(-12, 13):
			var color := image.get_pixelv(Vector2i(center) + Vector2i(x, y))
			count += int(color.r > 0.75 and color.g < 0.3 and color.b < 0.3)
	return count
