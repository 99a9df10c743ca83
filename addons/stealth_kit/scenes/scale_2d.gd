@tool
extends Node
## Fits a ready-made 2D scene, which is drawn at 32 pixels to the metre, to [member StealthServer.pixels_per_meter].
##
## It is the scene's last node, and acts as the scene is made. A value that you have changed is left as it is.

const _DRAWN_AT := 32.0

## The properties that are lengths, with the values that the scene gives them.
@export var lengths: Dictionary[NodePath, Variant] = {}

## What it has changed: each as a node, a property, the value before and the value after.
var _changes: Array[Array] = []


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_PARENTED, NOTIFICATION_EDITOR_POST_SAVE:
			_apply()
		# A scene that held scaled values would not follow the setting.
		NOTIFICATION_EDITOR_PRE_SAVE:
			_restore()


func _apply() -> void:
	var factor := StealthServer.pixels_per_meter / _DRAWN_AT
	if factor == 1.0:
		return
	for path: NodePath in lengths:
		var node := get_node_or_null(NodePath(path.get_concatenated_names()))
		var property := NodePath(path.get_concatenated_subnames())
		if node == null or not is_same(node.get_indexed(property), lengths[path]):
			continue
		var holder: Variant = node.get(path.get_subname(0))
		if holder is Resource and not holder.resource_local_to_scene:
			_change(node, NodePath(path.get_subname(0)), holder.duplicate())
		_change(node, property, lengths[path] * factor)


func _change(node: Node, property: NodePath, value: Variant) -> void:
	var before: Variant = node.get_indexed(property)
	node.set_indexed(property, value)
	_changes.append([node, property, before, node.get_indexed(property)])


func _restore() -> void:
	while not _changes.is_empty():
		var change: Array = _changes.pop_back()
		if is_instance_valid(change[0]) and is_same(change[0].get_indexed(change[1]), change[3]):
			change[0].set_indexed(change[1], change[2])
		elif not _changes.is_empty() and _changes[-1][0] == change[0] and _changes[-1][2] is Resource:
			# The copy of the resource has been edited, and is the user's now.
			_changes.pop_back()
