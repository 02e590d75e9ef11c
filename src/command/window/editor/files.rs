//! Following the file on disk, and saving scenes and pictures.

use std::io;

use super::captions::headline;
use super::{Editor, free_name};
use crate::command::window::document::{Saving, Setup};
use crate::command::window::preview::{Picture, Progress};
use crate::formats::text_of_stage;

impl Editor {
    pub(super) fn reload(&mut self) {
        let before = self.document.scene.clone();
        if !self.document.refresh() {
            return;
        }
        let (before, scene) = (before.description(), self.document.description());
        if self.camera >= scene.cameras.len() {
            self.moved_view.get_or_insert(before.cameras[self.camera]);
            self.camera = 0;
        }
        // Once things have been added or removed, the same index is something else.
        let is_alike = before.items().eq(scene.items());
        self.selection = self.selection.filter(|&item| is_alike && before.name_of(item) == scene.name_of(item));
        match self.warnings() {
            [] => self.tell("Reloaded."),
            [first, ..] => self.warn(format!("Reloaded. {}", headline(first))),
        }
    }

    /// With the present view, beside the model.
    fn save_model_as_scene(&mut self) {
        let Setup { file, reading, .. } = &*self.document.setup;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let text = text_of_stage(self.document.description(), &self.view().camera, self.size, &name, &reading.choice);
        match text.map_err(io::Error::other).and_then(|text| free_name::save_scene(file, "", text.as_bytes())) {
            Ok(path) => self.tell(format!("Saved a scene round the model as {}", path.display())),
            Err(error) => self.warn(format!("Not saved: {error}.")),
        }
    }

    pub(super) fn save(&mut self) {
        if self.document.is_model() {
            return self.save_model_as_scene();
        }
        if self.refuses_edits() {
            return;
        }
        match self.document.save() {
            Ok(Saving::Done) => self.tell("Saved."),
            Ok(Saving::NothingToSave) => self.tell("There are no edits to save."),
            Ok(Saving::Conflict) => self.warn("Not saved: the file has changed on disk. Save again to overwrite it."),
            Err(error) => self.warn(format!("Not saved: {error}.")),
        }
    }

    /// Saves the picture, if that is wanted and it is sharp.
    pub(super) fn take_snapshot(&mut self) {
        let is_ready = |picture: &&Picture| {
            self.wants_snapshot && picture.progress != Progress::Draft && picture.order.shares_pixels(&self.order())
        };
        let Some(picture) = self.picture.as_ref().filter(is_ready) else { return };
        self.wants_snapshot = false;
        let ending = |number| format!("-{number:03}.png");
        match free_name::save(&self.snapshot_folder, &self.document.setup.file, ending, |path| picture.image.save(path))
        {
            Ok(path) => self.tell(format!("Saved the picture as {}", path.display())),
            Err(error) => self.warn(format!("Cannot save the picture in the current folder: {error}.")),
        }
    }
}
