extends "res://benchmark/support/contest.gd"
## Guards that look for targets in every tick, with a meter and a listener each.
##
## "script" loops over all targets, and "script_overlap" asks physics for the near ones.

const ScriptGuard := preload("res://benchmark/rivals/guard.gd")
const ScriptGuard2D := preload("res://benchmark/rivals/guard_2d.gd")
const GUARDS_PER_TILE := 100
const TARGETS_PER_TILE := 4
## With more targets than this, a loop over them all has no chance against an overlap query.
const MOST_TARGETS_TO_LOOP_OVER := 100


func setup_for(guards: int) -> Setup:
	var setup := Setup.new(guards, GUARDS_PER_TILE)
	setup.targets_per_tile = TARGETS_PER_TILE
	setup.timed_ticks = 10 if quick else clampi(roundi(60_000.0 / guards), 15, 600)
	setup.rounds = 3 if guards > 1000 else 5
	return setup


func run_beside_script(counts: Array[int]) -> void:
	for guards: int in counts:
		var setup := setup_for(guards)
		var target_count := setup.tiles * setup.targets_per_tile
		var kinds: Array[String] = ["script_overlap", "live", "mirrored"]
		if target_count <= MOST_TARGETS_TO_LOOP_OVER:
			kinds.push_front("script")
		var title := "%d guards, %d targets" % [guards, target_count]
		compare(title, await measure(setup, kinds), {"guards": guards, "targets": target_count})


func make_agent(kind: String) -> Node:
	if kind == "inert":
		return Node2D.new() as Node if is_2d else Node3D.new()
	var guard: Node
	if kind.begins_with("script"):
		guard = ScriptGuard2D.new() as Node if is_2d else ScriptGuard.new()
		if kind == "script":
			(guard.get(&"targets") as Array).assign(targets)
	else:
		guard = StealthGuard2D.new() as Node if is_2d else StealthGuard.new()
		guard.set(&"close_distance", 0.0)
		guard.add_child(SuspicionMeter.new())
	guard.connect(&"target_spotted", _on_target_spotted)
	return guard


func make_target(kind: String) -> Node:
	var parts := ["CharacterBody3D", "CollisionShape3D", "SphereShape3D", "StealthTarget", "Marker3D"]
	if is_2d:
		parts = ["CharacterBody2D", "CollisionShape2D", "CircleShape2D", "StealthTarget2D", "Marker2D"]
	var body: Node = ClassDB.instantiate(parts[0])
	body.set(&"collision_layer", 2)
	body.set(&"collision_mask", 0)
	body.add_child(ClassDB.instantiate(parts[1]))
	body.get_child(0).set(&"shape", ClassDB.instantiate(parts[2]))
	if kind in ["live", "mirrored"]:
		# One sight point, as the script has.
		body.add_child(ClassDB.instantiate(parts[3]))
		body.get_child(1).add_child(ClassDB.instantiate(parts[4]))
	return body


## The targets that it sees, by index; nonsense if its meter has not risen.
func answer_of(guard: Node) -> Variant:
	var seen: Array[int] = []
	for target: Node in guard.call(&"get_visible_targets"):
		seen.append(targets.find(target))
	seen.sort()
	var meter := guard.get_child(0) if guard.get_child_count() > 0 else guard
	if not seen.is_empty() and meter.get(&"suspicion") == 0.0:
		seen.append(-1)
	return seen


func _on_target_spotted(_target: Node) -> void:
	sightings += 1
