extends "res://benchmark/support/sight_contest.gd"
## Sight in 3D, from 10 guards to 10,000, beside GDScript.


func run() -> void:
	var counts: Array[int] = [10, 100]
	if not quick:
		counts.append_array([1000, 10_000])
	await run_beside_script(counts)
