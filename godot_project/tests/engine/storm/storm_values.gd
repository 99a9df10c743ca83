extends RefCounted
## Ordinary and absurd values of any type that the public API takes.

const CallingZone := preload("res://tests/support/calling_zone.gd")
const ABSURD_NUMBERS := [NAN, INF, -INF, -1.0, 0.0, 1e-30, 1e30, -1e30, 360.0, 1e6]
const ABSURD_INTEGERS := [-1, 0, 1 << 31, 1 << 62, -(1 << 62), 100_000]
const NAMES := ["", "red", "blue", "patrol", "alert", "search", "chase", "return", "idle", "flee", "nonsense", "\n{["]
const BARKS := ["spot", "hear", "give_up", "nonsense"]

var random := RandomNumberGenerator.new()
var metre := 1.0
## Live nodes to choose arguments from.
var nodes: Callable
## What scripted resources call when the engine runs them.
var interrupt: Callable


func pick(choices: Array) -> Variant:
	return null if choices.is_empty() else choices[random.randi() % choices.size()]


func is_absurd() -> bool:
	return random.randf() < 0.2


func number(most: float) -> float:
	return pick(ABSURD_NUMBERS) if is_absurd() else random.randf() * most


func coordinate() -> float:
	return pick(ABSURD_NUMBERS) if random.randf() < 0.05 else random.randf_range(-9, 9) * metre


## A value for a property or an argument, as ClassDB describes it.
func of(info: Dictionary) -> Variant:
	var value: Variant = null
	match info.type:
		TYPE_BOOL:
			value = random.randf() < 0.7
		TYPE_INT:
			value = pick(ABSURD_INTEGERS) if is_absurd() else random.randi() % 4
		TYPE_FLOAT:
			value = number(pick([0.2, 2.0, 20.0 * metre, 100.0]))
		TYPE_STRING, TYPE_STRING_NAME:
			value = pick(BARKS if info.name in ["kind", "speaking"] else NAMES)
		TYPE_PACKED_STRING_ARRAY:
			value = PackedStringArray([pick(NAMES), pick(NAMES)])
		TYPE_NODE_PATH:
			value = NodePath(pick(["", ".", "..", "../..", "nonsense"]))
		TYPE_DICTIONARY:
			value = {pick(BARKS + [7]): pick([AudioStreamWAV.new(), [AudioStreamWAV.new(), null], [], 3])}
		TYPE_NIL:
			value = of({"type": pick([TYPE_VECTOR2, TYPE_VECTOR3, TYPE_OBJECT, TYPE_OBJECT]), "class_name": "Node"})
		TYPE_VECTOR2:
			value = Vector2(coordinate(), coordinate())
		TYPE_VECTOR3:
			value = Vector3(coordinate(), number(2), coordinate())
		TYPE_RID:
			value = pick([RID(), RID(), rid_from_int64(random.randi()), pick(NavigationServer3D.get_maps() + [RID()])])
		TYPE_COLOR:
			value = Color(number(1), number(1), number(1), number(1))
		TYPE_ARRAY:
			value = range(pick([0, 1, 2, 20])).map(func(_i): return _zone())
		TYPE_OBJECT:
			value = _object(info.class_name if info.class_name else info.get("hint_string", ""))
	return value


func _zone() -> StealthVisionZone:
	var zone := StealthVisionZone.new() if random.randf() < 0.5 else CallingZone.new()
	if zone is CallingZone:
		zone.on_use = interrupt
	for property in ["distance", "angle", "vertical_angle", "sensitivity"]:
		zone.set(property, number(200))
	return null if is_absurd() else zone


func _object(class_wanted: String) -> Object:
	if is_absurd():
		return null
	if "Material" in class_wanted:
		return ShaderMaterial.new()
	return pick(nodes.call().filter(func(node): return node.is_class(class_wanted)))
