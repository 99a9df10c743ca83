extends SceneTree
## Writes the clips of the ready-made character. docs/contributing.md has the command.
##
## Every bone rests unrotated, and the character faces -Z. A positive turn about X swings a limb forward.

const CLIPS := "res://addons/stealth_kit/scenes/character_clips.tres"
const SIDES: Dictionary[String, float] = {"Left": -1.0, "Right": 1.0}
## Metres of the bones in character.tscn.
const HIP_HEIGHT := 0.96
const HIP_TO_THIGH := 0.04
const THIGH := 0.43
const SHIN := 0.42
## From the ankle to the heel and to the ball of the foot, as (forward, up).
const HEEL := Vector2(-0.05, -0.07)
const BALL := Vector2(0.14, -0.07)

## `stance` is the share of a cycle that a foot is on the ground, and `front` how many metres ahead it lands.
const WALK: Dictionary[String, float] = {
	"speed": 2.0, "cycle": 0.86, "stance": 0.54, "front": 0.39, "lift": 0.07, "lean": 4.0, "arm": 24.0, "elbow": 22.0
}
const RUN: Dictionary[String, float] = {
	"speed": 4.5, "cycle": 0.66, "stance": 0.3, "front": 0.33, "lift": 0.3, "lean": 14.0, "arm": 42.0, "elbow": 85.0
}

## Degrees about X, Y and Z by bone, and the place of the hips under "position".
var _pose: Dictionary[String, Vector3] = {}


func _init() -> void:
	var library := AnimationLibrary.new()
	library.add_animation(&"idle", _record(4.0, 16, _idle))
	library.add_animation(&"walk", _record(WALK.cycle, 32, _stride.bind(WALK)))
	library.add_animation(&"run", _record(RUN.cycle, 32, _stride.bind(RUN)))
	library.add_animation(&"look_around", _record(4.0, 16, _look_around))
	library.add_animation(&"work", _record(1.6, 16, _work))
	library.add_animation(&"use", _record(1.2, 8, _use))
	library.add_animation(&"inspect", _record(1.0, 8, _inspect))
	library.add_animation(&"down", _record(0.8, 12, _down))
	library.get_animation(&"down").loop_mode = Animation.LOOP_NONE
	quit(ResourceSaver.save(library, CLIPS))


## [param set_pose] is given the share of the clip that has passed.
func _record(length: float, steps: int, set_pose: Callable) -> Animation:
	var clip := Animation.new()
	clip.length = length
	clip.loop_mode = Animation.LOOP_LINEAR
	var poses: Array[Dictionary] = []
	for step: int in steps + 1:
		_pose = {}
		set_pose.call(float(step) / steps)
		poses.append(_pose)
	for bone: String in poses[0]:
		var is_place := bone == "position"
		var track := clip.add_track(Animation.TYPE_POSITION_3D if is_place else Animation.TYPE_ROTATION_3D)
		clip.track_set_path(track, "Skeleton3D:" + ("Hips" if is_place else bone))
		var is_still := poses.all(func(pose: Dictionary) -> bool: return pose[bone] == poses[0][bone])
		for step: int in 1 if is_still else steps + 1:
			var value: Vector3 = poses[step][bone]
			var key: Variant = value.snappedf(0.001)
			if not is_place:
				var turn := Quaternion.from_euler(value * PI / 180.0)
				var parts := Vector4(turn.x, turn.y, turn.z, turn.w).snappedf(0.0001)
				key = Quaternion(parts.x, parts.y, parts.z, parts.w)
			clip.track_insert_key(track, snappedf(length * step / steps, 0.0001), key)
	return clip


func _stand(drop: float, spine: Vector3) -> void:
	_pose["position"] = Vector3(0.0, HIP_HEIGHT - drop, 0.0)
	_pose["Hips"] = Vector3.ZERO
	_pose["Spine"] = spine
	_pose["Head"] = -spine * 0.6
	for side: String in SIDES:
		_set_leg(side, Vector2(0.04 * SIDES[side], -HEEL.y), 0.0)
		_set_arm(side, 2.0, 12.0)


## Puts an ankle at (forward, up) from the ground under the hips.
func _set_leg(side: String, ankle: Vector2, foot_degrees: float) -> void:
	var reach := ankle - Vector2(0.0, _pose["position"].y - HIP_TO_THIGH)
	var length := minf(reach.length(), THIGH + SHIN - 0.001)
	var thigh := atan2(reach.x, -reach.y) + acos((THIGH ** 2 + length ** 2 - SHIN ** 2) / (2.0 * THIGH * length))
	var knee := acos((THIGH ** 2 + SHIN ** 2 - length ** 2) / (2.0 * THIGH * SHIN)) - PI
	_pose[side + "UpperLeg"] = Vector3.RIGHT * rad_to_deg(thigh)
	_pose[side + "LowerLeg"] = Vector3.RIGHT * rad_to_deg(knee)
	_pose[side + "Foot"] = Vector3.RIGHT * (foot_degrees - rad_to_deg(thigh + knee))


func _set_arm(side: String, swing: float, elbow: float, spread := 6.0) -> void:
	_pose[side + "UpperArm"] = Vector3(swing, 0.0, spread * SIDES[side])
	_pose[side + "LowerArm"] = Vector3.RIGHT * elbow


func _idle(time: float) -> void:
	var breath := sin(time * TAU)
	_stand(0.008 + 0.003 * breath, Vector3(1.2 * breath, 0.0, 1.0 * cos(time * TAU)))
	for side: String in SIDES:
		_set_arm(side, 2.0 - 2.0 * breath, 14.0 + 3.0 * breath)


func _look_around(time: float) -> void:
	_stand(0.035, Vector3(-9.0, 16.0 * sin(time * TAU), -4.0 * sin(time * TAU)))
	for side: String in SIDES:
		_set_leg(side, Vector2(0.12 * SIDES[side], -HEEL.y), 0.0)
		_set_arm(side, 14.0 + 6.0 * SIDES[side] * sin(time * TAU), 62.0, 14.0)


func _work(time: float) -> void:
	_stand(0.015, Vector3(-14.0, 6.0 * sin(time * TAU), 0.0))
	_pose["Head"] = Vector3.LEFT * 14.0
	_set_arm("Left", 28.0, 55.0)
	_set_arm("Right", 42.0 + 12.0 * sin(time * TAU), 48.0 - 20.0 * sin(time * TAU), 8.0 + 8.0 * cos(time * TAU))


func _use(time: float) -> void:
	var push := sin(time * PI)
	_stand(0.02, Vector3(-9.0 - 5.0 * push, 14.0, 0.0))
	_set_leg("Left", Vector2(0.14, -HEEL.y), 0.0)
	_set_leg("Right", Vector2(-0.1, -HEEL.y), 0.0)
	_set_arm("Right", 62.0 + 16.0 * push, 30.0 - 22.0 * push, 0.0)


## It squats, and shakes what lies before it.
func _inspect(time: float) -> void:
	var shake := sin(2.0 * time * TAU)
	_stand(0.48, Vector3(-42.0 + 2.0 * shake, 8.0, 0.0))
	_pose["Head"] = Vector3.RIGHT * 12.0
	_set_leg("Left", Vector2(0.26, -HEEL.y), 0.0)
	_set_leg("Right", Vector2(-0.12, 0.15), -45.0)
	_set_arm("Left", 40.0, 70.0, 12.0)
	_set_arm("Right", 82.0 + 5.0 * shake, 14.0 - 8.0 * shake, 0.0)


func _stride(time: float, gait: Dictionary[String, float]) -> void:
	var swing := cos(time * TAU)
	var dip := cos(2.0 * TAU * (time - gait.stance / 2.0))
	# A walk is highest over the standing foot, and a run lowest.
	var drop := 0.042 - 0.028 * dip if gait.stance > 0.5 else 0.055 + 0.035 * dip
	_stand(drop, Vector3(-gait.lean, -gait.arm / 4.0 * swing, 1.5 * sin(time * TAU)))
	for side: String in SIDES:
		var foot := _foot(fposmod(time + (0.5 if side == "Left" else 0.0), 1.0), gait)
		_set_leg(side, Vector2(foot.x, foot.y), foot.z)
		var arm := -SIDES[side] * swing
		_set_arm(side, gait.arm * arm, gait.elbow + 10.0 * arm)


## The ankle's place and the foot's pitch, as (forward, up, degrees). A foot on the ground rolls from heel to ball.
func _foot(time: float, gait: Dictionary[String, float]) -> Vector3:
	if time > gait.stance:
		var share := (time - gait.stance) / (1.0 - gait.stance)
		var lift := gait.lift * sin(PI * share ** 0.8)
		return _foot(gait.stance, gait).lerp(_foot(0.0, gait), smoothstep(0.0, 1.0, share)) + Vector3.UP * lift
	var done := time / gait.stance
	var degrees := 14.0 * (1.0 - smoothstep(0.0, 0.2, done)) - 50.0 * (maxf(done - 0.65, 0.0) / 0.35) ** 1.5
	var pivot := HEEL if degrees > 0.0 else BALL
	var ground := Vector2(gait.front - gait.speed * gait.cycle * time + pivot.x, 0.0)
	var ankle := ground - pivot.rotated(deg_to_rad(degrees))
	return Vector3(ankle.x, ankle.y, degrees)


## The knees give way, and it falls on its face.
func _down(time: float) -> void:
	var sag := smoothstep(0.0, 0.45, time)
	var fall := clampf((time - 0.3) / 0.6, 0.0, 1.0) ** 2
	_stand(0.0, Vector3(lerpf(-25.0 * sag, 0.0, fall), 0.0, 12.0 * fall))
	_pose["position"] = Vector3(0.0, lerpf(HIP_HEIGHT - 0.36 * sag, 0.14, fall), 0.0)
	_pose["Hips"] = Vector3.LEFT * 90.0 * fall
	_pose["Head"] = Vector3(-25.0 * sag * (1.0 - fall), 70.0 * fall, 0.0)
	for side: String in SIDES:
		_set_leg(side, Vector2(-0.2 * sag, -HEEL.y), -30.0 * sag)
		var lying: Dictionary[String, Vector3] = {
			"UpperLeg": Vector3(4.0, 0.0, 10.0 * SIDES[side]), "LowerLeg": Vector3.LEFT * 6.0, "Foot": Vector3.LEFT * 60.0
		}
		for bone: String in lying:
			_pose[side + bone] = _pose[side + bone].lerp(lying[bone], fall)
		_set_arm(side, 8.0 * sag, 10.0, lerpf(6.0, 130.0 if side == "Right" else 25.0, fall))
