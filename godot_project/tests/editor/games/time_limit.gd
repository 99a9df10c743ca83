@tool
extends Node
## Ends a game whose editor has died, which would otherwise run for ever. In a pause it spares the processor.

const MILLISECONDS := 200_000


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	OS.delay_msec(5 if get_tree().paused else 0)
	if Time.get_ticks_msec() > MILLISECONDS:
		get_tree().quit(1)
