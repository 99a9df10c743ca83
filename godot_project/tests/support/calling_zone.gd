extends StealthVisionZone
## Calls back whenever a property is read by name, and as it is freed.

var on_use: Callable


func _get(_property):
	if on_use.is_valid():
		on_use.call()


func _notification(what):
	if what == NOTIFICATION_PREDELETE and on_use.is_valid():
		on_use.call()
