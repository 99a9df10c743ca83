extends "res://tests/support/test_case.gd"
## The base of the tests that play a demo level.

const MANOR := "res://demo/manor/manor.tscn"
const CLOISTER := "res://demo/cloister/cloister.tscn"
const HOUSE := "res://demo/house/house.tscn"
const WAREHOUSE := "res://demo/warehouse/warehouse.tscn"
const ROOFTOPS := "res://demo/rooftops/rooftops.tscn"
const LEVELS := {"2d": CLOISTER, "house": HOUSE, "2d isometric": WAREHOUSE, "2d side-on": ROOFTOPS}

var level: Mission
var player: Node
var hands: Puppeteer


## Starts the level of this variant. Without a thief of its own, the test works the controls through `hands`.
func start(thief := Puppeteer.new()) -> void:
	time_limit = 240.0
	level = load(LEVELS.get(variant, MANOR)).instantiate()
	level.process_mode = Node.PROCESS_MODE_PAUSABLE
	# A hidden cone still detects, and nobody sees these.
	for cone in level.find_children("FovMesh*"):
		cone.hide()
	add_child(level)
	level.get_node("Quicksave").path = "user://test.save"
	DirAccess.remove_absolute("user://test.save")
	player = level.get_node("Player")
	hands = thief
	level.add_child(hands)
	await ticks(3)


## Puts the player at a place on the ground, in metres.
func put(place: Vector2) -> void:
	player.position = place * 32.0 if variant == "2d" else Vector3(place.x, 0, place.y)


## The first node of that class, or of its 2D twin, in a guard's scene.
func part(guard_name: String, type: String) -> Node:
	return level.get_node("Guards/" + guard_name).find_child(type + "*")


func has_ended() -> bool:
	return level.outcome != Mission.Outcome.UNDECIDED


## Unlike the puppeteer's, this works while the game is paused.
func tap(action: StringName) -> void:
	for is_pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
	Input.flush_buffered_events()
