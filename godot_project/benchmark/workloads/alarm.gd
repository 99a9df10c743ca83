extends "res://benchmark/workload.gd"
## Alerts every guard on one tick, and compares the worst tick with the median of those that follow.

const Garrison := preload("res://benchmark/garrison.gd")


func run() -> void:
	var count := 16 if quick else 200
	var garrison := Garrison.new()
	add_child(garrison)
	await garrison.build(count, seeded(1))
	await ticks(60)
	var patrol := median(await time_ticks(60))
	for state: StringName in [&"chase", &"search"]:
		await _alarm(garrison, state, patrol)
		for guard: StealthGuard in garrison.guards:
			guard.reset()
		await ticks(30)


func _alarm(garrison: Garrison, state: StringName, patrol: float) -> void:
	var count := garrison.guards.size()
	var place := Vector3(garrison.side + 2, 0, garrison.side + 2)
	var alert := func() -> void:
		for guard: StealthGuard in garrison.guards:
			guard.report(place, 100.0 if state == &"chase" else 70.0, garrison.player)
	# Not awaited, so that the alarm falls inside the timed ticks.
	_after_ticks(2, alert)
	var times := await time_ticks(45 if quick else 121)
	var on_their_way := 0
	for behavior: StealthBehavior in garrison.behaviors:
		var has_path := behavior.get_destination().distance_to(place) < 1 and not behavior.get_navigation_path().is_empty()
		var is_there := behavior.state == &"search" and behavior.is_near(place, 12.0)
		on_their_way += int(behavior.state == state and has_path or is_there)
	if on_their_way != count:
		fail("only %d of %d guards answered the alarm with a %s" % [on_their_way, count, state])
	var worst: float = Array(times).max()
	var usual := median(times.slice(2))
	report(
		(
			"%d guards sent to %s at once: the worst tick is %.1f times the median (%.2f and %.2f ms; %.2f on patrol)"
			% [count, state, worst / usual, worst / 1000, usual / 1000, patrol / 1000]
		),
		{
			"guards": count,
			"state": state,
			"worst_usec": worst,
			"median_usec": usual,
			"patrol_usec": patrol,
			"ratio": worst / usual,
		}
	)


func _after_ticks(count: int, action: Callable) -> void:
	await ticks(count)
	action.call()
