class_name Hud
extends CanvasLayer
## The goal, the light gem, notes and endings, and a red edge that shows how near the player is to being found out.

const GOOD := Color(0.5, 1.0, 0.75)
const BAD := Color(1.0, 0.4, 0.35)
const NOTE_TIME := 4.0

## The player's [StealthTarget] or [StealthTarget2D].
@export var target: Node

var _note_fade: Tween

@onready var _danger: TextureRect = %Danger
@onready var _goal: Label = %Goal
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


func show_note(text: String) -> void:
	_note.text = text
	_note.modulate.a = 1.0
	if _note_fade != null:
		_note_fade.kill()
	_note_fade = create_tween()
	_note_fade.tween_property(_note, ^"modulate:a", 0.0, 0.5).set_delay(NOTE_TIME)


func show_ending(verdict: String, detail: String, is_good: bool) -> void:
	_verdict.text = verdict
	_verdict.modulate = GOOD if is_good else BAD
	_detail.text = detail
	_ending.show()


func hide_ending() -> void:
	_ending.hide()
