class_name CarelessThief
extends Puppeteer
## Runs down the lit path, and stops in front of the sentry.


func play() -> void:
	await go(Gait.Kind.RUN, [Vector2(-16.0, 11.3), Vector2(-2.0, 11.3), Vector2(7.0, 10.5)])
