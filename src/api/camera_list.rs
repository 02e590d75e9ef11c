//! The cameras of a data set.

use std::io::{self, Write};
use std::path::Path;

use super::{BuildError, Camera};
use crate::base::diagnostic::Diagnostic;
use crate::formats::{OpenError, Photo, read_photos, text_of_photos};
use crate::output::replace_file;

/// Cameras with the sizes and the files of their pictures, as in the `transforms.json` of NeRF and nerfstudio.
#[derive(Clone, Debug, Default)]
pub struct CameraList(pub(crate) Vec<Photo>);

impl CameraList {
    /// Reads such a file. `size` stands for one that it lacks, and rescales one that it states. Lens distortion gets a warning.
    ///
    /// # Errors
    /// If the file cannot be read, or lacks a frame, a pose or a focal length.
    pub fn open(path: impl AsRef<Path>, size: Option<[u32; 2]>) -> Result<(Self, Vec<Diagnostic>), OpenError> {
        read_photos(path.as_ref(), size).map(|(photos, warnings)| (Self(photos), warnings))
    }

    /// Each camera, with the width and the height of its picture.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = (Camera, [u32; 2])> {
        self.0.iter().map(|photo| (photo.camera.into(), photo.size))
    }

    /// Adds a camera. `file` is written as it is given, and so should lead from the list's own folder.
    ///
    /// # Errors
    /// If the camera was given a number that it does not allow.
    pub fn push(&mut self, camera: Camera, size: [u32; 2], file: Option<String>) -> Result<(), BuildError> {
        self.0.push(Photo { camera: camera.0?, size, file, depth_file: None });
        Ok(())
    }

    /// Writes the file whole or not at all, and makes any missing folders.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if a camera is orthographic or mirrored, or else if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let unfit =
            || io::Error::new(io::ErrorKind::InvalidInput, "the format holds no orthographic or mirrored camera");
        let text = text_of_photos(&self.0).ok_or_else(unfit)?;
        replace_file(path.as_ref(), |file| file.write_all(text.as_bytes()))
    }
}
