//! The open file: its scene, the edits to it, and how both stand to what is on disk.

mod history;
mod loading;
mod revision;
mod watch;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use self::history::{History, State};
use self::loading::{Loaded, Reloader};
use self::revision::{Revision, give_pose};
use crate::api::Scene;
use crate::engine::render::Settings;
use crate::formats::{Change, Content, OpenError, Source};
use crate::output::replace_file;
use crate::scene::{Description, Item, Pose, Staging};

pub(crate) use loading::Setup;

pub(crate) struct Document {
    pub(super) setup: Arc<Setup>,
    pub(super) source: Source,
    pub(super) scene: Arc<Scene>,
    /// Which of the source's scenes it is.
    index: usize,
    /// Of the picture that a model is framed for.
    size: Option<(u32, u32)>,
    /// As the flags give it, and with a rate once a clip has been played.
    staging: Staging,
    /// The file as it was before the revision, and as it was last read or saved.
    original: Option<Vec<u8>>,
    known: Option<Vec<u8>>,
    revision: Revision,
    history: History,
    reloader: Reloader,
    /// The file on disk is no longer the known one.
    is_outdated: bool,
    /// What the user has been warned that saving would overwrite.
    warned_of: Option<Option<Vec<u8>>>,
    /// Why the file on disk cannot be shown.
    pub(super) fault: Option<OpenError>,
}

pub(super) enum Saving {
    Done,
    NothingToSave,
    /// The file has changed on disk. Saving again overwrites it.
    Conflict,
}

impl Document {
    pub fn open(setup: Setup) -> Result<Self, OpenError> {
        let setup = Arc::new(setup);
        let mut reloader = Reloader::new(&setup);
        let Loaded { source, bytes } = setup.load()?;
        reloader.follow(&source);
        let mut document = Self {
            index: 0,
            size: setup.settings.size,
            staging: setup.staging,
            setup,
            source,
            scene: Arc::default(),
            original: bytes.clone(),
            known: bytes,
            revision: Revision::default(),
            history: History::default(),
            reloader,
            is_outdated: false,
            warned_of: None,
            fault: None,
        };
        document.stage();
        Ok(document)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn description(&self) -> &Description {
        self.scene.description()
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The frames in a second, once its scenes are the frames of a clip.
    pub(super) fn fps(&self) -> Option<f64> {
        self.staging.fps.filter(|&fps| self.source.frames_of_clips(fps).is_some())
    }

    /// Makes them so, if it has a clip.
    pub(super) fn animate(&mut self) {
        const FRAMES_PER_SECOND: f64 = 30.0;
        if self.staging.fps.is_none() && self.source.frames_of_clips(FRAMES_PER_SECOND).is_some() {
            self.staging.fps = Some(FRAMES_PER_SECOND);
            self.stage();
        }
    }

    /// As the flags give them.
    pub fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    pub(super) fn is_model(&self) -> bool {
        matches!(self.source.content, Content::Model(_))
    }

    /// Which scene is shown, from 0.
    pub(super) fn index(&self) -> usize {
        self.index
    }

    /// How many scenes there are.
    pub(super) fn count(&self) -> usize {
        self.source.count(&self.staging)
    }

    /// A model is framed for the size.
    pub(super) fn show(&mut self, index: usize, size: (u32, u32)) {
        let is_another = index != self.index || (self.is_model() && Some(size) != self.size);
        self.index = index;
        self.size = Some(size);
        if is_another {
            self.stage();
        }
    }

    fn stage(&mut self) {
        self.index = self.index.min(self.count().saturating_sub(1));
        self.scene = Arc::new(self.revision.applied_to(self.source.scene(self.index, &self.staging, self.size)));
    }

    /// Why it cannot be edited, if it cannot.
    pub(super) fn refusal(&self) -> Option<&'static str> {
        match self.original {
            Some(_) => None,
            None if self.source.is_script() => Some("A script cannot be edited here. Change its file, and it reloads."),
            None if self.is_model() => Some("A model cannot be edited. Save it as a scene, and open that."),
            None => Some("This scene is not in a regular file, so it cannot be edited."),
        }
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.history.is_unsaved()
    }

    /// Reloading waits, since it would drop edits.
    pub(super) fn is_in_conflict(&self) -> bool {
        self.is_outdated && self.is_unsaved()
    }

    pub(super) fn edit(&mut self, item: Item, after: Pose, continues: bool) {
        let line = self.description().line_of(item);
        let before = self.description().pose(item);
        self.revision.changes.entry(line).or_insert_with(|| Change { before: before.clone(), after: after.clone() });
        self.history.record(line, [before, after.clone()].map(State::Posed), continues);
        self.set_state(line, State::Posed(after));
    }

    pub(super) fn remove(&mut self, line: usize) {
        self.history.record(line, [true, false].map(State::Present), false);
        self.set_state(line, State::Present(false));
    }

    /// Gives the new line.
    pub(super) fn copy(&mut self, line: usize) -> usize {
        let new = self.revision.copy(line, self.original.as_deref().unwrap_or_default());
        self.history.record(new, [false, true].map(State::Present), false);
        self.set_state(new, State::Present(true))
    }

    /// Gives the line that changed.
    pub(super) fn undo(&mut self) -> Option<usize> {
        self.history.undo().map(|(line, state)| self.set_state(line, state))
    }

    pub(super) fn redo(&mut self) -> Option<usize> {
        self.history.redo().map(|(line, state)| self.set_state(line, state))
    }

    /// Always makes a new snapshot, which is how the worker knows of the edit.
    fn set_state(&mut self, line: usize, state: State) -> usize {
        match state {
            State::Posed(pose) => {
                let mut scene = Scene::clone(&self.scene);
                give_pose(&mut scene, line, &pose);
                self.scene = Arc::new(scene);
                self.revision.changes.entry(line).and_modify(|change| change.after = pose);
            }
            State::Present(is_present) => {
                _ = if is_present { self.revision.removed.remove(&line) } else { self.revision.removed.insert(line) };
                self.stage();
            }
        }
        self.warned_of = None;
        line
    }

    /// What saving would write, if it can be saved.
    pub(super) fn edited_bytes(&self) -> Option<io::Result<Vec<u8>>> {
        Some(self.revision.written_into(self.original.as_ref()?, self.setup.reading.cylinders_from_base))
    }

    pub(super) fn save(&mut self) -> io::Result<Saving> {
        let Some(bytes) = self.edited_bytes().filter(|_| self.is_unsaved()) else {
            return Ok(Saving::NothingToSave);
        };
        let on_disk = fs::read(&self.setup.file).ok();
        if on_disk != self.known && self.warned_of.as_ref() != Some(&on_disk) {
            self.warned_of = Some(on_disk);
            return Ok(Saving::Conflict);
        }
        let bytes = bytes?;
        overwrite(&self.setup.file, &bytes)?;
        self.known = Some(bytes);
        self.is_outdated = false;
        self.warned_of = None;
        self.history.mark_saved();
        Ok(Saving::Done)
    }

    /// Looks at the files once. Whether the scene was replaced.
    pub(super) fn refresh(&mut self) -> bool {
        if self.reloader.poll() {
            self.is_outdated = self.known.is_none() || fs::read(&self.setup.file).ok() != self.known;
            if self.is_outdated || self.fault.is_some() {
                self.reloader.request();
            }
        }
        if self.is_in_conflict() {
            return false;
        }
        match self.reloader.advance() {
            Some(Ok(loaded)) => self.adopt(loaded),
            Some(Err(fault)) => {
                self.fault = Some(fault);
                false
            }
            None => false,
        }
    }

    /// Edits outlast a reload if only the files that the scene names have changed.
    fn adopt(&mut self, Loaded { source, bytes }: Loaded) -> bool {
        self.fault = None;
        if bytes != self.known {
            if self.is_unsaved() {
                self.is_outdated = true;
                self.reloader.request();
                return false;
            }
            (self.original, self.known) = (bytes.clone(), bytes);
            (self.revision, self.history) = Default::default();
        }
        self.reloader.follow(&source);
        self.source = source;
        self.is_outdated = false;
        self.stage();
        true
    }
}

/// Whole or not at all, through any link, and with the permissions that the file has.
fn overwrite(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    replace_file(file, |temporary| {
        temporary.write_all(bytes)?;
        temporary.flush()?;
        temporary.get_ref().sync_all()
    })
}
