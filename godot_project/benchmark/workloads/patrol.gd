extends "res://benchmark/support/patrol_contest.gd"
## Walking guards with no cone and no model, beside GDScript.
