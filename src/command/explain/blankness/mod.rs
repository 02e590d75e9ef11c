//! Why a picture shows nothing, or less than its scene holds.

mod darkness;
mod glance;
mod layout;
mod outlook;

use std::path::Path;
use std::sync::Arc;

use crate::api::Scene;
use crate::base::diagnostic::Diagnostic;
use crate::engine::render::Settings;
use crate::formats::Content;
use crate::scene::{Camera, Description};
use darkness::{DarkPicture, dark_picture};
pub(crate) use glance::Glance;

/// Before anything is drawn: on the layout of a scene, and on what makes its first picture or a script's black.
pub(crate) fn notes_on_file(file: &Path, content: &Content) -> Vec<Diagnostic> {
    let (scene, settings) = match content {
        Content::Scene(scene) => (Scene::of(Arc::clone(scene)), Settings::default()),
        Content::Script(script) => (Scene::of(script.scene(0)), Settings::default().for_file(".in")),
        Content::Model(_) => return Vec::new(),
    };
    let cameras = &scene.description().cameras;
    let dark = dark_picture(&scene, &cameras[0], &settings);
    if dark.is_none() && matches!(content, Content::Script(_)) {
        return Vec::new();
    }
    notes(file, scene.description(), cameras, &settings, dark)
}

/// For a picture that has been drawn. There are none unless it shows nothing, or only highlights.
pub(crate) fn notes_on_picture(
    file: &Path,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
    glance: &Glance,
) -> Vec<Diagnostic> {
    // A bare model's stage is known to light it.
    let is_suspect = glance.is_mostly_black() && scene.description().objects.iter().all(|object| object.line > 0);
    let dark = (glance.is_blank() || is_suspect).then(|| dark_picture(scene, camera, settings)).flatten();
    if !glance.is_blank() && !dark.as_ref().is_some_and(DarkPicture::shows_objects) {
        return Vec::new();
    }
    notes(file, scene.description(), &[*camera], settings, dark)
}

/// Those on the layout, and then the cause of the darkness.
fn notes(
    file: &Path,
    scene: &Description,
    cameras: &[Camera],
    settings: &Settings,
    dark: Option<DarkPicture>,
) -> Vec<Diagnostic> {
    let mut notes = layout::notes(file, scene, cameras, settings.size_for(scene));
    notes.extend(dark.and_then(|dark| dark.note(file, &notes)));
    notes
}
