extends "res://tests/support/test_case.gd"


func _check_workload(script: Script, results: int) -> void:
	time_limit = 300.0
	var workload: Node = script.new()
	workload.quick = true
	add_child(workload)
	var reports := record(workload.reported)
	var failures := record(workload.failed)
	await workload.run()
	check_eq(failures, [])
	check_eq(reports.size(), results)


func test_a_short_soak_leaves_no_guard_stuck() -> void:
	await _check_workload(load("res://benchmark/workloads/soak.gd"), 1)


func test_every_guard_answers_an_alarm() -> void:
	await _check_workload(load("res://benchmark/workloads/alarm.gd"), 2)
