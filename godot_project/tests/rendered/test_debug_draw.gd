extends "res://tests/support/stage.gd"

var _view: SubViewport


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


func test_sight_lines_take_the_colour_of_their_reason_and_vanish_when_off():
	_view = make("SubViewport", {"own_world_3d": true, "size": Vector2i(256, 256)})
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(_view)
	var camera = place(make("Camera"), Vector3(0, 7, -3), _view)
	if not is_2d:
		camera.rotation_degrees.x = -90
	add_guard({}, EYE, _view)
	add_character(Vector3(0, 0, -6), 2, _view)
	check_eq(await _count(1), 0, "off")
	StealthServer.debug_draw = true
	check(await _count(1) > 80, "green while visible")
	add_wall(Vector3(0, 2, -4)).reparent(_view)
	check(await _count(0) > 50, "red while blocked")
	StealthServer.debug_draw = false
	check_eq([await _count(0), await _count(1)], [0, 0], "off again")
