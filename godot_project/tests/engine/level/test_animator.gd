extends "house.gd"

const SCENES := "res://addons/stealth_kit/scenes/"

var animator: StealthAnimator
var head: BoneAttachment3D


func variants() -> Array:
	return ["3d physics"]


## A walker with the ready-made character. The set-up may change the model before it is animated.
func add_actor(start: Vector2, stops := [], properties := {}, set_up := Callable()) -> Sentry:
	var sentry := add_walker(start, stops, properties)
	var model: Node3D = load(SCENES + "character.tscn").instantiate()
	sentry.body.add_child(model)
	head = BoneAttachment3D.new()
	head.bone_name = "Head"
	model.get_node("Skeleton3D").add_child(head)
	if set_up.is_valid():
		set_up.call(model)
	animator = StealthAnimator.new()
	sentry.guard.add_child(animator)
	return sentry


## The median speed over the ground of whichever ankle moves least, on the half of the frames on which that is slowest.
func foot_slide(sentry: Sentry, duration: float) -> float:
	var skeleton: Skeleton3D = sentry.body.find_child("Skeleton3D", true, false)
	var feet := ["LeftFoot", "RightFoot"].map(skeleton.find_bone)
	var speeds := []
	var last := []
	for tick in int(duration * 60):
		await ticks(1)
		var now := feet.map(func(foot): return on_plan(skeleton.to_global(skeleton.get_bone_global_pose(foot).origin)))
		if last:
			speeds.append(minf(now[0].distance_to(last[0]), now[1].distance_to(last[1])) * 60)
		last = now
	speeds.sort()
	return speeds[speeds.size() / 4]


func test_feet_keep_to_the_ground_at_any_speed_and_size() -> void:
	await lay_out_hall(80.0)
	for case in [[1.0, 1.0, &"walk"], [2.0, 1.0, &"walk"], [2.0, 1.4, &"walk"], [4.0, 1.0, &"run"], [6.0, 1.0, &"run"]]:
		var sentry := add_actor(Vector2(0, 35), [], {"walk_speed": case[0]}, func(model): model.scale *= case[1])
		await ticks(2)
		check_eq(animator.get_clip(), &"idle")
		send_to(sentry, Vector2(0, -35))
		await seconds(1.5)
		check_eq(animator.get_clip(), case[2])
		var slide := await foot_slide(sentry, 3.0)
		check(slide < 0.05 * case[0], "%s: a planted foot moves at %.2f m/s" % [case, slide])
		sentry.body.free()


func test_a_wrong_clip_speed_slides() -> void:
	await lay_out_hall()
	var sentry := add_actor(Vector2(0, 15))
	animator.walk_clip_speed = 1.0
	animator.run_clip = &""
	send_to(sentry, Vector2(0, -15))
	await seconds(1.5)
	check(await foot_slide(sentry, 3.0) > 0.3)


func test_an_imported_character_needs_no_renaming() -> void:
	await lay_out_hall()
	var as_imported := func(model: Node3D) -> void:
		var player: AnimationPlayer = model.get_node("AnimationPlayer")
		var library := AnimationLibrary.new()
		for clip in ["Idle", "Walk"]:
			var animation: Animation = player.get_animation(clip.to_lower()).duplicate()
			animation.loop_mode = Animation.LOOP_NONE
			library.add_animation("Armature|" + clip, animation)
		player.remove_animation_library(&"")
		player.add_animation_library(&"Moves", library)
	var sentry := add_actor(Vector2(0, 15), [], {"walk_speed": 3.5}, as_imported)
	send_to(sentry, Vector2(0, -15))
	await seconds(1.5)
	check_eq([animator.get_clip(), Array(animator.get_setup_warnings())], [&"Moves/Armature|Walk", []], "with no run")
	check(await foot_slide(sentry, 3.0) < 0.2, "a clip that does not loop is repeated")


func test_it_looks_round_plays_waypoint_clips_and_goes_down() -> void:
	await lay_out_hall()
	var route: Node = place(make("Node"), Vector3.ZERO)
	place(make("StealthWaypoint", {"wait_time": 3.0, "animation": &"work"}), Vector3(0, 0, -3), route)
	place(make("StealthWaypoint", {"wait_time": 1.0}), Vector3(0, 0, -7), route)
	var sentry := add_actor(Vector2(0, 0), [], {"route": route})
	for clip in [&"walk", &"work", &"walk", &"idle"]:
		check(await until(func(): return animator.get_clip() == clip, 5.0), clip)
	make_noise(4, -7)
	check(await until(func(): return animator.get_clip() == &"look_around", 8.0), "where the noise was")
	sentry.guard.enabled = false
	await seconds(3.0)
	check_eq(animator.get_clip(), &"down")
	check(head.global_position.y < 0.4, "it stays down")


func test_it_reaches_for_a_door() -> void:
	var door: Node = (await lay_out_rooms())[0]
	var sentry := add_actor(Vector2(0, 4), [Vector2(0, -4)])
	check(await slowly_until(func(): return leaf_degrees(door) > 45.0, 6.0))
	check_eq(animator.get_clip(), &"use")
	check(await until(func(): return sentry.body.position.z < -1.0, 3.0))
	check_eq(animator.get_clip(), &"walk")


func test_it_stoops_over_a_body_and_not_over_other_evidence() -> void:
	await lay_out_hall()
	for is_body in [true, false]:
		var x := 12.0 if is_body else -12.0
		var sentry := add_actor(Vector2(x, 0))
		var evidence := add_evidence(x, -6, {"is_body": is_body})
		evidence.reached.connect(func(_finder): pass)
		var times := {}
		var lowest := INF
		for tick in 480:
			await ticks(1)
			times[animator.get_clip()] = times.get(animator.get_clip(), 0.0) + 1.0 / 60
			lowest = minf(lowest, head.global_position.y)
			if animator.get_clip() in [&"inspect", &"use"] and sentry.body.position.distance_to(evidence.position) > 2.5:
				return check(false, "only when it is there")
		check(times.get(&"inspect" if is_body else &"use", 0.0) > (1.5 if is_body else 0.5), str(times))
		check(not times.has(&"use" if is_body else &"inspect"), str(times))
		check_eq(lowest < 1.1, is_body)


func test_the_head_turns_first_and_sight_follows_it() -> void:
	await lay_out_hall()
	var sentry := add_actor(Vector2(0, 0), [], {"turn_speed": 10.0})
	var intruder := add_intruder(-6, -1)
	await seconds(0.5)
	check(not sentry.guard.can_see(intruder))
	make_noise(-6, -1)
	check(await until(func(): return sentry.guard.can_see(intruder), 1.0), "seen over its shoulder")
	await seconds(0.4)
	check(degrees_off(sentry, -6, -1) > 60.0, "the body has hardly turned")
	check_near(animator.head_angle, 60.0, 3.0)
	check_near(rad_to_deg(facing(head).angle_to(facing(sentry.body))), 60.0, 4.0, "the bone")
	animator.active = false
	await ticks(5)
	check(not sentry.guard.can_see(intruder), "it looks ahead again")
	check_eq(sentry.body.find_children("Stealth[HE]*", "", true, false), [])
	check_near(facing(head).angle_to(facing(sentry.body)), 0.0, 0.3)


func test_a_tree_with_a_state_machine() -> void:
	await lay_out_hall()
	var tree := AnimationTree.new()
	var machine := AnimationNodeStateMachine.new()
	for clip in [&"idle", &"walk"]:
		machine.add_node(clip, make("AnimationNodeAnimation", {"animation": clip}))
	machine.add_transition(&"idle", &"walk", AnimationNodeStateMachineTransition.new())
	machine.add_transition(&"walk", &"idle", AnimationNodeStateMachineTransition.new())
	var root := AnimationNodeBlendTree.new()
	root.add_node(&"States", machine)
	root.add_node(&"Pace", AnimationNodeTimeScale.new())
	root.connect_node(&"Pace", 0, &"States")
	root.connect_node(&"output", 0, &"Pace")
	var sentry := add_actor(Vector2(0, 5), [], {"walk_speed": 1.4}, _add_tree.bind(tree, root))
	send_to(sentry, Vector2(0, -5))
	await seconds(1.5)
	check_eq(tree["parameters/States/playback"].get_current_node(), &"walk")
	check(await foot_slide(sentry, 3.0) < 0.1)
	await arrives(sentry, 5.0)
	await seconds(0.5)
	check_eq(tree["parameters/States/playback"].get_current_node(), &"idle")


func test_a_tree_with_a_blend_space() -> void:
	await lay_out_hall()
	var tree := AnimationTree.new()
	var space := AnimationNodeBlendSpace1D.new()
	space.max_space = 5.0
	for point in [[&"idle", 0.0], [&"walk", 2.0], [&"run", 4.5]]:
		space.add_blend_point(make("AnimationNodeAnimation", {"animation": point[0]}), point[1])
	var sentry := add_actor(Vector2(0, 5), [], {}, _add_tree.bind(tree, space))
	send_to(sentry, Vector2(0, -5))
	await seconds(1.5)
	check_near(tree["parameters/blend_position"], 2.0, 0.05)


func test_set_up_warnings() -> void:
	var sentry := add_walker(Vector2(0, 0), [], {"auto_transitions": false})
	animator = StealthAnimator.new()
	sentry.guard.add_child(animator)
	check("has no AnimationPlayer" in "".join(animator.get_setup_warnings()))
	sentry.body.add_child(load(SCENES + "character.tscn").instantiate())
	check_eq(Array(animator.get_setup_warnings()), [])
	animator.walk_clip = &"stroll"
	animator.head_bone = &"Skull"
	check_eq(animator.get_setup_warnings().size(), 2)
	sentry.body.free()


func _add_tree(model: Node3D, tree: AnimationTree, root: AnimationRootNode) -> void:
	tree.tree_root = root
	tree.anim_player = ^"../AnimationPlayer"
	model.add_child(tree)
