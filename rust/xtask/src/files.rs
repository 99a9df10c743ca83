//! File operations whose errors name the file, and that make missing parent folders.

use anyhow::{Context, Result};
use std::{fs, path::Path};
use walkdir::WalkDir;

/// The files under `folder`, sorted, as relative paths with forward slashes. Leaves out the paths in `skip`.
pub fn list(folder: &Path, skip: &[&str]) -> Result<Vec<String>> {
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !skip.contains(&relative(entry.path()).as_str())) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(relative(entry.path()));
        }
    }
    Ok(files)
}

pub fn copy_tree(from: &Path, to: &Path, skip: &[&str]) -> Result<()> {
    list(from, skip)?.iter().try_for_each(|file| copy(&from.join(file), &to.join(file)))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    make_parent(to)?;
    fs::copy(from, to).with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    make_parent(path)?;
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Does nothing if there is no such folder.
pub fn remove_folder(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_dir_all(path).with_context(|| format!("cannot delete {}", path.display()))?;
    }
    Ok(())
}

fn make_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), make_folder)
}
