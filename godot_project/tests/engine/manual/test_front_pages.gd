extends "sample_case.gd"
## The README, and the pages on trouble and on contributing.


func test_the_readmes_guard_spots_its_player() -> void:
	var scene: Node = sample("README.md", "StealthGuard.new()").new()
	var sightings := record(scene.spotted)
	add_child(scene)
	await seconds(0.5)
	check_eq(sightings, [[scene.get_child(0)]])


func test_a_label_shows_why_the_guard_does_not_see() -> void:
	var label: Label = sample("troubleshooting.md", "explain").new()
	label.guard = add_guard()
	label.player = add_intruder(0, 0)
	add_child(label)
	var reasons := []
	for z in [5, -50, -5]:
		move(label.player, 0, z)
		await seconds(0.2)
		reasons.append(label.text)
	check_eq(reasons, ["outside_cone", "out_of_range", "visible"])


func test_the_sample_test_passes() -> void:
	var test: Node = sample("contributing.md", "test_a_timer_fires_once").new()
	add_child(test)
	await test.test_a_timer_fires_once()
	check_eq(test.check_count, 1, "its own check, which would have been an error")
