extends "../level/house.gd"
## A save that 0.2 wrote in the middle of a hunt, with every kind of part in it.

const FIXTURE := "res://tests/engine/compatibility/fixtures/save_0.2_%s.json"
const SCENES := "res://addons/stealth_kit/scenes/"


func variants() -> Array:
	return ["3d physics", "2d physics"]


## The level that the fixtures were saved from.
func build_level() -> void:
	(await lay_out_rooms([0.0, 5.0]))[0].name = "Door"
	level.find_children("*", "StealthDoor2D" if is_2d else "StealthDoor", false, false)[1].name = "Vault"
	for kind in ["Alarm", "Tally"]:
		level.add_child(make("Stealth" + kind, {"name": kind}))
	place(make("StealthHidingSpot", {"name": "Locker"}), Vector3(-9, 0, -9))
	place(load(SCENES + ("lamp_2d.tscn" if is_2d else "lamp.tscn")).instantiate(), Vector3(9, 0, -9)).name = "Lamp"
	add_evidence(-7, 2, {"name": "Body", "is_body": true, "active": false})
	add_intruder(9, -5, {"disguise": &"cook"}).name = "Player"
	add_intruder(-9, -5).name = "Friend"
	var posts := {"Chaser": Vector2(3, 9), "Finder": Vector2(-7, 9), "Servant": Vector2(9, 9)}
	for post: String in posts:
		var sentry := add_sentry(posts[post].x, posts[post].y, {"name": "Behavior", "squad": &"a"})
		sentry.body.name = post
		sentry.guard.name = "Guard"
		sentry.meter.per_target = true
		sentry.guard.accepted_disguises = ["cook"]
		sentry.behavior.role = StealthBehavior.ROLE_CIVILIAN if post == "Servant" else StealthBehavior.ROLE_GUARD


func _fixture() -> String:
	return FileAccess.get_file_as_string(FIXTURE % variant.left(2))


func test_it_opens_whole() -> void:
	await build_level()
	check_eq(StealthServer.load_state(level, _fixture()), OK)
	var tally: StealthTally = level.get_node("Tally")
	check_eq([tally.times_seen, tally.chases, tally.searches, tally.alarms, tally.bodies_found], [1, 1, 1, 1, 1])
	check_eq([level.get_node("Door").is_open, level.get_node("Vault").locked], [true, true])
	check_eq([level.get_node("Lamp").is_lit, level.get_node("Alarm").phase], [false, StealthAlarm.PHASE_ALERT])
	check_eq(level.get_node("Locker").get_occupant(), level.get_node("Friend"))
	check(level.get_node("Finder/Guard").is_wary())
	check(level.get_node("Chaser/Guard").get_suspicion_of(level.get_node("Player")) >= 85.0)
	check_eq(level.get_node("Chaser/Guard/Behavior").state, &"chase")


func test_all_that_was_loaded_is_saved_again() -> void:
	await build_level()
	var loaded: Dictionary = JSON.parse_string(_fixture())
	for post: String in loaded.guards:
		var axes: Array = loaded.guards[post].behavior.walker.position
		var body: Node = level.get_node(post).get_parent()
		body.position = Vector2(axes[0], axes[2]) if is_2d else Vector3(axes[0], axes[1], axes[2])
	StealthServer.load_state(level, _fixture())
	var saved: Dictionary = JSON.parse_string(StealthServer.save_state(level))
	check_eq(loaded.parts.size(), 7, "the parts of the fixture")
	_check_holds(saved, loaded, "")


## Later versions may save more.
func _check_holds(saved: Variant, loaded: Variant, path: String) -> void:
	if loaded is Dictionary and saved is Dictionary:
		for key in loaded.keys().filter(func(key): return key != "version"):
			_check_holds(saved.get(key), loaded[key], path + "/" + key)
	elif loaded is Array and saved is Array and check_eq(saved.size(), loaded.size(), path):
		for index in loaded.size():
			_check_holds(saved[index], loaded[index], "%s/%d" % [path, index])
	elif loaded is float and saved is float:
		check_near(saved, loaded, 0.001, path)
	else:
		check_eq(saved, loaded, path)
