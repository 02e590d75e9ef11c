//! Reading the window's file, at first and whenever it or a file that it names changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::watch::Watch;
use crate::engine::render::Settings;
use crate::formats::{Content, OpenError, Reading, Source, Stamp};
use crate::scene::Staging;

/// A file, and what the flags say of it.
pub(crate) struct Setup {
    pub file: PathBuf,
    pub reading: Reading,
    pub staging: Staging,
    pub settings: Settings,
}

pub(super) struct Loaded {
    pub source: Source,
    /// The very bytes that were parsed, if they are a scene that can be saved.
    pub bytes: Option<Vec<u8>>,
}

impl Setup {
    pub(super) fn load(&self) -> Result<Loaded, OpenError> {
        loop {
            let stamp = Stamp::of(&self.file);
            let is_regular = self.file.is_file();
            let source = Source::open(&self.file, &self.reading.afresh())?;
            let is_scene = matches!(source.content, Content::Scene(_));
            let bytes = (is_regular && is_scene).then(|| fs::read(&self.file).ok()).flatten();
            if bytes.is_none() || Stamp::of(&self.file) == stamp {
                return Ok(Loaded { source, bytes });
            }
        }
    }
}

/// Watches the files, and reads them again on a thread of its own.
pub(super) struct Reloader {
    setup: Arc<Setup>,
    own: Watch,
    named: Watch,
    /// The file's folder, where a missing mesh or texture may turn up.
    folder: Watch,
    named_count: usize,
    has_warnings: bool,
    owed: Need,
    job: Option<(Need, JoinHandle<Result<Loaded, OpenError>>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    None,
    /// Only if more of the named files are found.
    Perhaps,
    Surely,
}

impl Reloader {
    /// To be made before the file is first read.
    pub fn new(setup: &Arc<Setup>) -> Self {
        let folder = setup.file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        // What was read from a pipe is gone.
        let watch = |path| if setup.file.is_file() { Watch::of(path) } else { Watch::default() };
        Self {
            setup: Arc::clone(setup),
            own: watch(&setup.file),
            named: Watch::default(),
            folder: watch(folder),
            named_count: 0,
            has_warnings: false,
            owed: Need::None,
            job: None,
        }
    }

    pub fn follow(&mut self, source: &Source) {
        source.named_files.iter().filter(|_| self.setup.file.is_file()).for_each(|file| self.named.add(file));
        self.named_count = source.named_files.len();
        self.has_warnings = !source.warnings.is_empty();
    }

    /// Whether the file itself was written, which may have changed nothing.
    pub fn poll(&mut self) -> bool {
        if self.named.has_changed() {
            self.request();
        }
        if self.folder.has_changed() && self.has_warnings {
            self.owed = self.owed.max(Need::Perhaps);
        }
        self.own.has_changed()
    }

    pub fn request(&mut self) {
        self.owed = Need::Surely;
    }

    /// Starts reading if that is needed, and gives the outcome of the last reading if it is over.
    pub fn advance(&mut self) -> Option<Result<Loaded, OpenError>> {
        if self.job.is_none() && self.owed != Need::None {
            let setup = Arc::clone(&self.setup);
            self.job = Some((std::mem::replace(&mut self.owed, Need::None), thread::spawn(move || setup.load())));
        }
        let (need, job) = self.job.take_if(|(_, job)| job.is_finished())?;
        let outcome = job.join().ok()?;
        let has_found_more = outcome.as_ref().is_ok_and(|loaded| loaded.source.named_files.len() > self.named_count);
        (need == Need::Surely || has_found_more).then_some(outcome)
    }
}
