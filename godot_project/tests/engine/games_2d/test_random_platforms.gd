extends "platform_case.gd"
## Levels that nobody designed, over a bottomless pit. A guard that sets off must arrive, and must never fall.

const WIDTH := 44
const HEIGHT := 18


func random_level(random: RandomNumberGenerator) -> Array:
	var rows := []
	for y in HEIGHT:
		rows.append(" ".repeat(WIDTH))
	for _platform in 26:
		var start := Vector2i(random.randi_range(0, WIDTH - 4), random.randi_range(4, HEIGHT - 1))
		var kind := "#" if random.randf() < 0.6 else "-"
		var end := mini(start.x + random.randi_range(2, 9), WIDTH)
		for x in range(start.x, end):
			rows[start.y][x] = kind
		if kind == "#" and random.randf() < 0.5:
			rows[start.y - 1][random.randi_range(start.x, end - 1)] = "#_/\\"[random.randi_range(0, 3)]
	return rows


## The middles of level floors, with room to stand.
func places(rows: Array) -> Array:
	var found := []
	for y in range(3, HEIGHT):
		for x in range(1, WIDTH - 1):
			var is_clear := [1, 2, 3].all(func(up): return rows[y - up].substr(x - 1, 3) == "   ")
			if is_clear and rows[y].substr(x - 1, 3) in ["###", "---"]:
				found.append(feet(x, y - 1))
	return found


func test_a_guard_arrives_wherever_it_finds_a_way_and_never_falls() -> void:
	time_limit = 600.0
	var levels := int(OS.get_environment("STEALTH_PLATFORM_LEVELS"))
	var tally := {"trips": 0, "arrived": 0, "jumps": 0}
	for level in levels if levels > 0 else 6:
		var random := RandomNumberGenerator.new()
		random.seed = level
		var rows := random_level(random)
		await build(rows)
		var spots := places(rows)
		var limits := {"jump_height": 64.0, "max_drop": 128.0, "walk_speed": 64.0 + 32 * (level % 3)}
		var sentry := add_platformer(spots[0], limits)
		var jumps := record(sentry.behavior.link_reached)
		for _trip in 6:
			var from: Vector2 = sentry.body.position
			var goal: Vector2 = spots[random.randi_range(0, spots.size() - 1)]
			sentry.arrivals.clear()
			sentry.blocks.clear()
			sentry.behavior.set_destination(goal)
			await until(func(): return sentry.behavior.get_navigation_path().size() + sentry.arrivals.size() > 0, 5.0)
			var has_way := sentry.blocks.is_empty()
			var has_arrived := await goes_to(sentry, goal, 60.0)
			var what := "level %d, from %s to %s, at %s" % [level, from, goal, sentry.body.position]
			check_eq(has_arrived, has_way, what)
			tally.trips += 1
			tally.arrived += int(has_arrived)
			if not check(sentry.body.is_on_floor(), what):
				break
		tally.jumps += jumps.size()
		sentry.body.free()
		tiles.free()
	print("platforms: ", tally)
	check(tally.arrived > tally.trips / 2 and tally.jumps > tally.trips, str(tally))
