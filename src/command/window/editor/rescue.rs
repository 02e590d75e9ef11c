//! A copy of a scene with its unsaved edits, for where the system can end the program with no word: Cmd+Q on macOS.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use super::free_name;
use crate::api::Scene;
use crate::command::window::document::Document;

/// Dropping it removes the copy.
#[derive(Default)]
pub(in crate::command::window) struct Rescue {
    file: Option<PathBuf>,
    /// What that holds.
    scene: Weak<Scene>,
}

impl Rescue {
    pub fn follow(&mut self, document: &Document) {
        if !document.is_unsaved() {
            *self = Self::default();
        } else if self.scene.as_ptr() != Arc::as_ptr(&document.scene) {
            self.scene = Arc::downgrade(&document.scene);
            // Where it cannot be written, saving will say so.
            let Some(Ok(text)) = document.edited_bytes() else { return };
            match &self.file {
                Some(file) => _ = fs::write(file, text),
                None => self.file = free_name::save_scene(&document.setup.file, "-unsaved", &text).ok(),
            }
        }
    }
}

impl Drop for Rescue {
    fn drop(&mut self) {
        _ = self.file.as_ref().map(fs::remove_file);
    }
}
