//! The .gdextension file. The checkout's names every system, and an installed one only those that it has a library for:
//! Godot then says that a system has none, where it would otherwise fail on a missing file.

use std::path::Path;

pub const FILE: &str = "stealth_kit.gdextension";

/// `text` without the lines of the libraries that the addon's folder lacks.
pub fn for_folder(text: &str, addon: &Path) -> String {
    let is_kept = |line: &&str| library_of(line).is_none_or(|path| addon.join(path).is_file());
    text.lines().filter(is_kept).map(|line| format!("{line}\n")).collect()
}

fn library_of(line: &str) -> Option<&str> {
    line.split('"').nth(1).filter(|path| path.starts_with("bin/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::SYSTEMS;
    use crate::{files, workspace};

    fn source() -> String {
        files::read(&workspace::root().join(workspace::ADDON).join(FILE)).unwrap()
    }

    #[test]
    fn each_system_is_named_under_its_own_tags_for_single_precision() {
        let tags = "linux.x86_64 linux.arm64 windows.x86_64 windows.arm64 macos web.wasm32.nothreads android.arm64 ios";
        let line = |(tags, system): (&str, &crate::library::System)| format!("{tags}.single = \"bin/{}\"", system.file);
        let expected: Vec<_> = tags.split(' ').zip(&SYSTEMS).map(line).collect();
        assert_eq!(source().lines().filter(|line| library_of(line).is_some()).collect::<Vec<_>>(), expected);
        assert_eq!(expected.len(), SYSTEMS.len());
    }

    #[test]
    fn only_the_libraries_that_are_there_are_named() {
        let addon = tempfile::tempdir().unwrap();
        files::write(&addon.path().join("bin/libstealth_kit.macos.dylib"), "").unwrap();
        // As git checks it out on Windows.
        let text = for_folder(&source().lines().collect::<Vec<_>>().join("\r\n"), addon.path());
        assert_eq!(text.lines().filter_map(library_of).collect::<Vec<_>>(), ["bin/libstealth_kit.macos.dylib"]);
        assert_eq!(text.lines().count(), source().lines().count() - SYSTEMS.len() + 1);
    }
}
