class_name Mission
extends Node
## The rules of the demos: take the prize, and reach the exit without being caught.

signal ended(outcome: Outcome)

enum Outcome { UNDECIDED, ESCAPED, CAUGHT }

@export var alarm: StealthAlarm
@export var prize_raises_alarm := true
@export var first_goal := "Steal the jewel"
@export var second_goal := "Get out"
## For a player who is caught.
@export var advice := "Keep low, keep to the dark, and throw stones"

var has_prize := false:
	set = _set_has_prize
var outcome := Outcome.UNDECIDED:
	set = _set_outcome
var seconds := 0.0

@onready var tally: StealthTally = %Tally
@onready var _hud: Hud = %Hud
@onready var _prize: Node = %Prize


func _ready() -> void:
	for meter: SuspicionMeter in find_children("*", "SuspicionMeter"):
		meter.target_caught.connect(_on_target_caught)
	for voice: StealthVoice in find_children("*", "StealthVoice"):
		voice.barked.connect(_hud.show_bark.bind(voice))
	_hud.show_goal(first_goal, false)


func _physics_process(delta: float) -> void:
	seconds += delta
	_hud.show_alarm(alarm.phase, alarm.get_time_left())


func _set_has_prize(value: bool) -> void:
	if value == has_prize:
		return
	has_prize = value
	_prize.set(&"visible", not has_prize)
	_hud.show_goal(second_goal if has_prize else first_goal, has_prize)


func _set_outcome(value: Outcome) -> void:
	outcome = value
	# Guards honour the pause like any other node.
	get_tree().paused = outcome != Outcome.UNDECIDED
	match outcome:
		Outcome.UNDECIDED:
			_hud.hide_ending()
			return
		Outcome.ESCAPED:
			_hud.show_ending("Escaped", "%d seconds, %s" % [seconds, _record()], true)
		Outcome.CAUGHT:
			_hud.show_ending("Caught", advice, false)
	ended.emit(outcome)


func _record() -> String:
	var parts := PackedStringArray(["never seen"] if tally.times_seen == 0 else [])
	for count: String in ["times_seen", "chases", "searches", "alarms", "bodies_found"]:
		if tally.get(count) > 0:
			parts.append("%s: %d" % [count.replace("_", " "), tally.get(count)])
	return ", ".join(parts)


func _on_target_caught(_target: Node) -> void:
	if outcome == Outcome.UNDECIDED:
		outcome = Outcome.CAUGHT


func _on_prize_body_entered(_body: Node) -> void:
	if prize_raises_alarm and not has_prize:
		alarm.raise(_prize.get(&"global_position"))
	has_prize = true


func _on_exit_body_entered(_body: Node) -> void:
	if not has_prize:
		_hud.show_note("Not with empty hands")
	elif outcome == Outcome.UNDECIDED:
		outcome = Outcome.ESCAPED
