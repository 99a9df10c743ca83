//! Zip files.

use crate::files;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

/// Packs the contents of `folder`. The same files always give the same bytes.
pub fn create(folder: &Path, path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let names = files::list(folder, &[])?;
    // Godot's asset installer builds its tree from the entries of folders.
    let parents = names.iter().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
    for parent in parents.collect::<std::collections::BTreeSet<_>>() {
        zip.add_directory(parent, options)?;
    }
    for name in &names {
        zip.start_file(name, options)?;
        zip.write_all(&fs::read(folder.join(name))?)?;
    }
    files::write(path, zip.finish()?.into_inner())
}

pub fn extract(path: &Path, folder: &Path) -> Result<()> {
    let unpack = || Ok::<_, anyhow::Error>(ZipArchive::new(File::open(path)?)?.extract(folder)?);
    unpack().with_context(|| format!("cannot unpack {}", path.display()))
}
