extends "res://tests/engine/demo/level_case.gd"


func test_a_careful_route_wins() -> void:
	await start(CarefulThief.new())
	var heard := record(part("Sentry", "StealthGuard").noise_heard)
	var alarms := record(level.alarm.phase_changed)
	await until(has_ended, 240.0)
	check_eq(level.outcome, Mission.Outcome.ESCAPED, "the outcome, at %s" % player.position)
	check_eq(level.tally.chases, 0, "chases")
	check(heard.any(func(noise): return noise[2] == &"stone"), "the sentry heard the stone")
	check_eq(alarms[0], [StealthAlarm.PHASE_CALM, StealthAlarm.PHASE_ALERT], "the jewel raised the alarm")


func test_a_careless_route_is_caught() -> void:
	await start(CarelessThief.new())
	await until(has_ended, 40.0)
	check_eq(level.outcome, Mission.Outcome.CAUGHT)
	check(level.tally.chases > 0, "a chase came first")
	check(get_tree().paused, "the game stands still")
	check(level.get_node("Hud/%Ending").visible, "the ending shows")


func test_the_start_is_safe_while_one_reads_the_controls() -> void:
	await start()
	var changes := record(part("Gardener", "SuspicionMeter").state_changed)
	await seconds(10.0)
	check_eq(changes, [])


func test_the_exit_needs_the_jewel() -> void:
	await start()
	put(Vector2(18.7, 4.2))
	await ticks(5)
	check(not has_ended())
	check_eq(level.get_node("Hud/%Note").text, "Not with empty hands")


func test_running_is_heard_further_than_walking_and_crouching_not_at_all() -> void:
	await start()
	var footsteps: NoiseEmitter = player.get_node("Footsteps")
	var steps := record(footsteps.noise_emitted)
	await hands.go(Gait.Kind.CROUCH, [Vector2(-15.5, 14.5)])
	check_eq(steps.size(), 0, "crouching steps")
	await hands.go(Gait.Kind.WALK, [Vector2(-18.5, 14.5)])
	check(steps.size() > 0, "walking makes steps")
	check(footsteps.get_node("NoiseRings").get_child_count() > 0, "a step shows as a ring")
	var walking_radius := footsteps.radius
	await hands.go(Gait.Kind.RUN, [Vector2(-15.5, 14.5)])
	check(footsteps.radius > 2.0 * walking_radius, "running is loud")


func test_grass_hides_only_a_crouching_player() -> void:
	await start()
	var sentry := part("Sentry", "StealthGuard")
	part("Sentry", "StealthBehavior").turn_toward(Vector3(3.6, 0, 12.9), 720.0)
	hands.set_gait(Gait.Kind.CROUCH)
	put(Vector2(3.6, 12.9))
	await seconds(0.5)
	check_eq(sentry.explain(player).reason, "concealed")
	hands.set_gait(Gait.Kind.WALK)
	await ticks(4)
	check(sentry.explain(player).reason != "concealed", "standing up gives up the cover")


func test_a_lamp_put_out_dims_the_gem_and_a_guard_lights_it_again() -> void:
	await start()
	var gem: StealthLightGem = level.get_node("Hud/%LightGem")
	var lamp: StealthLamp = level.get_node("Lamps/Garden")
	var found := record(part("Gardener", "StealthGuard").evidence_found)
	put(Vector2(-4.7, 8.1))
	await seconds(0.5)
	check(gem.level > 0.8, "beside the lamp, the gem is at %s" % gem.level)
	check_eq(level.get_node("Hud/%Prompt").text, "[E] Put out the lamp")
	tap(&"use")
	await seconds(0.5)
	check(gem.level < 0.5, "with the lamp out, the gem is at %s" % gem.level)
	put(Vector2(-18.3, 14.5))
	check(await until(func(): return lamp.is_lit, 40.0), "the lamp is lit again")
	check_eq(found.size(), 1, "evidence found by the gardener")


func test_a_door_bars_the_way_until_it_is_opened() -> void:
	await start()
	put(Vector2(-16.0, 7.0))
	hands.set_gait(Gait.Kind.CROUCH)
	Input.action_press(&"move_up")
	await seconds(1.0)
	check(player.position.z > 6.3, "the shut door stops the player")
	tap(&"use")
	await seconds(1.0)
	check(player.position.z < 5.5, "the open door does not")


func test_the_camera_calls_guards_who_come_through_the_door() -> void:
	await start()
	var camera := part("Camera", "SuspicionMeter")
	put(Vector2(4.0, -9.0))
	check(await until(func(): return camera.state == SuspicionMeter.CHASE, 15.0), "the camera finds the player out")
	await until(has_ended, 30.0)
	check_eq(level.outcome, Mission.Outcome.CAUGHT)


func test_a_ghost_marks_where_the_player_was_last_seen() -> void:
	await start()
	var ghost: Node3D = level.get_node("LastSeen")
	put(Vector2(7.5, 11.0))
	check(await until(func(): return part("Sentry", "SuspicionMeter").state == SuspicionMeter.ALERT, 5.0))
	check(not ghost.visible, "no ghost while the player is in sight")
	put(Vector2(-18.3, 14.5))
	check(await until(func(): return ghost.visible, 1.0), "a ghost once the player is lost")
	check_near(ghost.global_position, Vector3(7.5, 0, 11.0), 0.1)
	check(await until(func(): return not ghost.visible, 15.0), "it goes when the guard calms down")
