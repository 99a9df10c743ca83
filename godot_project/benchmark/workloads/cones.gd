extends "res://benchmark/support/cone_contest.gd"
## Cones in 3D beside GDScript. Stealth Kit's are also draped over the floor, which the script's are not.
