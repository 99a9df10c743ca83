extends "res://tests/support/stage.gd"
## light_level_changed, and the light gem that waits for it. There is no guard.

const GEM := preload("res://addons/stealth_kit/scenes/light_gem.tscn")

var sun
var target


class CountingGem:
	extends StealthLightGem
	var calls := 0

	func _process(delta: float) -> void:
		calls += 1
		super(delta)

	func _draw() -> void:
		calls += 1

	func _on_light_level_changed(new_level: float) -> void:
		calls += 1
		super(new_level)


func variants() -> Array:
	return ["3d", "2d"]


func before_each():
	super()
	if is_2d:
		add_child(make("CanvasModulate", {"color": Color.BLACK}))
	sun = place(make("DirectionalLight", {"visible": false}), Vector3.ZERO)
	target = mark(add_character(Vector3.ZERO), {"use_light": true})


func _add_gem() -> Control:
	var gem = GEM.instantiate()
	gem.set_script(CountingGem)
	gem.target = target
	add_child(gem)
	return gem


## Checks that the gem comes to show the level, and then runs no more.
func _check_rests_at(gem: Control, level: float) -> void:
	await seconds(0.5)
	check_near(gem.level, level, 0.001)
	var calls = gem.calls
	await ticks(60)
	check_eq(gem.calls, calls, "calls in a second with no change")


func test_it_is_emitted_once_for_each_change():
	var levels = record(target.light_level_changed)
	for change in [
		[sun, "visible", false],
		[sun, "visible", true],
		[target, "crouching", true],
		[target, "light_override", 0.25],
		[sun, "visible", false],
		[target, "use_light", false],
	]:
		change[0].set(change[1], change[2])
		await ticks(5)
		check_eq(levels[-1], [target.get_light_level()])
	check_eq(levels.map(func(level): return snappedf(level[0], 0.25)), [0.0, 1.0, 0.25, 1.0])


func test_a_handler_may_free_a_target_whose_turn_is_next():
	var other = mark(add_character(Vector3(3, 0, 0)), {"use_light": true})
	await settle()
	var levels = record(other.light_level_changed)
	target.light_level_changed.connect(func(_level): other.get_parent().free())
	sun.visible = true
	await ticks(3)
	check_eq([is_instance_valid(other), levels], [false, []])


func test_the_gem_runs_only_while_it_fades():
	var gem = _add_gem()
	await _check_rests_at(gem, 0.0)
	var calls = gem.calls
	sun.visible = true
	await ticks(5)
	check(gem.level > 0.0 and gem.level < 1.0 and gem.calls > calls, "it fades")
	await _check_rests_at(gem, 1.0)


func test_the_gem_follows_a_target_that_comes_back_and_then_another():
	var gem = _add_gem()
	var body = target.get_parent()
	await settle()
	remove_child(body)
	gem.level = 0.5
	await _check_rests_at(gem, 1.0)
	add_child(body)
	await _check_rests_at(gem, 0.0)
	body.free()
	await _check_rests_at(gem, 0.0)
	gem.target = mark(add_character(Vector3.ZERO), {"use_light": true, "light_override": 0.7})
	await _check_rests_at(gem, 0.7)
