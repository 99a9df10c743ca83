extends "sample_case.gd"


func test_the_bar_fills_and_drains_with_the_meter() -> void:
	var bar: ProgressBar = sample("suspicion.md", "extends ProgressBar").new()
	var meter := add_meter(add_guard())
	bar.meter = meter
	add_child(bar)
	var player := add_intruder(0, -4)
	await seconds(1.0)
	check(bar.ratio > 0.3 and bar.ratio < 0.6, "partly full: %s" % bar.ratio)
	await seconds(2.0)
	check_eq(bar.ratio, 1.0, "full")
	move(player, 0, 5)
	await seconds(meter.decay_delay + 3.0)
	check_near(bar.value, 100.0 - 3.0 * meter.decay_rate, 1.0, "draining")


func test_an_enemy_goes_after_whoever_hits_it() -> void:
	await lay_out_hall()
	var sentry := add_sentry(0, 0)
	sentry.guard.name = "StealthGuard"
	sentry.body.set_script(sample("suspicion.md", "take_hit"))
	var attacker := add_intruder(0, 8)
	var catches := record(sentry.meter.target_caught)
	await seconds(1.0)
	check_eq(sentry.meter.suspicion, 0.0, "before the hit")
	sentry.body.take_hit(attacker)
	await ticks(1)
	check_eq(sentry.meter.state, SuspicionMeter.CHASE, "state")
	check_eq([sentry.guard.get_focus_target(), sentry.guard.get_focus_cause()], [attacker, &"report"], "focus")
	await until(func() -> bool: return not catches.is_empty(), 10.0)
	check_eq(catches, [[attacker]], "catches")


func test_a_meter_with_senses_of_its_own() -> void:
	var meter: SuspicionMeter = sample("suspicion.md", "sees_player").new()
	add_child(meter)
	await seconds(2.0)
	check_near(meter.suspicion, 60.0, 1.0, "30 a second")
	meter.sees_player = false
	await seconds(meter.decay_delay + 2.0)
	check_near(meter.suspicion, 60.0 - 2.0 * meter.decay_rate, 1.0, "draining")
