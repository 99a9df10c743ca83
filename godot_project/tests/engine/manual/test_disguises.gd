extends "sample_case.gd"

var guard: StealthGuard
var meter: SuspicionMeter
var player: Node3D
var feet: NoiseEmitter


func before_each() -> void:
	await super()
	guard = add_guard({}, EYE, level)
	meter = add_meter(guard)
	player = add_intruder(1, -6)
	feet = place(make("NoiseEmitter", {"step_distance": 0.8}), Vector3.ZERO, player)


## Walks the player from in front of the guard to behind it, a metre to one side. Gives the highest suspicion.
func walk_past() -> float:
	move(player, 1, -6)
	await settle()
	guard.reset()
	var steps := record(feet.noise_emitted)
	var sightings := record(guard.target_spotted)
	var highest := 0.0
	for tick in 300:
		player.position.z += 0.04
		await ticks(1)
		highest = maxf(highest, meter.suspicion)
	check(steps.size() > 10 and not sightings.is_empty(), "it has made footsteps, and been seen")
	return highest


func test_the_uniform_gets_a_player_with_footsteps_past_a_guard() -> void:
	guard.accepted_disguises = ["servant"]
	var target := player.get_child(1)
	target.set_script(sample("disguises.md", "func put_on_the_uniform"))
	target.put_on_the_uniform()
	check_eq(await walk_past(), 0.0)
	var area: Node = add_wall(Vector3(0, 1, 0), Vector3(20, 2, 20), 2, "StealthRestrictedArea")
	area.allowed_disguises = ["servant"]
	check_eq(await walk_past(), 0.0, "where it is allowed")
	area.allowed_disguises = []
	check_eq(await walk_past(), 100.0, "where it is no excuse")


func test_clearing_the_disguise_blows_the_cover() -> void:
	guard.accepted_disguises = ["servant"]
	player.get_child(1).disguise = &"servant"
	check_eq(await walk_past(), 0.0)
	player.get_child(1).disguise = &""
	check_eq(await walk_past(), 100.0)


func test_a_rule_of_your_own_covers_sight_and_footsteps() -> void:
	guard.set_script(sample("disguises.md", "func _modify_noise"))
	feet.tag = &"footstep"
	player.add_to_group("guests")
	check_eq(await walk_past(), 0.0)
	NoiseEmitter.emit_at(feet, player.position, 20.0, 1.0, &"gunshot")
	await ticks(2)
	check(meter.suspicion > 0.0, "other noises count")
	player.remove_from_group("guests")
	check_eq(await walk_past(), 100.0, "no guest")


func test_the_rule_for_sight_alone_is_given_away_by_footsteps() -> void:
	var script := sample("disguises.md", "func _modify_noise")
	script.source_code = script.source_code.get_slice("func _modify_noise", 0)
	script.reload()
	guard.set_script(script)
	feet.tag = &"footstep"
	player.add_to_group("guests")
	check(await walk_past() >= meter.alert_threshold)
