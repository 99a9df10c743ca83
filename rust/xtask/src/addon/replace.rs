//! Replaces a file that a running editor or game may have loaded.

use crate::files;
use anyhow::{Context, Result};
use std::{fs, io, path::Path};

/// Godot's file system dock and exports pass over names that start with a dot.
const RETIRED: &str = ".retired-";

pub fn file(from: &Path, to: &Path) -> Result<()> {
    replace(|path| files::copy(from, path), to, |from, to| fs::rename(from, to))
}

pub fn text(text: &str, to: &Path) -> Result<()> {
    replace(|path| files::write(path, text), to, |from, to| fs::rename(from, to))
}

/// Writing into a loaded library crashes its process on Unix, so a whole new file takes the name. Windows refuses
/// even that, but lets the loaded one be renamed; it is deleted by a later call.
fn replace(
    write: impl FnOnce(&Path) -> Result<()>,
    to: &Path,
    rename: impl Fn(&Path, &Path) -> io::Result<()>,
) -> Result<()> {
    let name = to.file_name().unwrap_or_default().display();
    let incoming = to.with_file_name(format!(".incoming-{name}"));
    write(&incoming)?;
    for entry in fs::read_dir(to.with_file_name(""))?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(RETIRED) {
            let _ = fs::remove_file(entry.path()); // Fails while it is still loaded.
        }
    }
    let retired = to.with_file_name(format!("{RETIRED}{}-{name}", std::process::id()));
    let result = rename(&incoming, to).or_else(|_| rename(to, &retired).and_then(|()| rename(&incoming, to)));
    if result.is_err() {
        let _ = fs::remove_file(&incoming);
    }
    result.with_context(|| format!("cannot replace {}; close Godot and any running game, and try again", to.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::PathBuf;

    fn new_and_old() -> (tempfile::TempDir, PathBuf, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let (new, old) = (folder.path().join("new.dll"), folder.path().join("bin/kit.dll"));
        files::write(&new, "new").unwrap();
        files::write(&old, "old").unwrap();
        (folder, new, old)
    }

    #[test]
    fn a_reader_of_the_old_file_is_undisturbed() {
        let (_folder, new, old) = new_and_old();
        let reader = fs::File::open(&old).unwrap();
        file(&new, &old).unwrap();
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
        assert_eq!(files::read(&old).unwrap(), "new");
    }

    #[test]
    fn a_file_that_cannot_be_overwritten_is_moved_aside_and_deleted_next_time() {
        let (folder, new, old) = new_and_old();
        let bin = || files::list(&folder.path().join("bin"), &[]).unwrap();
        let like_windows = |from: &Path, to: &Path| match to.exists() {
            true => Err(io::ErrorKind::PermissionDenied.into()),
            false => fs::rename(from, to),
        };
        replace(|path| files::copy(&new, path), &old, like_windows).unwrap();
        assert_eq!((files::read(&old).unwrap().as_str(), bin().len()), ("new", 2));
        file(&new, &old).unwrap();
        assert_eq!(bin(), ["kit.dll"]);
    }

    #[test]
    #[cfg(windows)]
    fn a_file_that_windows_has_loaded_is_replaced() {
        use std::process::{Command, Stdio};
        let (folder, new, _) = new_and_old();
        let loaded = folder.path().join("bin/shell.exe");
        files::copy(std::env::var_os("ComSpec").unwrap().as_ref(), &loaded).unwrap();
        // It runs until its input is closed, which `wait` does.
        let mut shell = Command::new(&loaded).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let (overwritten, replaced) = (fs::write(&loaded, "new"), file(&new, &loaded));
        shell.wait().unwrap();
        assert!(overwritten.is_err(), "the file was not in use");
        replaced.unwrap();
        assert_eq!(files::read(&loaded).unwrap(), "new");
    }

    #[test]
    fn a_file_that_cannot_be_moved_stays_and_the_error_says_what_to_do() {
        let (folder, new, old) = new_and_old();
        let error = replace(|path| files::copy(&new, path), &old, |_, _| Err(io::ErrorKind::PermissionDenied.into()))
            .unwrap_err();
        assert!(error.to_string().contains("close Godot"));
        assert_eq!(files::list(&folder.path().join("bin"), &[]).unwrap(), ["kit.dll"]);
    }
}
