extends Logger
## Calls back for each warning and error on the main thread. Godot 4.4 has no Logger, and cannot load this.

var on_message: Callable


func _log_error(_function, _file, _line, _code, _rationale, _notify, _type, _traces):
	if on_message.is_valid() and OS.get_thread_caller_id() == OS.get_main_thread_id():
		on_message.call()
