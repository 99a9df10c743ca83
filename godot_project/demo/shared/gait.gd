class_name Gait
extends Object
## The three ways of moving, which trade speed against noise. Lengths are metres.

enum Kind { CROUCH, WALK, RUN }

const SPEEDS: Dictionary[Kind, float] = {Kind.CROUCH: 1.8, Kind.WALK: 3.2, Kind.RUN: 5.6}
const NOISE_RADII: Dictionary[Kind, float] = {Kind.CROUCH: 0.0, Kind.WALK: 3.0, Kind.RUN: 10.0}


static func from_input() -> Kind:
	if Input.is_action_pressed(&"run"):
		return Kind.RUN
	return Kind.CROUCH if Input.is_action_pressed(&"crouch") else Kind.WALK
