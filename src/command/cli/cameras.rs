//! Whether a file has the camera that the flags choose.

use std::path::Path;

use super::failure::Failure;
use crate::api::Scene;
use crate::engine::render::Settings;
use crate::formats::Source;
use crate::scene::{Camera, Staging};

/// Finds bad usage of a bare model's own cameras.
pub(super) fn check_own(file: &Path, source: &Source, staging: &Staging, settings: &Settings) -> Result<(), Failure> {
    let count = source.model().map_or(0, |model| model.cameras.len());
    if count == 0 || !staging.own_cameras_first {
        Ok(())
    } else if settings.camera >= count {
        Err(no_camera(file, settings, count))
    } else if staging.is_side_given || staging.ortho {
        Err(Failure::usage(format!("--look and --ortho do not apply to the cameras of '{}'", file.display())))
    } else {
        Ok(())
    }
}

/// The camera that the settings choose, once they are known to suit the scene of `file`.
pub(super) fn checked(file: &Path, scene: &Scene, settings: &Settings) -> Result<Camera, Failure> {
    settings.check(scene.description())?;
    chosen(file, scene, settings)
}

/// The same, whatever the other settings are.
pub(super) fn chosen(file: &Path, scene: &Scene, settings: &Settings) -> Result<Camera, Failure> {
    let cameras = &scene.description().cameras;
    cameras.get(settings.camera).copied().ok_or_else(|| no_camera(file, settings, cameras.len()))
}

fn no_camera(file: &Path, settings: &Settings, count: usize) -> Failure {
    Failure::usage(format!("there is no camera {}: '{}' has {count}", settings.camera + 1, file.display()))
}
