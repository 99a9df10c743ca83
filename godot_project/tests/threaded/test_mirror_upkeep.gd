extends "res://tests/engine/mirror/test_upkeep.gd"
## The same promises hold with physics on its own thread.


## Here physics itself learns of an edit only in its next step.
func test_a_refresh_is_true_before_the_next_tick() -> void:
	await settle()
	StealthServer.refresh_mirror()
	check(not is_ready(), "physics answers")
