extends "res://tests/support/stage.gd"
## Sightings end when their observer is freed, early enough for handlers to find their scene whole.

var level
var guard
var hud
var player
## For each signal, its name, its target, and how the level's last node was.
var ended := []


func variants():
	return ["3d", "2d"]


func before_each():
	super()
	player = add_character(Vector3(0, 0, -6))
	level = make("Node", {"scene_file_path": "res://level.tscn"})
	guard = add_guard({}, EYE, level)
	var cones = [place(make("FovMesh"), Vector3.ZERO, guard), place(make("FovMesh"), EYE, level)]
	hud = place(make("Marker"), Vector3.ZERO, level)
	guard.target_lost.connect(func(target, _position): note("lost", target))
	for cone in cones:
		cone.target_exited.connect(func(target): note("exited", target))
	for node in cones + [guard, hud]:
		node.owner = level


func note(what, target):
	ended.append([what, target, "freed" if not is_instance_valid(hud) else "in tree" if hud.is_inside_tree() else "alive"])
	if what == "lost":
		check(not guard.can_see(player))


func start(parent = self):
	parent.add_child(level)
	await ticks(5)


func check_all_ended(state):
	await ticks(3)
	ended.sort_custom(func(a, b): return a[0] < b[0])
	check_eq(ended, [["exited", player, state], ["exited", player, state], ["lost", player, state]])


func test_a_guard_is_freed():
	await start()
	guard.free()
	check_eq(ended, [["lost", player, "in tree"], ["exited", player, "in tree"]])


func test_a_level_is_queued_for_deletion():
	await start()
	level.queue_free()
	await check_all_ended("in tree")


func test_a_level_is_removed_and_then_queued():
	await start()
	await get_tree().process_frame
	remove_child(level)
	level.queue_free()
	await check_all_ended("alive")


func test_a_level_from_a_scene_file_is_freed_at_once():
	await start()
	level.free()
	await check_all_ended("in tree")


func test_a_level_made_by_a_script_is_freed_at_once():
	level.scene_file_path = ""
	level.find_children("*", "", true, false).map(func(node): node.owner = null)
	await start()
	level.free()
	await check_all_ended("freed")


func test_the_scene_is_changed():
	await start(get_tree().root)
	get_tree().current_scene = level
	var next = PackedScene.new()
	var empty = Node.new()
	next.pack(empty)
	empty.free()
	get_tree().change_scene_to_packed(next)
	await check_all_ended("in tree")
	get_tree().unload_current_scene()


func test_a_guard_that_is_put_back_by_a_deferred_call_keeps_its_sight():
	await start()
	await get_tree().process_frame
	level.remove_child(guard)
	hud.add_child.call_deferred(guard)
	await ticks(3)
	check_eq(ended, [])


func test_a_part_of_a_level_is_queued_or_freed():
	level.scene_file_path = ""
	await start()
	guard.queue_free()
	await ticks(2)
	check_eq(ended, [["lost", player, "in tree"], ["exited", player, "in tree"]])
	level.free()
	check_eq(ended.slice(2), [["exited", player, "alive"]])


func test_a_level_that_is_reparented_keeps_its_sightings():
	await start()
	level.reparent(place(make("Marker"), Vector3.ZERO))
	await ticks(3)
	check_eq([ended, level.get_child_count()], [[], 3])


func test_a_guard_that_is_given_no_owner_and_reparented_keeps_its_sight():
	await start()
	guard.owner = null
	guard.get_child(0).owner = null
	guard.reparent(hud)
	await ticks(3)
	check_eq(ended, [])


func test_a_level_that_has_lost_its_first_node_is_freed():
	var intro = Node.new()
	level.add_child(intro)
	level.move_child(intro, 0)
	intro.owner = level
	await start()
	intro.free()
	level.free()
	await check_all_ended("in tree")
