class_name Quicksave
extends Node
## Saves and loads its parent level. Stealth Kit saves the guards, doors, lamps and alarm; the game saves the rest.
##
## The rest is every node of the group "saved", with the properties listed in its metadata entry "saved". A node
## that has something to drop, such as a stone in flight, does so in a method named before_load.

signal noted(text: String)

@export var path := "user://quicksave.dat"

@onready var _mission: Mission = get_parent()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"quicksave") and _mission.outcome == Mission.Outcome.UNDECIDED:
		noted.emit("Saved" if save_game() == OK else "Could not write " + path)
	elif event.is_action_pressed(&"quickload"):
		var error := load_game()
		noted.emit("Loaded" if error == OK else "Nothing to load: " + error_string(error).to_lower())


func save_game() -> Error:
	var values: Dictionary[String, Variant] = {}
	for property: NodePath in _saved_properties():
		values[String(property)] = _mission.get_node(property).get(property.get_subname(0))
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var is_written := file.store_var({"values": values, "guards": StealthServer.save_state(_mission)})
	return OK if is_written else ERR_FILE_CANT_WRITE


func load_game() -> Error:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return FileAccess.get_open_error()
	var saved: Variant = file.get_var()
	if not (saved is Dictionary and saved.get("values") is Dictionary and saved.get("guards") is String):
		return ERR_FILE_CORRUPT
	_mission.propagate_call(&"before_load")
	var values: Dictionary = saved["values"]
	for property: NodePath in _saved_properties():
		if values.has(String(property)):
			_mission.get_node(property).set(property.get_subname(0), values[String(property)])
	_mission.propagate_notification(NOTIFICATION_RESET_PHYSICS_INTERPOLATION)
	return StealthServer.load_state(_mission, saved["guards"]) as Error


## Paths such as "Player:transform".
func _saved_properties() -> Array[NodePath]:
	var properties: Array[NodePath] = []
	for node: Node in get_tree().get_nodes_in_group(&"saved"):
		if node == _mission or _mission.is_ancestor_of(node):
			for property: String in node.get_meta(&"saved"):
				properties.append(NodePath("%s:%s" % [_mission.get_path_to(node), property]))
	return properties
