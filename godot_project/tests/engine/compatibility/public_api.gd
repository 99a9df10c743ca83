extends RefCounted
## The public API as ClassDB has it, one line for each fact.

const INTERNAL := ["StealthDebugger", "StealthDock", "StealthDriver", "StealthRelay2D", "StealthRelay3D"]
const SCENES := "res://addons/stealth_kit/scenes/"


static func classes() -> Array:
	var is_ours = func(name): return ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION and name not in INTERNAL
	var names = Array(ClassDB.get_class_list()).filter(is_ours)
	names.sort()
	return names


static func properties(name: String) -> Array:
	return ClassDB.class_get_property_list(name, true).filter(func(info): return info.type != TYPE_NIL)


static func lines() -> Array:
	var facts = []
	for name: String in classes():
		facts.append("%s extends %s" % [name, ClassDB.get_parent_class(name)])
		facts.append_array(_property_lines(name))
		for info in ClassDB.class_get_method_list(name, true):
			if not info.name.begins_with("_") or info.flags & METHOD_FLAG_VIRTUAL:
				var prefix = "static " if info.flags & METHOD_FLAG_STATIC else ""
				facts.append("%s %sfunc %s -> %s" % [name, prefix, _signature(info), _type(info["return"])])
		for info in ClassDB.class_get_signal_list(name, true):
			facts.append("%s signal %s" % [name, _signature(info)])
		for constant in ClassDB.class_get_integer_constant_list(name, true):
			facts.append("%s const %s = %d" % [name, constant, ClassDB.class_get_integer_constant(name, constant)])
	for info in ProjectSettings.get_property_list():
		if info.name.begins_with("stealth_kit/"):
			facts.append("setting %s = %s" % [info.name, var_to_str(ProjectSettings.property_get_revert(info.name))])
	facts.append_array(_scene_lines())
	facts.sort()
	return facts


## The server's defaults are the project settings.
static func _property_lines(name: String) -> Array:
	var fresh = null if name == "StealthServer" or properties(name).is_empty() else ClassDB.instantiate(name)
	var facts = properties(name).map(func(info): return _property_line(name, info, fresh))
	if fresh is Node:
		fresh.free()
	return facts


static func _property_line(owner: String, info: Dictionary, fresh: Object) -> String:
	var default = " = " + var_to_str(fresh.get(info.name)).replace("\n", "") if fresh else ""
	var storage = " (stored)" if info.usage & PROPERTY_USAGE_STORAGE else ""
	return "%s.%s: %s%s%s" % [owner, info.name, _type(info), default, storage]


## Users' scenes refer to the ready-made ones by path, and override their nodes and exported variables by name.
static func _scene_lines() -> Array:
	var facts = []
	for file in DirAccess.get_files_at(SCENES):
		if file.ends_with(".tscn"):
			var state = load(SCENES + file).get_state()
			for i in state.get_node_count():
				facts.append("scene %s has %s" % [file, state.get_node_path(i)])
		elif file.ends_with(".gd") and load(SCENES + file).get_global_name():
			var script = load(SCENES + file)
			var fresh = script.new()
			for info in script.get_script_property_list().filter(func(info): return info.type and info.name[0] != "_"):
				facts.append(_property_line(script.get_global_name(), info, fresh))
			for info in script.get_script_method_list().filter(func(info): return info.name[0] not in "_@"):
				facts.append("%s func %s -> %s" % [script.get_global_name(), _signature(info), _type(info["return"])])
			for info in script.get_script_signal_list():
				facts.append("%s signal %s" % [script.get_global_name(), _signature(info)])
			fresh.free()
	return facts


static func _type(info: Dictionary) -> String:
	if info.type == TYPE_OBJECT:
		return info.class_name
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return type_string(info.type)


static func _signature(info: Dictionary) -> String:
	var parameters = info.args.map(func(argument): return "%s: %s" % [argument.name, _type(argument)])
	for i in info.default_args.size():
		parameters[-1 - i] += " = " + var_to_str(info.default_args[-1 - i])
	return "%s(%s)" % [info.name, ", ".join(parameters)]
