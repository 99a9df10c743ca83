extends "res://tests/support/stage.gd"
## A game for the debugger's tests. Its guard is made three times, each with 10 more suspicion, and it then pauses.


func _ready() -> void:
	add_character(Vector3(0, 0, 50))
	for life in [1, 2, 3]:
		var guard: Node = add_guard({"name": "Sentry"})
		add_meter(guard, {"decay_rate": 0.0}).suspicion = 10.0 * life
		await seconds(5.0)
		if life < 3:
			guard.free()
	get_tree().paused = true
