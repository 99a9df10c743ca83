extends "sample_case.gd"
## Needs: RegEx

const TESTS := ["res://tests/engine/manual", "res://tests/editor"]


func test_every_sample_of_the_manual_has_a_test() -> void:
	var calls := RegEx.create_from_string('\\bsample\\("([^"]+)", "([^"]+)"\\)')
	var claims := []
	for folder: String in TESTS:
		for file in DirAccess.get_files_at(folder):
			if file.begins_with("test_") and file.ends_with(".gd"):
				claims.append_array(calls.search_all(FileAccess.get_file_as_string(folder.path_join(file))))
	var count := 0
	for page in DirAccess.get_files_at(MANUAL):
		for source: String in samples_of(page):
			count += 1
			var is_its := func(claim: RegExMatch) -> bool: return claim.strings[1] == page and claim.strings[2] in source
			check(claims.any(is_its), "no test runs this sample of %s:\n%s" % [page, source])
	check(count > 20, "the manual has been found")
