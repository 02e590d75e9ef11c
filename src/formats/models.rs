//! A model's file, to the reader of its format.

use std::io;
use std::path::Path;

use super::model_draft::ModelDraft;
use super::names::ends_with;
use super::{Reading, obj, ply, stl};
use crate::scene::Up;

/// `is_patterned` says that the scene puts a pattern on the model, whatever its own materials are.
pub(super) fn read_model(path: &Path, reading: &Reading, is_patterned: bool) -> io::Result<ModelDraft> {
    match path.as_os_str().as_encoded_bytes() {
        name if ends_with(name, ".stl") => {
            Ok(ModelDraft { up: Up::Z, ..stl::read(&reading.files, path)?.into_draft(path, reading)? })
        }
        name if ends_with(name, ".ply") => ply::read(&reading.files, path)?.into_draft(path, reading),
        _ => obj::read(path, reading, is_patterned),
    }
}
