class_name Hud
extends CanvasLayer
## The goal, the alarm, the light gem, notes, subtitles and endings, and a red edge that shows how near the player is to
## being found out.

const GOOD := Color(0.5, 1.0, 0.75)
const BAD := Color(1.0, 0.4, 0.35)
const NOTE_TIME := 4.0
const PHASES: Array[String] = ["", "ALERT", "EVASION", "CAUTION"]
## Metres within which a bark gets its subtitle.
const EARSHOT := 16.0
const LINES: Dictionary[StringName, String] = {
	&"notice": "Hm? Who's there?",
	&"hear": "What was that?",
	&"investigate": "I'd better take a look.",
	&"spot": "Thief!",
	&"lose": "Where did they go?",
	&"give_up": "Must have been nothing.",
	&"evidence": "That's not how it was left.",
	&"body": "Somebody's down!",
	&"call": "Help! Over here!",
}

## The player's [StealthTarget] or [StealthTarget2D].
@export var target: Node

var _fades: Dictionary[Label, Tween] = {}

@onready var _danger: TextureRect = %Danger
@onready var _goal: Label = %Goal
@onready var _alarm: Label = %AlarmPhase
@onready var _subtitle: Label = %Subtitle
@onready var _note: Label = %Note
@onready var _prompt: Label = %Prompt
@onready var _ending: Control = %Ending
@onready var _verdict: Label = %Verdict
@onready var _detail: Label = %Detail


func _ready() -> void:
	(%LightGem as StealthLightGem).target = target


func _process(delta: float) -> void:
	var suspicion: float = target.call(&"get_highest_suspicion")
	_danger.modulate.a = move_toward(_danger.modulate.a, smoothstep(35.0, 100.0, suspicion), 2.0 * delta)


func show_goal(text: String, is_urgent: bool) -> void:
	_goal.text = text
	_goal.modulate = BAD if is_urgent else Color.WHITE


func show_prompt(action: String) -> void:
	_prompt.text = "" if action.is_empty() else "[E] " + action


func show_alarm(phase: int, seconds_left: float) -> void:
	var is_timed := phase == StealthAlarm.PHASE_EVASION or phase == StealthAlarm.PHASE_CAUTION
	_alarm.text = "%s  %d" % [PHASES[phase], ceili(seconds_left)] if is_timed else PHASES[phase]


func show_note(text: String) -> void:
	_show_briefly(_note, text)


func show_bark(kind: StringName, voice: StealthVoice) -> void:
	var guard := voice.get_parent()
	if guard.get(&"global_position").distance_to(target.get(&"global_position")) < EARSHOT:
		_show_briefly(_subtitle, "%s: %s" % [guard.get_parent().name, LINES[kind]])


func show_ending(verdict: String, detail: String, is_good: bool) -> void:
	_verdict.text = verdict
	_verdict.modulate = GOOD if is_good else BAD
	_detail.text = detail
	_ending.show()


func hide_ending() -> void:
	_ending.hide()


func _show_briefly(label: Label, text: String) -> void:
	label.text = text
	label.modulate.a = 1.0
	if _fades.has(label):
		_fades[label].kill()
	_fades[label] = create_tween()
	_fades[label].tween_property(label, ^"modulate:a", 0.0, 0.5).set_delay(NOTE_TIME)
