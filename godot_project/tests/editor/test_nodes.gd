@tool
extends "res://tests/editor/editor_case.gd"
## Every stealth node in one sound level: it stays as it is, and each fault shows a warning until it is mended.


func variants() -> Array:
	return ["3d", "2d"]


## Adds the class of this dimension. [param kind] is its name with no suffix.
func _add(parent: Node, kind: String, node_name: String, metres_ahead := 0.0) -> Node:
	var suffix := variant.to_upper()
	var node: Node = ClassDB.instantiate(kind + suffix if ClassDB.class_exists(kind + suffix) else kind)
	if node is Node2D:
		node.position.x = metres_ahead * 32
	elif node is Node3D:
		node.position.z = -metres_ahead
	return Props.add(parent, node, node_name)


func _add_shape(parent: Node) -> void:
	_add(parent, "CollisionShape", "Shape").shape = CircleShape2D.new() if variant == "2d" else CapsuleShape3D.new()


func before_each() -> void:
	var level: Node = Node2D.new() if variant == "2d" else Node3D.new()
	var enemy := _add(level, "CharacterBody", "Enemy")
	_add_shape(enemy)
	var guard := _add(enemy, "StealthGuard", "Guard")
	guard.extra_zones = [StealthVisionZone.new()] as Array[StealthVisionZone]
	guard.extra_zones[0].distance = guard.view_distance
	_add(guard, "SuspicionMeter", "Meter")
	_add(guard, "FovMesh", "Cone")
	var behavior := _add(guard, "StealthBehavior", "Behavior")
	var script := GDScript.new()
	script.source_code = "extends StealthState\n"
	script.reload()
	_add(behavior, "StealthState", "Nap").set_script(script)
	behavior.route = _add(level, "Node", "Route")
	_add(behavior.route, "StealthWaypoint", "Stop", 4)
	var player := _add(level, "CharacterBody", "Player", 3)
	_add_shape(player)
	_add(player, "StealthTarget", "Target")
	_add(player, "NoiseEmitter", "Noise")
	_add(level, "StealthEvidence", "Evidence", 2)
	_add_shape(_add(level, "StealthCover", "Cover", -5))
	var door := _add(level, "StealthDoor", "Door", 6)
	door.leaf = _add(door, "Node", "Leaf")
	door.leaf.position = Vector2(0, -19) if variant == "2d" else Vector3(-0.6, 0, 0)
	_add(level, "StealthHidingSpot", "Locker", -2)
	_add_shape(_add(level, "StealthRestrictedArea", "Vault", -7))
	_add(level, "StealthAlarm", "Alarm")
	_add(level, "StealthTally", "Tally")
	_add(guard, "StealthVoice", "Voice")
	_add(guard, "StealthAnimator", "Animator")
	var clips: AnimationPlayer = _add(enemy, "AnimationPlayer", "Clips")
	clips.add_animation_library("", AnimationLibrary.new())
	for clip in ["idle", "walk"]:
		clips.get_animation_library("").add_animation(clip, Animation.new())
	if variant == "3d":
		Props.region(level, [Rect2(-9, -9, 18, 18)])
	else:
		var polygon := NavigationPolygon.new()
		polygon.vertices = [Vector2(-300, -300), Vector2(300, -300), Vector2(300, 300), Vector2(-300, 300)]
		polygon.add_polygon([0, 1, 2, 3])
		_add(level, "NavigationRegion", "Region").navigation_polygon = polygon
	await open(level)


func _warnings(path: String) -> String:
	var node := scene.get_node(path)
	var own := StealthLevelTools.audit(scene).filter(func(finding): return finding.node == node)
	return " ".join(own.map(func(finding): return finding.message))


## Waits until the scene dock has, or has not, a warning sign with this text in its tip.
func _dock_comes_to(text: String, warns: bool) -> bool:
	var scene_dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var editor := scene_dock.find_children("*", "SceneTreeEditor", true, false).filter(
		func(it): return it.is_visible_in_tree()
	)
	var tree: Tree = editor[0].find_children("*", "Tree", false, false)[0]
	var deadline := Time.get_ticks_msec() + 10000
	while (text in _tips(tree)) != warns and Time.get_ticks_msec() < deadline:
		OS.delay_msec(20)
		await frames(1)
	return (text in _tips(tree)) == warns


func _tips(tree: Tree) -> String:
	var tips := ""
	var item := tree.get_root()
	while item:
		for button in item.get_button_count(0):
			tips += item.get_button_tooltip_text(0, button).replace("\n    ", " ")
		item = item.get_next_in_tree()
	return tips


func test_nothing_simulates_and_saving_adds_nothing() -> void:
	var written := FileAccess.get_file_as_string(scene.scene_file_path)
	var guard := scene.get_node("Enemy/Guard")
	var events := [record(guard.target_spotted), record(guard.noise_heard), record(guard.evidence_found)]
	await select(["Enemy/Guard"])
	scene.get_node("Player/Noise").emit_noise()
	await seconds(1.0)
	check_eq(events, [[], [], []])
	check_eq(guard.get_node("Meter").suspicion, 0.0)
	check_eq(scene.get_node("Enemy").position.length(), 0.0)
	check_eq(steps(), 0)
	# The editor gives the file a UID in its first line, and may number the nodes and resources anew.
	var ids := RegEx.create_from_string('^.*|unique_id=\\d+|_\\w{5}"')
	check_eq(ids.sub(save(), "", true), ids.sub(written, "", true))
	await save_and_reload()
	check_eq(ids.sub(save(), "", true), ids.sub(written, "", true), "after a reload")


func test_doors_and_hiding_spots_have_a_gizmo_and_stay_as_they_are() -> void:
	var door := scene.get_node("Door")
	var shut: Variant = door.leaf.transform
	door.is_open = true
	await seconds(1.0)
	check_eq(door.leaf.transform, shut, "a scene is saved with its leaves shut")
	if variant == "3d":
		check_eq([door.get_gizmos().size(), scene.get_node("Locker").get_gizmos().size()], [1, 1])


func test_a_bad_value_warns_until_it_is_mended() -> void:
	allow_message("alert_revert_threshold")
	check_eq(StealthLevelTools.audit(scene).map(func(finding): return finding.message), [])
	var faults := [
		["Enemy/Guard", "Enemy/Guard", "obstacle_mask", 0, "obstacle_mask is empty"],
		["Enemy/Guard", "Enemy/Guard", "target_mask", 0, "target_mask is empty"],
		["Enemy/Guard/Meter", "Enemy/Guard/Meter", "alert_revert_threshold", 40, "alert_revert_threshold"],
		["Enemy/Guard/Behavior", "Region", "navigation_layers", 2, "no navigation mesh"],
		["Door", "Door", "width", 0.1, "may miss the door"],
		["Door", "Door/Leaf", "position", Vector2.ZERO if variant == "2d" else Vector3.ZERO, "revolving door"],
		["Locker", "Locker", "position", Vector2(330, 0) if variant == "2d" else Vector3(0, 0, -10.5), "can check it"],
		["Vault", "Vault", "allowed_disguises", PackedStringArray(["cook "]), "a space at one end"],
		["Alarm", "Alarm", "exits", scene.get_node("Evidence"), "no exit is watched"],
		["Enemy/Guard/Voice", "Enemy/Guard/Voice", "lines", {"shout": []}, "never said"],
		["Enemy/Guard/Animator", "Enemy/Guard/Animator", "walk_clip", &"stroll", "no such clip"],
	]
	if variant == "3d":
		faults.append(["Enemy/Guard", "Enemy/Guard", "position", Vector3.DOWN, "floor height"])
		faults.append(["Enemy/Guard/Cone", "Enemy/Guard", "rotation", Vector3(-0.6, 0, 0), "flat fan"])
	for fault: Array in faults:
		var node := scene.get_node(fault[1])
		var manager := EditorInterface.get_editor_undo_redo()
		manager.create_action("Break")
		manager.add_do_property(node, fault[2], fault[3])
		manager.add_undo_property(node, fault[2], node.get(fault[2]))
		manager.commit_action()
		check(fault[4] in _warnings(fault[0]), fault[4])
		check(await _dock_comes_to(fault[4], true), fault[4] + " in the scene dock")
		await undo()
		check_eq(_warnings(fault[0]), "", fault[4] + " mended")
		check(await _dock_comes_to(fault[4], false), fault[4] + " gone from the scene dock")


func test_a_node_in_the_wrong_place_warns_until_it_is_back() -> void:
	for fault: Array in [
		["Player/Target", "Enemy/Guard", "no target"],
		["Route/Stop", "Enemy/Guard/Behavior", "route is empty"],
		["Enemy/Guard/Meter", "Meter", "parent is not a guard"],
		["Enemy/Guard/Behavior", "Behavior", "parent is not a StealthGuard"],
		["Enemy/Guard/Voice", "Voice", "parent is not a guard"],
		["Enemy/Guard/Animator", "Animator", "parent is not a guard"],
	]:
		var node := scene.get_node(fault[0])
		var parent := node.get_parent()
		parent.remove_child(node)
		if node.name == fault[1]:
			Props.add(scene, node)
		check(fault[2] in _warnings(fault[1]), fault[2])
		check(await _dock_comes_to(fault[2], true), fault[2] + " in the scene dock")
		if node.get_parent():
			scene.remove_child(node)
		node.owner = null
		Props.add(parent, node)
		check_eq(StealthLevelTools.audit(scene).size(), 0, fault[2] + " mended")
		check(await _dock_comes_to(fault[2], false), fault[2] + " gone from the scene dock")
