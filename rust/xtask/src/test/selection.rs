//! Picks the test files that a filter can match, so that a narrow run neither starts every suite nor trips over
//! an unrelated broken script. The runner then applies the filter exactly.

use crate::files;
use anyhow::Result;
use std::path::Path;

/// The files of one suite, relative to tests/.
pub fn files(project: &Path, suite: &str, filter: &str) -> Result<Vec<String>> {
    let folder = project.join("tests").join(suite);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let is_test = |file: &String| file.rsplit('/').next().is_some_and(|n| n.starts_with("test_") && n.ends_with(".gd"));
    let tests = files::list(&folder, &[])?.into_iter().filter(is_test).map(|file| format!("{suite}/{file}"));
    Ok(tests.filter(|file| may_match(project, file, filter)).collect())
}

fn may_match(project: &Path, file: &str, filter: &str) -> bool {
    if let Some((start, _)) = filter.split_once("::") {
        return file.ends_with(start);
    }
    if file.contains(filter) {
        return true;
    }
    let in_path = filter.contains('/') || filter.contains(".gd");
    // Else it is in a method's name or a variant, whose words stand in the script or in one that it extends.
    let mut words = filter.split(|c: char| !c.is_alphanumeric() && c != '_');
    let source = source_with_bases(project, &project.join("tests").join(file));
    !in_path && source.is_none_or(|source| words.all(|word| source.contains(word)))
}

/// `None` if the chain of bases cannot be followed by path to `Node`.
fn source_with_bases(project: &Path, script: &Path) -> Option<String> {
    const DEEPEST: usize = 16;
    let (mut source, mut script) = (String::new(), script.to_owned());
    for _ in 0..DEEPEST {
        let text = files::read(&script).ok()?;
        source.push_str(&text);
        let base = text.lines().find_map(|line| line.strip_prefix("extends "))?.trim().trim_matches('"');
        if base == "Node" {
            return Some(source);
        }
        script = base.strip_prefix("res://").map_or_else(|| script.with_file_name(base), |path| project.join(path));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_finds_files_by_path_method_or_inherited_variant() {
        let project = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("engine/base.gd", "extends Node\nfunc variants(): return [\"2d mirrored\"]"),
            ("engine/sight/test_cone.gd", "extends \"res://tests/engine/base.gd\"\nfunc test_edge(): pass"),
            ("engine/test_noise.gd", "extends Node\nfunc test_muffled(): pass"),
        ] {
            files::write(&project.path().join("tests").join(file), text).unwrap();
        }
        let select = |suite, filter| files(project.path(), suite, filter).unwrap();
        assert_eq!(select("engine", ""), ["engine/sight/test_cone.gd", "engine/test_noise.gd"]);
        for filter in ["sight/", "edge", "[2d mirrored]", "cone.gd::test_e"] {
            assert_eq!(select("engine", filter), ["engine/sight/test_cone.gd"], "{filter}");
        }
        assert!(select("engine", "editor/").is_empty());
        assert!(select("editor", "").is_empty());
    }
}
