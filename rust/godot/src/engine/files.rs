//! Whole files, by Godot's paths.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::{Error, error_string};
use godot::prelude::*;

/// Writes beside the file first, so that a failure leaves it as it was.
pub fn write(path: &GString, bytes: &[u8]) -> Result<(), Error> {
    let draft = GString::from(&format!("{path}.part"));
    if path.get_file().is_empty() || DirAccess::dir_exists_absolute(path) {
        return Err(Error::ERR_FILE_BAD_PATH);
    }
    let mut file = FileAccess::open(&draft, ModeFlags::WRITE).ok_or_else(FileAccess::get_open_error)?;
    let is_stored = file.store_buffer(&PackedByteArray::from(bytes));
    file.close();
    let is_whole =
        is_stored && FileAccess::open(&draft, ModeFlags::READ).is_some_and(|it| it.get_length() == bytes.len() as u64);
    match if is_whole { DirAccess::rename_absolute(&draft, path) } else { Error::ERR_FILE_CANT_WRITE } {
        Error::OK => Ok(()),
        error => {
            DirAccess::remove_absolute(&draft);
            Err(error)
        }
    }
}

/// The file's length, and its bytes unless there are more than `most`.
pub fn read(path: &GString, most: u64) -> Result<(u64, Option<PackedByteArray>), Error> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(FileAccess::get_open_error)?;
    let length = file.get_length();
    Ok((length, (length <= most).then(|| file.get_buffer(length as i64))))
}

/// Godot's words for an error, for the middle of a sentence.
pub fn reason(error: Error) -> String {
    error_string(error.ord().into()).to_string().to_lowercase()
}
