extends "res://tests/support/stage.gd"

var _view: Viewport


func variants():
	return ["3d", "2d"]


## Counts the pixels in which one channel clearly leads.
func _count(channel: int) -> int:
	await ticks(2)
	await RenderingServer.frame_post_draw
	var image = _view.get_texture().get_image()
	var count = 0
	for i in 256 * 256:
		var color = image.get_pixel(i % 256, i >> 8)
		count += int(color[channel] > 0.2 + maxf(color[(channel + 1) % 3], color[(channel + 2) % 3]))
	return count


func _add_view() -> void:
	_view = make("SubViewport", {"own_world_3d": true, "size": Vector2i(256, 256)})
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(_view)
	var camera = place(make("Camera"), Vector3(0, 7, -3), _view)
	if not is_2d:
		camera.rotation_degrees.x = -90


func test_sight_lines_take_the_colour_of_their_reason_and_vanish_when_off():
	_add_view()
	add_guard({}, EYE, _view)
	add_character(Vector3(0, 0, -6), 2, _view)
	check_eq(await _count(1), 0, "off")
	StealthServer.debug_draw = true
	check(await _count(1) > 80, "green while visible")
	add_wall(Vector3(0, 2, -4)).reparent(_view)
	check(await _count(0) > 50, "red while blocked")
	StealthServer.debug_draw = false
	check_eq([await _count(0), await _count(1)], [0, 0], "off again")


func test_each_half_of_a_split_screen_has_its_own_lines() -> void:
	add_guard()
	add_character(Vector3(0, 0, -6))
	var halves := []
	for place_seen in [Vector3(0, 7, -3), Vector3(2, 7, -3), Vector3(200, 7, -3)]:
		halves.append(make("SubViewport", {"size": Vector2i(256, 256), "world_2d": get_viewport().find_world_2d()}))
		halves[-1].render_target_update_mode = SubViewport.UPDATE_ALWAYS
		add_child(halves[-1])
		var camera = place(make("Camera"), place_seen, halves[-1])
		if not is_2d:
			camera.rotation_degrees.x = -90
	StealthServer.debug_draw = true
	var has_lines := []
	for view in halves + [get_viewport()]:
		_view = view
		has_lines.append(await _count(1) > 80)
	check_eq(has_lines, [true, true, false, false], "two that show the guard, one that looks elsewhere, and the window")


func test_only_the_picked_guard_is_highlighted() -> void:
	_add_view()
	var guards = [add_guard({}, EYE, _view), add_guard({}, EYE + Vector3(90, 0, 0), _view)]
	add_character(Vector3(0, 0, -6), 2, _view)
	var is_drawn := []
	for guard in guards + [null]:
		StealthServer.set_debug_guard(guard)
		is_drawn.append(await _count(1) > 80)
	check_eq(is_drawn, [true, false, false])
