extends RefCounted
## Counts the heap allocations of the whole process, engine included. Works in the allocation suite only.

static var _own_allocations := 0
static var _cost_of_reading := -1


## Allocations so far, less those of this function: two calls in a row return the same number.
static func allocations() -> int:
	if _cost_of_reading < 0:
		var first := _read()
		_cost_of_reading = _read() - first
	_own_allocations += _cost_of_reading
	return _read() - _own_allocations


## The fewest allocations in three runs of [param work], which may await. That leaves out buffers that grow once, and
## what the rest of the process does now and then.
static func steady(work: Callable) -> int:
	var counts: Array[int] = []
	for _run in 3:
		var before := allocations()
		await work.call()
		counts.append(allocations() - before)
	return counts.min()


## The bytes of the heap that are in use.
static func heap() -> int:
	return OS.get_environment("STEALTH_KIT_HEAP").to_int()


static func _read() -> int:
	var digits := OS.get_environment("STEALTH_KIT_ALLOCATIONS")
	assert(not digits.is_empty(), "allocation_counter.c is not preloaded: this test belongs in tests/allocation.")
	return digits.to_int()
