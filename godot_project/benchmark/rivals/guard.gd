extends Node3D
## A guard as a competent developer writes it in GDScript: range and angle before any ray, one query object for all
## rays, and suspicion with hysteresis.

signal target_spotted(target: Node3D)
signal target_lost(target: Node3D)
signal suspicion_changed(value: float)
signal state_changed(previous: int, current: int)

const RANGE := 15.0
const HALF_ANGLE := PI / 4.0
const RISE: PackedFloat32Array = [25.0, 60.0, 85.0]
const REVERT: PackedFloat32Array = [15.0, 50.0, 75.0]

## With none, an overlap query finds the candidates.
var targets: Array[Node3D] = []
var suspicion := 0.0

var _state := 0
var _seen: Array[Node3D] = []
var _ray := PhysicsRayQueryParameters3D.new()
var _overlap := PhysicsShapeQueryParameters3D.new()

@onready var _space := get_world_3d().direct_space_state


func _ready() -> void:
	_ray.collision_mask = 1
	_ray.hit_from_inside = true
	var reach := SphereShape3D.new()
	reach.radius = RANGE
	_overlap.shape = reach
	_overlap.collision_mask = 2


func _physics_process(delta: float) -> void:
	var eye := global_position
	var seen: Array[Node3D] = []
	var rate := 0.0
	for target: Node3D in _near(eye) if targets.is_empty() else targets:
		var offset := target.global_position - eye
		if offset.length_squared() > RANGE * RANGE:
			continue
		var off_center := offset.angle_to(-global_basis.z) / HALF_ANGLE
		if off_center > 1.0:
			continue
		_ray.from = eye
		_ray.to = eye + offset
		if _space.intersect_ray(_ray).is_empty():
			seen.append(target)
			var by_distance := 1.0 - offset.length_squared() / (RANGE * RANGE)
			rate = maxf(rate, 50.0 * by_distance * (1.0 - off_center * off_center))
	if seen != _seen:
		_announce(seen)
	if rate > 0.0 or suspicion > 0.0:
		_add_suspicion((rate if rate > 0.0 else -10.0) * delta)


func get_visible_targets() -> Array[Node3D]:
	return _seen


func _near(eye: Vector3) -> Array[Node3D]:
	var found: Array[Node3D] = []
	_overlap.transform = Transform3D(Basis.IDENTITY, eye)
	for hit: Dictionary in _space.intersect_shape(_overlap, 64):
		found.append(hit["collider"])
	return found


func _announce(seen: Array[Node3D]) -> void:
	for target: Node3D in _seen:
		if target not in seen:
			target_lost.emit(target)
	for target: Node3D in seen:
		if target not in _seen:
			target_spotted.emit(target)
	_seen = seen


func _add_suspicion(amount: float) -> void:
	var value := clampf(suspicion + amount, 0.0, 100.0)
	if value == suspicion:
		return
	suspicion = value
	suspicion_changed.emit(value)
	var previous := _state
	while _state < 3 and value >= RISE[_state]:
		_state += 1
	while _state > 0 and value < REVERT[_state - 1]:
		_state -= 1
	if _state != previous:
		state_changed.emit(previous, _state)
