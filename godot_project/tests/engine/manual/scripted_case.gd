extends "sample_case.gd"
## For samples that go on a character's body, and expect the nodes and names that the manual gives.


## A walking guard whose body has the script from before it is ready.
func add_scripted_walker(script: GDScript, start: Vector2, stops := []) -> Sentry:
	var sentry := add_walker(start, stops)
	level.remove_child(sentry.body)
	sentry.guard.name = "StealthGuard"
	sentry.meter.name = "SuspicionMeter"
	sentry.behavior.name = "StealthBehavior"
	sentry.body.set_script(script)
	sentry.body.request_ready()
	level.add_child(sentry.body)
	return sentry
