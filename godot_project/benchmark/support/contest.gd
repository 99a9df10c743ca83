extends "res://benchmark/workload.gd"
## Times several kinds of agent on one scene, and checks that Stealth Kit and GDScript give one answer.
##
## A cost is the wall time of a whole tick, less that of the same scene with inert nodes, per agent. It is the best of
## several rounds, taken in turns. Kinds that start with "script" are GDScript; "mirrored" mirrors the walls,
## and only "default" has the automatic mirror.

const Arena := preload("res://benchmark/support/arena.gd")
const EYE_HEIGHT := 1.6
## Metres per second of the agents furthest from the middle.
const PACE := 3.0

var is_2d := false
var targets: Array[Node] = []
## How often agents have spotted a target. It shows that the work was done while the clock ran.
var sightings := 0

## Every agent hangs from this node, so one rotation moves them all at next to no script cost.
var _carousel: Node
var _turn_rate := 0.0


class Setup:
	var agents := 0
	## The tiles that the agents are spread over.
	var tiles := 1
	var wall_tiles := 1
	var target_tiles := 1
	var targets_per_tile := 0
	var timed_ticks := 20
	var rounds := 3

	func _init(agent_count: int, agents_per_tile: int) -> void:
		agents = agent_count
		tiles = ceili(float(agent_count) / agents_per_tile)
		wall_tiles = tiles
		target_tiles = tiles


class Score:
	var usec := INF
	var sightings := 0
	var answers: Array = []


func _physics_process(delta: float) -> void:
	if _turn_rate > 0.0:
		Arena.turn(_carousel, _turn_rate * delta)


## Override: an agent of that kind, "inert" included.
func make_agent(_kind: String) -> Node:
	return null


## Override if the workload has targets.
func make_target(_kind: String) -> Node:
	return null


## Override: what the agent has found. Anything false means "nothing".
func answer_of(_agent: Node) -> Variant:
	return null


func is_same_answer(expected: Variant, actual: Variant) -> bool:
	return expected == actual


## Override to look at the agents once they have stopped.
func inspect(_kind: String, _agents: Array[Node]) -> void:
	pass


func measure(setup: Setup, kinds: Array[String]) -> Dictionary[String, Score]:
	var arena := Arena.new(is_2d, maxi(setup.wall_tiles, setup.target_tiles), setup.wall_tiles)
	add_child(arena)
	var scores: Dictionary[String, Score] = {"inert": Score.new()}
	for kind: String in kinds:
		scores[kind] = Score.new()
	for round_index: int in 1 if quick else setup.rounds:
		for kind: String in scores:
			await _populate(arena, setup, kind, seeded(round_index + 1))
			await _play(setup, kind, scores[kind], PACE / arena.radius_of(setup.tiles))
	arena.free()
	var overhead := scores["inert"].usec
	scores.erase("inert")
	if scores.values().all(func(score: Score) -> bool: return score.usec > overhead):
		for score: Score in scores.values():
			score.usec -= overhead
	else:
		print("%s: the machine is too busy to time the inert scene, so the next costs include it" % name)
	return scores


## Reports each kind's cost, and for Stealth Kit its ratio to the faster GDScript and how well they agree.
func compare(title: String, scores: Dictionary[String, Score], figures: Dictionary) -> void:
	var rival: Score = null
	for kind: String in scores:
		figures[kind + "_us"] = snappedf(scores[kind].usec, 0.001)
		if kind.begins_with("script") and (rival == null or scores[kind].usec < rival.usec):
			rival = scores[kind]
	var parts := PackedStringArray(["GDScript %.2f µs each" % rival.usec])
	for kind: String in scores:
		if not kind.begins_with("script"):
			var ratio := rival.usec / scores[kind].usec
			var agreement := check_agreement("%s, %s" % [title, kind], rival, scores[kind])
			figures[kind + "_ratio"] = snappedf(ratio, 0.1)
			figures[kind + "_agreement"] = snappedf(agreement, 0.001)
			parts.append("%s %.2f µs (%.1fx, %.1f%% agree)" % [kind, scores[kind].usec, ratio, 100.0 * agreement])
	report("%s: %s" % [title, ", ".join(parts)], figures)


func _populate(arena: Arena, setup: Setup, kind: String, random: RandomNumberGenerator) -> void:
	StealthServer.set(&"mirrored_layers_2d" if is_2d else &"mirrored_layers", int(kind == "mirrored"))
	StealthServer.auto_mirror = kind == "default"
	# Targets have a stream of their own, so that adding more of them moves no agent.
	var target_random := seeded(random.randi())
	for index: int in setup.target_tiles * setup.targets_per_tile:
		targets.append(make_target(kind))
		arena.scatter(targets[-1], floori(float(index) / setup.targets_per_tile), 1.0, target_random, self)
	_carousel = Node2D.new() as Node if is_2d else Node3D.new()
	add_child(_carousel)
	for index: int in setup.agents:
		arena.scatter(make_agent(kind), index % setup.tiles, EYE_HEIGHT, random, _carousel)
	await ticks(4)
	var deadline := Time.get_ticks_msec() + 30_000
	var sign_of_mirror := "mirror_ready" if kind == "mirrored" else "mirrored_cones"
	while kind in ["mirrored", "default"] and not StealthServer.get_stats()[sign_of_mirror]:
		if Time.get_ticks_msec() > deadline:
			fail("the mirror was not ready after 30 seconds")
			break
		await ticks(1)


func _play(setup: Setup, kind: String, score: Score, turn_rate: float) -> void:
	await ticks(1)
	sightings = 0
	_turn_rate = turn_rate
	var start := Time.get_ticks_usec()
	await ticks(setup.timed_ticks)
	score.usec = minf(score.usec, float(Time.get_ticks_usec() - start) / setup.timed_ticks / setup.agents)
	_turn_rate = 0.0
	await ticks(2)
	score.sightings += sightings
	if kind != "inert":
		score.answers.append_array(_carousel.get_children().map(answer_of))
		inspect(kind, _carousel.get_children())
	_carousel.free()
	for target: Node in targets:
		target.free()
	targets = []


## The share of agents that agree, among those for which either side has something to show.
func check_agreement(title: String, expected: Score, actual: Score) -> float:
	var counted := 0
	var wrong := 0
	for index: int in expected.answers.size():
		if expected.answers[index] or actual.answers[index]:
			counted += 1
			wrong += int(not is_same_answer(expected.answers[index], actual.answers[index]))
	# A ray that grazes a corner may fall either way.
	if counted == 0 or wrong > maxf(1.0, 0.01 * counted):
		fail("%s: %d of %d answers differ" % [title, wrong, counted])
	if absi(actual.sightings - expected.sightings) > 2.0 + 0.05 * expected.sightings:
		fail("%s: %d sightings on the move, against %d" % [title, actual.sightings, expected.sightings])
	return 1.0 - float(wrong) / maxi(counted, 1)
