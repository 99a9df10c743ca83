@icon("../icons/StealthIndicator.svg")
class_name StealthIndicator
extends Node
## The badge over a guard's head: a ring that fills with suspicion around a "?", which becomes a "!" in a chase.
##
## Add indicator.tscn or indicator_2d.tscn under a guard that has a [SuspicionMeter]. It is hidden while the guard
## is not enabled, and at no suspicion. It follows signals, and does no work while nothing changes.

## The meter to show. With none, it is the first one beside this node.
@export var meter: SuspicionMeter:
	set = _set_meter
## The material that draws the badge. Each guard gets a copy of its own. It is null in an export with stripped visuals.
@export var badge: ShaderMaterial

@export_group("Colors")
## While suspicion is below the meter's alert threshold.
@export var unaware_color := Color(0.92, 0.95, 1.0)
## While the meter is ALERT.
@export var alert_color := Color(1.0, 0.84, 0.25)
## While the meter is SEARCHING.
@export var searching_color := Color(1.0, 0.55, 0.15)
## While the meter is CHASE.
@export var chase_color := Color(1.0, 0.22, 0.2)

var _is_searching := false
## Until then, the material may be shared with other guards.
var _has_own_badge := false


func _ready() -> void:
	set_process(false)
	if meter == null:
		meter = get_parent().find_children("*", "SuspicionMeter", false, false).pop_front()
	if meter == null:
		push_warning("%s: there is no SuspicionMeter beside it to show. Add one, or set `meter`." % get_path())
		set(&"visible", false)
		return
	# Being local to the scene does not cover a guard that is made with duplicate().
	var slot := &"material" if is_class("CanvasItem") else &"material_override"
	if badge != null and get(slot) == badge:
		badge = badge.duplicate()
		set(slot, badge)
	_has_own_badge = true
	for behavior: Node in get_parent().get_children():
		if behavior is StealthBehavior or behavior is StealthBehavior2D:
			behavior.connect(&"state_changed", _on_behavior_changed)
	_refresh()


## Runs only while the meter is out of the tree, where no signal tells that it is freed. The scenes process always,
## since a game may stop the body.
func _process(_delta: float) -> void:
	_update_visibility()


func _set_meter(value: SuspicionMeter) -> void:
	if is_instance_valid(meter):
		meter.suspicion_changed.disconnect(_refresh.unbind(1))
		meter.state_changed.disconnect(_refresh.unbind(2))
		meter.tree_exiting.disconnect(set_process.bind(true))
	meter = value
	if meter != null:
		meter.suspicion_changed.connect(_refresh.unbind(1))
		meter.state_changed.connect(_refresh.unbind(2))
		meter.tree_exiting.connect(set_process.bind(true))
	_refresh()


## The meter stays full during a search, but the player should see that the guard has lost them.
func _on_behavior_changed(_previous: StringName, current: StringName) -> void:
	_is_searching = current == &"search"
	_refresh()


func _update_visibility() -> void:
	var is_suspicious := is_instance_valid(meter) and meter.suspicion > 0.0
	var guard := meter.get_parent() if is_suspicious else null
	var is_knocked_out := false
	if guard is StealthGuard or guard is StealthGuard2D:
		is_knocked_out = not guard.get(&"enabled")
		if not guard.is_connected(&"enabled_changed", _update_visibility):
			guard.connect(&"enabled_changed", _update_visibility)
	# By name, since this one script serves a 3D node and a 2D one.
	set(&"visible", is_suspicious and not is_knocked_out)
	set_process(is_suspicious and not meter.is_inside_tree())


func _refresh() -> void:
	if not _has_own_badge:
		return
	_update_visibility()
	if badge == null or not is_instance_valid(meter):
		return
	var colors: Array[Color] = [unaware_color, alert_color, searching_color, chase_color]
	var state := mini(meter.state, SuspicionMeter.SEARCHING) if _is_searching else meter.state
	badge.set_shader_parameter(&"fill", meter.suspicion / maxf(meter.chase_threshold, 1.0))
	badge.set_shader_parameter(&"exclaims", state == SuspicionMeter.CHASE)
	badge.set_shader_parameter(&"tint", colors[state])
