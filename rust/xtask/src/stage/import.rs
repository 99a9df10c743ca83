//! Imports a staged project. That starts the whole editor, so the result is kept until its inputs change.

use super::{NO_MAIN_SCENE, Stage};
use crate::process::Watch;
use crate::workspace::{self, ADDON};
use crate::{addon, files, log};
use anyhow::Result;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, path::Path};

impl Stage<'_> {
    /// Makes the project ready to run: assets converted, `class_name`s and UIDs known.
    pub fn import(&self) -> Result<()> {
        let project = self.project();
        let key = fingerprint(&project, &self.engine.version)?;
        let cached = workspace::target().join(format!("godot/import-{key:016x}"));
        if cached.exists() {
            return files::copy_tree(&cached, &project, &[]);
        }
        self.import_afresh()?;
        let fresh = workspace::scratch()?;
        for file in files::list(&project, &[".godot/editor"])? {
            if file.starts_with(".godot/") || file.ends_with(".import") || file.ends_with(".uid") {
                files::copy(&project.join(&file), &fresh.path().join(&file))?;
            }
        }
        // Appears whole or not at all. It fails if another run got there first, which serves as well.
        let _ = fs::rename(fresh.path(), cached);
        Ok(())
    }

    pub fn import_afresh(&self) -> Result<()> {
        addon::register(&self.project())?;
        let settings_path = self.project().join("project.godot");
        let settings = files::read(&settings_path)?;
        self.configure(NO_MAIN_SCENE)?;
        let mut godot = self.godot();
        godot.args(["--headless", "--import"]);
        let run = Watch::seconds(600).run(godot)?;
        files::write(&settings_path, settings)?;
        log::demand_clean("importing the project", &run)
    }
}

/// A hash of all that an import's result depends on. The bodies of scripts and scenes are no part of it.
fn fingerprint(project: &Path, engine_version: &str) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    engine_version.hash(&mut hasher);
    for file in files::list(project, &[&format!("{ADDON}/bin")])? {
        let path = project.join(&file);
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("gd") => {
                let text = files::read(&path)?;
                if text.contains("class_name ") {
                    let declares = |line: &&str| ["class_name ", "extends ", "@"].iter().any(|s| line.starts_with(s));
                    (&file, text.lines().filter(declares).collect::<Vec<_>>()).hash(&mut hasher);
                }
            }
            Some("tscn" | "tres") => {
                if let Some(header) = files::read(&path)?.lines().next().filter(|line| line.contains("uid=")) {
                    (&file, header).hash(&mut hasher);
                }
            }
            _ => (&file, fs::read(&path)?).hash(&mut hasher),
        }
    }
    Ok(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changes_that_reach_the_import_change_the_fingerprint() {
        let project = tempfile::tempdir().unwrap();
        let after = |file: &str, text: &str| {
            files::write(&project.path().join(file), text).unwrap();
            fingerprint(project.path(), "4.6").unwrap()
        };
        let first = after("a.gd", "class_name A\nvar x");
        assert_eq!(after("a.gd", "class_name A\nvar y"), first);
        assert_eq!(after("test_b.gd", "extends Node"), first);
        assert_ne!(after("a.gd", "class_name B\nvar y"), first);
        assert_ne!(after("icon.svg", "round"), after("icon.svg", "square"));
    }
}
