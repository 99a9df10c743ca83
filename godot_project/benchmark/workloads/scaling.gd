extends "res://benchmark/support/sight_contest.gd"
## How the cost per guard grows with ten times the guards, the walls or the targets, each at the same density.

const KINDS: Array[String] = ["live", "mirrored"]


func run() -> void:
	var guards := 50 if quick else 1000
	var base := await measure(setup_for(guards), KINDS)
	for what: String in ["guards", "walls", "targets"]:
		var setup := setup_for(guards * 10 if what == "guards" else guards)
		setup.timed_ticks = setup_for(guards).timed_ticks
		if what == "walls":
			setup.wall_tiles *= 10
		elif what == "targets":
			setup.target_tiles *= 10
		var scores := await measure(setup, KINDS)
		var figures := {"guards": guards, "tenfold": what}
		var parts := PackedStringArray()
		for kind: String in KINDS:
			var growth := scores[kind].usec / base[kind].usec
			figures[kind + "_base_us"] = snappedf(base[kind].usec, 0.001)
			figures[kind + "_us"] = snappedf(scores[kind].usec, 0.001)
			figures[kind + "_growth"] = snappedf(growth, 0.01)
			parts.append("%s %.2f to %.2f µs each (%.2fx)" % [kind, base[kind].usec, scores[kind].usec, growth])
		check_agreement("ten times the " + what, scores["live"], scores["mirrored"])
		report("%d guards, then ten times the %s: %s" % [guards, what, ", ".join(parts)], figures)
