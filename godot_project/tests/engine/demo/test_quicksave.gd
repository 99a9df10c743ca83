extends "res://tests/engine/demo/level_case.gd"

## In plain view of a guard, and a place far from all of them.
var _exposed: Vector2:
	get:
		return Vector2(8, 12) if variant == "2d" else Vector2(7.5, 12.5)
var _safe: Vector2:
	get:
		return Vector2(4.8, 15) if variant == "2d" else Vector2(-18.3, 14.5)
var _guard: String:
	get:
		return "Abbot" if variant == "2d" else "Sentry"


func variants() -> Array:
	return ["3d", "2d"]


func test_loading_undoes_being_caught() -> void:
	await start()
	await seconds(0.3)
	tap(&"quicksave")
	var saved := _picture()
	put(_exposed)
	check(await until(has_ended, 20.0), "caught")
	check(_picture() != saved, "the game has moved on")
	tap(&"quickload")
	check_eq(_picture(), saved)
	await seconds(1.0)
	check(not has_ended() and not get_tree().paused, "play goes on")
	check(not level.get_node("Hud/%Ending").visible, "the ending is gone")
	check_eq(part(_guard, "StealthBehavior").state, &"patrol")


func test_a_chase_goes_on_after_loading() -> void:
	await start()
	put(_exposed)
	check(await until(func(): return part(_guard, "StealthBehavior").state == &"chase", 10.0), "a chase starts")
	tap(&"quicksave")
	var saved := _picture()
	put(_safe)
	await seconds(8.0)
	tap(&"quickload")
	check_eq(_picture(), saved)
	check(await until(has_ended, 5.0), "the chase ends in a catch")


func test_loading_puts_back_the_prize_and_ends_the_alarm() -> void:
	await start()
	tap(&"quicksave")
	var prize := level.get_node("Prize")
	put(Puppeteer.place_of(prize) + Vector2(0.6, 0))
	check(await until(func(): return level.has_prize, 0.2), "the prize is taken")
	check_eq(level.alarm.phase, StealthAlarm.PHASE_ALERT)
	tap(&"quickload")
	await ticks(5)
	check(prize.visible and not level.has_prize, "the prize is back")
	check_eq([level.alarm.phase, part(_guard, "SuspicionMeter").suspicion], [StealthAlarm.PHASE_CALM, 0.0])


func test_loading_removes_a_stone_in_flight() -> void:
	await start()
	tap(&"quicksave")
	tap(&"throw")
	var is_stone := func(node: Node) -> bool: return node is Stone or node is Stone2D
	check(level.get_children().any(is_stone))
	tap(&"quickload")
	await ticks(2)
	check(not level.get_children().any(is_stone))


func test_a_missing_or_foreign_file_changes_nothing() -> void:
	await start()
	var before := _picture()
	var quicksave: Quicksave = level.get_node("Quicksave")
	check_eq(quicksave.load_game(), ERR_FILE_NOT_FOUND)
	var file := FileAccess.open(quicksave.path, FileAccess.WRITE)
	file.store_var(["something", "else"])
	file.close()
	check_eq(quicksave.load_game(), ERR_FILE_CORRUPT)
	check_eq(_picture(), before)


func _picture() -> Array:
	var picture := [player.position, level.outcome, level.tally.chases]
	for guard in level.get_node("Guards").get_children():
		var behavior := part(guard.name, "StealthBehavior")
		var suspicion := snappedf(part(guard.name, "SuspicionMeter").suspicion, 0.001)
		# On the web, setting the position of a Node2D that has moved gives it a skew of 1e-7.
		var pose = guard.transform.orthonormalized() if OS.has_feature("web") else guard.transform
		picture.append([pose, suspicion, behavior.state if behavior else &""])
	return picture
