extends Node
## Plays the 3D level twice, carelessly and then carefully, prints the detection signals, and quits.

const MANOR := preload("res://demo/manor/manor.tscn")
const TIME_LIMIT := 240.0

var _mission: Mission


func _ready() -> void:
	print("A careless thief runs at the gate.")
	var is_caught := await _play(CarelessThief.new(), Mission.Outcome.CAUGHT)
	print("\nA careful thief keeps low and watches the guards.")
	var has_escaped := await _play(CarefulThief.new(), Mission.Outcome.ESCAPED)
	get_tree().quit(0 if is_caught and has_escaped else 1)


func _play(thief: Puppeteer, expected: Mission.Outcome) -> bool:
	_mission = MANOR.instantiate()
	add_child(_mission)
	for guard: StealthGuard in _mission.find_children("*", "StealthGuard"):
		_listen_to(guard)
	_mission.alarm.phase_changed.connect(func(_from: int, to: int) -> void: _log("Alarm", "phase %d" % to))
	_mission.add_child(thief)
	while _mission.outcome == Mission.Outcome.UNDECIDED and _mission.seconds < TIME_LIMIT:
		await get_tree().process_frame
	var outcome := _mission.outcome
	_log("Player", Mission.Outcome.find_key(outcome))
	if outcome != expected:
		push_error("The scripted player should have ended %s." % Mission.Outcome.find_key(expected))
	_mission.free()
	get_tree().paused = false
	return outcome == expected


func _listen_to(guard: StealthGuard) -> void:
	var who := guard.owner.name
	guard.target_spotted.connect(func(target: Node3D) -> void: _log(who, "target_spotted(%s)" % target.name))
	guard.target_lost.connect(func(_target: Node3D, last: Vector3) -> void: _log(who, "target_lost at %.1v" % last))
	guard.evidence_found.connect(func(clue: Node3D) -> void: _log(who, "evidence_found(%s)" % clue.name))
	guard.noise_heard.connect(_on_noise_heard.bind(who))
	var meter: SuspicionMeter = guard.get_node(^"SuspicionMeter")
	meter.state_changed.connect(_on_meter_state_changed.bind(who))
	meter.target_detected.connect(func(_target: Node) -> void: _log(who, "target_detected"))
	meter.target_caught.connect(func(_target: Node) -> void: _log(who, "target_caught"))
	var behavior: StealthBehavior = guard.get_node_or_null(^"StealthBehavior")
	if behavior != null:
		behavior.state_changed.connect(_on_behavior_state_changed.bind(who))


func _on_noise_heard(position: Vector3, intensity: float, tag: StringName, _source: Node, who: String) -> void:
	_log(who, "noise_heard(%s) at %.1v, intensity %.2f" % [tag, position, intensity])


func _on_meter_state_changed(previous: int, current: int, who: String) -> void:
	const STATES: Array[String] = ["UNAWARE", "ALERT", "SEARCHING", "CHASE"]
	_log(who, "meter %s -> %s" % [STATES[previous], STATES[current]])


func _on_behavior_state_changed(previous: StringName, current: StringName, who: String) -> void:
	_log(who, "behavior %s -> %s" % [previous, current])


func _log(who: String, what: String) -> void:
	print("%6.2f s  %-9s %s" % [_mission.seconds, who, what])
