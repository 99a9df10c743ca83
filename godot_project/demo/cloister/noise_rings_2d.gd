extends Node2D
## Shows each noise of its parent [NoiseEmitter2D] as a ring that spreads as far as the noise carries.

const SPREAD_TIME := 0.6
const COLOR := Color(0.6, 0.9, 1.0, 0.7)

var _rings: Array[Ring] = []

@onready var _emitter: NoiseEmitter2D = get_parent()


class Ring:
	var center: Vector2
	var radius: float
	var progress := 0.0


func _ready() -> void:
	_emitter.noise_emitted.connect(_spread)


func _process(delta: float) -> void:
	if _rings.is_empty():
		return
	for ring: Ring in _rings:
		ring.progress += delta / SPREAD_TIME
	while not _rings.is_empty() and _rings[0].progress >= 1.0:
		_rings.pop_front()
	queue_redraw()


func _draw() -> void:
	for ring: Ring in _rings:
		var color := Color(COLOR, COLOR.a * (1.0 - ring.progress))
		draw_circle(to_local(ring.center), ring.radius * ease(ring.progress, 0.5), color, false, 1.5, true)


func _spread() -> void:
	var ring := Ring.new()
	ring.center = _emitter.global_position
	ring.radius = _emitter.radius
	_rings.append(ring)
