extends "sample_case.gd"


func test_the_rank_falls_as_the_player_is_seen_and_then_chased() -> void:
	var mission: Node = sample("tally.md", "get_rank").new()
	mission.add_child(make("StealthTally", {"name": "StealthTally"}))
	var meter := add_meter(add_guard({}, EYE, mission))
	add_child(mission)
	var player := add_intruder(0, 9)
	await seconds(2.0)
	var ranks := [mission.get_rank()]
	move(player, 0, -9)
	for state in [SuspicionMeter.ALERT, SuspicionMeter.CHASE]:
		await until(func(): return meter.state == state, 10.0)
		ranks.append(mission.get_rank())
	check_eq(ranks, ["Ghost", "Shadow", "Thug"])
