extends "res://tests/engine/demo/level_case.gd"
## The side-on level. Places are columns and rows of its tiles.

const WALK := Gait.Kind.WALK


func variants() -> Array:
	return ["2d side-on"]


func _walk(column: float, gait := WALK) -> void:
	hands.set_gait(gait)
	var x := (column + 0.5) * 32.0
	while not has_ended() and absf(player.position.x - x) > 3.0:
		hands.steer(Vector2(signf(x - player.position.x), 0))
		await ticks(1)
	hands.steer(Vector2.ZERO)
	await until(func(): return player.is_on_floor() or has_ended(), 2.0)


func _jump(column: float) -> void:
	hands.steer(Vector2.UP)
	await ticks(2)
	await _walk(column, Gait.Kind.RUN)


## Holds up or down until its feet are on top of that row.
func _climb(row: int) -> void:
	hands.steer(Vector2(0, signf(row * 32.0 - player.position.y)))
	await until(func(): return absf(player.position.y - row * 32.0) < 1.5 and absf(player.velocity.y) < 120.0, 6.0)
	hands.steer(Vector2.ZERO)
	await until(func(): return player.is_on_floor() or has_ended(), 2.0)


func _hide_until(condition: Callable) -> void:
	hands.set_gait(Gait.Kind.CROUCH)
	check(await until(func(): return condition.call() or has_ended(), 60.0))


func _column_of(guard_name: String) -> float:
	return level.get_node("Guards/" + guard_name).position.x / 32.0


func _climb_to_the_first_roof() -> void:
	await _walk(5)
	for _grating in 3:
		await _jump(5)


func test_a_thief_who_hides_behind_the_crates_wins() -> void:
	await start()
	await _climb_to_the_first_roof()
	await _walk(14)
	await _hide_until(func(): return _column_of("Roofer") < 11)
	await _walk(17)
	await _jump(21)
	await _walk(28)
	await _climb(7)
	await _walk(23)
	await _jump(19)
	await _walk(16)
	await _hide_until(func(): return _column_of("Roofer") > 22)
	await _walk(13)
	await _walk(5)
	await _hide_until(func(): return _column_of("Porter") > 22)
	await _climb(18)
	await _walk(1)
	await until(has_ended, 1.0)
	check_eq(level.outcome, Mission.Outcome.ESCAPED, "at %s" % (player.position / 32.0))
	check_eq(level.tally.chases, 0, "chases")


func test_a_thief_who_is_seen_is_chased_up_the_gratings_and_caught() -> void:
	await start()
	level.get_node("Guards/Roofer/StealthGuard2D").enabled = false
	await _walk(13)
	check(await until(func(): return level.tally.chases > 0, 40.0), "found out")
	await _walk(5, Gait.Kind.RUN)
	await _jump(5)
	await _jump(5)
	await until(has_ended, 30.0)
	check_eq(level.outcome, Mission.Outcome.CAUGHT)
	check(player.position.y < 15 * 32, "at %s" % player.position)


func test_the_roofer_climbs_and_jumps_both_ways() -> void:
	await start()
	var behavior := part("Roofer", "StealthBehavior")
	var events := [behavior.waypoint_reached, behavior.link_reached, behavior.path_blocked].map(record)
	check(await until(func(): return events[0].size() == 3, 60.0))
	check_eq([events[0], events[1].size(), events[2]], [[[1], [0], [1]], 6, []])
