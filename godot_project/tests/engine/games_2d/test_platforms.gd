extends "platform_case.gd"
## Side-on guards on steps, slopes, ledges, one-way platforms and ladders.

const BOTH_WAYS := [true, true]
const ONE_WAY := [true, false]
const NEITHER := [false, false]
const GAP := ["", "", "", "", " a          b ", "#####    #####"]


func test_it_takes_steps_up_to_its_step_height() -> void:
	var stairs := ["", "", "          b ", "       _#### ", " a   _#######", "#############"]
	check_eq(await trips(stairs), BOTH_WAYS)
	check_eq(await trips(stairs, {"step_height": 5.0}), NEITHER)
	var block := ["", "", "        b ", " a   #####", "##########"]
	check_eq(await trips(block), NEITHER)
	check_eq(await trips(block, {"step_height": 16.0}), BOTH_WAYS)


func test_a_step_of_four_pixels_does_not_stop_it() -> void:
	await build(["", "", "", "####################"])
	var step: Node = add_wall(Vector3.ZERO, Vector3(0.25, 1, 2))
	step.position = feet(10, 2)
	check(await goes_to(add_platformer(feet(1, 2)), feet(18, 2)))


func test_it_walks_over_a_hill() -> void:
	var hill := ["", "", "", "      /##\\      ", "     /####\\     ", " a  /######\\  b ", "################"]
	check_eq(await trips(hill), BOTH_WAYS)


func test_it_takes_fine_stairs() -> void:
	for step: Vector2 in [Vector2(2, 2), Vector2(4, 4), Vector2(5, 4), Vector2(12, 8)]:
		var level: Node = place(make("StaticBody"), Vector3.ZERO)
		for index in 13:
			var shape: Shape2D = make("RectangleShape", {"size": Vector2(400, step.y)})
			var centre := Vector2(260 + index * step.x, (0.5 - index) * step.y) if index else Vector2(150, step.y / 2)
			level.add_child(make("CollisionShape", {"shape": shape, "position": centre}))
		var sentry := add_platformer(Vector2.ZERO)
		if "box" in variant:
			sentry.body.get_child(0).shape.size.x = 20
		check(await goes_to(sentry, Vector2(260, -12 * step.y)), "up %s" % step)
		check(await goes_to(sentry, Vector2.ZERO), "down %s" % step)
		sentry.body.free()
		level.free()


func test_it_runs_down_a_hill_on_its_feet_whatever_its_motion_mode() -> void:
	await build(["", "", "", "###\\", "####\\", "#####\\", "############"])
	var sentry := add_platformer(feet(1, 2), {"walk_speed": 128.0})
	sentry.body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	await seconds(0.3)
	sentry.behavior.set_destination(feet(10, 5))
	check(await until(func() -> bool: return sentry.arrivals.size() == 1 or not sentry.body.is_on_floor(), 5.0))
	check_eq([sentry.arrivals.size(), sentry.body.motion_mode, sentry.body.floor_snap_length], [1, 1, 1.0])


func test_it_is_not_at_a_destination_until_it_has_landed_there() -> void:
	await build(["", "", "", "---", "", "", "###"])
	var sentry := add_platformer(feet(1, 5), AGILE)
	await seconds(0.3)
	for spot_there: Vector2 in [feet(1, 2), feet(1, 5)]:
		sentry.behavior.set_destination(spot_there)
		check(await until(sentry.behavior.is_at_destination, 3.0))
		check_near(sentry.body.position.y, spot_there.y, 1.0)
		await seconds(0.2)


func test_one_that_is_switched_off_in_a_jump_comes_down() -> void:
	await build(GAP + ["", "##############"])
	var sentry := add_platformer(find(GAP, "a"), AGILE.merged({"max_drop": 0.0}, true))
	sentry.behavior.set_destination(find(GAP, "b"))
	check(await until(func() -> bool: return sentry.body.position.x > 7 * side, 5.0))
	sentry.guard.enabled = false
	await seconds(1.0)
	check_near(sentry.body.position.y, 7 * side, 0.2)
	sentry.guard.enabled = true
	check(await arrives(sentry, 6.0))


func test_it_drops_no_further_than_max_drop() -> void:
	var ledge := ["", "", " a  ", "#####", "#####", "#####     b ", "############"]
	check_eq(await trips(ledge), NEITHER)
	check_eq(await trips(ledge, {"max_drop": 46.0}), NEITHER)
	check_eq(await trips(ledge, {"max_drop": 48.0}), ONE_WAY)
	check_eq(await trips(ledge, {"max_drop": 48.0, "jump_height": 46.0}), ONE_WAY)
	check_eq(await trips(ledge, {"max_drop": 48.0, "jump_height": 48.0}), BOTH_WAYS)


func test_it_jumps_a_gap_only_if_its_speed_and_the_ceiling_allow() -> void:
	check_eq(await trips(GAP, AGILE), BOTH_WAYS)
	check_eq(await trips(GAP), NEITHER)
	check_eq(await trips(GAP, AGILE.merged({"run_speed": 50.0})), NEITHER)
	check_eq(await trips(["", "##############"] + GAP.slice(2), AGILE), NEITHER)


func test_it_does_not_walk_into_a_gap_that_is_barely_wider_than_itself() -> void:
	for offset in 6:
		var floors := [add_wall(Vector3.ZERO, Vector3(1, 1, 8)), add_wall(Vector3.ZERO, Vector3(1, 1, 8))]
		floors[0].position = Vector2(offset * 2.5, 16)
		floors[1].position = floors[0].position + Vector2(256 + 22, 0)
		var sentry := add_platformer(Vector2.ZERO)
		check(not await goes_to(sentry, Vector2(250, 0)))
		check(sentry.body.is_on_floor() and absf(sentry.body.position.y) < 1, "at %s" % sentry.body.position)
		for node: Node in floors + [sentry.body]:
			node.free()


func test_it_jumps_a_thin_fence() -> void:
	await build(["", "", "", "####################"])
	var fence: Node = add_wall(Vector3.ZERO, Vector3(2, 1, 0.1))
	fence.position = feet(10.3, 2)
	await ticks(1)
	check(await goes_to(add_platformer(feet(1, 2), AGILE), feet(18, 2)))


func test_it_passes_up_and_down_through_one_way_platforms() -> void:
	var shaft := ["#   #", "#   #", "# b #", "#---#", "#   #", "#   #", "#---#", "#   #", "# a #", "#####"]
	check_eq(await trips(shaft, AGILE), BOTH_WAYS)
	check_eq(await trips(shaft, {"jump_height": 48.0}), ONE_WAY)
	shaft[3] = "#####"
	check_eq(await trips(shaft, AGILE), NEITHER)


func test_it_plans_across_platforms_and_announces_each_jump() -> void:
	await build(STOREYS)
	var sentry := add_platformer(find(STOREYS, "a"), AGILE)
	var jumps := record(sentry.behavior.link_reached)
	check(await goes_to(sentry, find(STOREYS, "b")))
	check_eq(jumps.map(func(ends): return roundi((ends[0].y - ends[1].y) / side)), [3, 3], "tiles up")


func test_it_climbs_navigation_links() -> void:
	var tower := ["", "", "        b ", "####--####", "", "", "", "####--####", "", "", "", " a", "##########"]
	var link := await add_ladder(feet(4.5, 11), feet(4.5, 2))
	check_eq(await trips(tower), BOTH_WAYS, "through two one-way platforms")
	link.navigation_layers = 2
	await add_ladder(feet(40, 0), feet(41, 0))
	check_eq(await trips(tower), NEITHER, "on another layer")
	var cliff := ["", "", "        b ", "     #####", "     #####", "     #####", " a   #####", "##########"]
	await add_ladder(feet(3.5, 6), feet(5.5, 2))
	check_eq(await trips(cliff), BOTH_WAYS, "beside a cliff")


func test_it_does_not_jump_at_a_floor_that_has_gone_or_is_taken() -> void:
	await build(GAP)
	var sentry := add_platformer(find(GAP, "a"), AGILE)
	var other := add_body(feet(9, 4), 2)
	other.add_child(make("StealthTarget", {"invisible": true}))
	check(not await goes_to(sentry, find(GAP, "b")) and sentry.body.is_on_floor())
	other.free()
	check(await goes_to(sentry, find(GAP, "a")))
	sentry.behavior.set_destination(find(GAP, "b"))
	await ticks(10)
	check(sentry.behavior.get_navigation_path().size() > 1)
	for x in range(9, 14):
		tiles.erase_cell(Vector2i(x, 5))
	await seconds(4.0)
	check(sentry.body.is_on_floor() and sentry.body.position.x < 6 * side, "at %s" % sentry.body.position)


func test_it_stays_out_of_a_pit_that_only_brings_it_nearer() -> void:
	var pit := ["", "", " a           b", "####       ####", "   #       #", "   #       #", "   #########"]
	await build(pit)
	var sentry := add_platformer(find(pit, "a"), {"max_drop": 200.0})
	check(not await goes_to(sentry, find(pit, "b")))
	check_near(sentry.body.position, feet(3, 2), side)
	check_eq(sentry.blocks.size(), 1)


func test_a_jump_is_finished_after_stop_and_after_a_load() -> void:
	await build(GAP)
	var sentry := add_platformer(find(GAP, "a"), AGILE)
	sentry.body.name = "Jumper"
	var jumps := record(sentry.behavior.link_reached)
	sentry.behavior.set_destination(find(GAP, "b"))
	check(await until(func() -> bool: return not jumps.is_empty(), 5.0))
	await ticks(12)
	var saved := [sentry.body.position, StealthServer.save_state(self)]
	sentry.behavior.stop()
	await seconds(1.5)
	check_near(sentry.body.position, jumps[0][1], 4.0)
	sentry.body.position = saved[0]
	check_eq(StealthServer.load_state(self, saved[1]), OK)
	check(await arrives(sentry, 4.0) and sentry.body.position.x > feet(10, 0).x)
