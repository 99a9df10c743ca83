extends "sample_case.gd"
## The C# cannot be run here. These check the names that it quotes, and the lookup of methods that it relies on.
## Needs: RegEx

## The class that each variable of the samples holds.
const HELD := {
	"guard": "StealthGuard",
	"meter": "SuspicionMeter",
	"behavior": "StealthBehavior",
	"emitter": "NoiseEmitter",
	"server": "StealthServer",
}

var _code := ""
var _checked := []


func _matches(pattern: String) -> Array:
	var found := RegEx.create_from_string(pattern).search_all(_code)
	check(not found.is_empty(), "the page has " + pattern)
	return found.map(func(each: RegExMatch) -> PackedStringArray: return each.strings)


func _has_member(kind: String, use: String, member: String) -> bool:
	match use:
		"Get", "Set":
			return ClassDB.class_get_property_list(kind).any(func(it: Dictionary) -> bool: return it.name == member)
		"Connect":
			return ClassDB.class_has_signal(kind, member)
		"ClassGetIntegerConstant":
			return ClassDB.class_has_integer_constant(kind, member)
	return ClassDB.class_has_method(kind, member)


func _check_member(kind: String, use: String, member: String) -> void:
	check(_has_member(kind, use, member), "%s of %s.%s" % [use, kind, member])
	_checked.append_array([kind, member])


func _script(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	check_eq(script.reload(), OK)
	return script


func test_every_quoted_name_exists() -> void:
	for part in FileAccess.get_file_as_string(MANUAL.path_join("csharp.md")).split("```csharp\n").slice(1):
		_code += part.get_slice("```", 0)
	for cached: PackedStringArray in _matches('StringName (\\w+) = ("\\w+")'):
		_code = _code.replace("(" + cached[1], "(" + cached[2])
	for use: PackedStringArray in _matches('_?(\\w+)\\.(Get|Set|Call|Connect)\\("(\\w+)"'):
		_check_member(HELD[use[1]], use[2], use[3])
	for use: PackedStringArray in _matches('ClassDB\\.(\\w+)\\("(\\w+)", "(\\w+)"'):
		_check_member(use[2], use[1], use[3])
	for use: PackedStringArray in _matches('var (\\w+) = [\\w.<>]+\\("((?:\\w+/)?(\\w+))"\\)'):
		check_eq(use[3], HELD[use[1]])
		check(Array(use[2].split("/")).all(ClassDB.class_exists), use[2])
		_checked.append(use[2])
	for use: PackedStringArray in _matches('GetSingleton\\("(\\w+)"'):
		check(Engine.has_singleton(use[1]), use[1])
	for use: PackedStringArray in _matches('(\\w+)\\.Connect\\("(\\w+)", Callable.From<([^>]+)>'):
		var arguments: Array = ClassDB.class_get_signal(HELD[use[1]], use[2]).args
		check_eq(", ".join(arguments.map(func(it: Dictionary) -> String: return it.class_name)), use[3], use[2])
	for quoted: PackedStringArray in _matches('"([^"]*)"'):
		check(quoted[1] in _checked, "nothing checks " + quoted[0])


func test_a_static_method_is_called_through_class_db() -> void:
	var heard := record(add_guard({}, EYE, level).noise_heard)
	await settle()
	ClassDB.class_call_static("NoiseEmitter", "emit_at", self, Vector3.ZERO, 8.0)
	await ticks(2)
	check_eq(heard.size(), 1)


func test_methods_are_found_in_scripts_that_extend_only_godots_classes() -> void:
	await lay_out_hall()
	var sentry := add_walker(Vector2.ZERO)
	var heard := record(sentry.guard.noise_heard)
	var rules := "extends Node3D\nfunc _modify_rate(_a, _b): return 0.0\nfunc _modify_noise(_a, _b, _c): return 0.0"
	sentry.guard.set_script(_script(rules))
	var state: Node = make("StealthState", {"name": "Stunned"})
	var methods := [
		"extends Node\nvar calls := []",
		"func _enter(): calls.append('enter')",
		"func _tick(_delta): get_parent().call('resume')",
		"func _exit(): calls.append('exit')",
	]
	state.set_script(_script("\n".join(methods)))
	sentry.behavior.add_child(state)
	var player := add_intruder(0, -4)
	await settle()
	make_noise(0, 2)
	sentry.behavior.change_state(&"stunned")
	await seconds(1.0)
	check_eq([sentry.guard.can_see(player), sentry.meter.suspicion, heard], [true, 0.0, []])
	check_eq([state.calls, sentry.states], [["enter", "exit"], ["stunned", "patrol"]])
