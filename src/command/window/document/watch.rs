//! Noticing that files have changed. They are polled by name, which also follows an editor that saves by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::formats::Stamp;

#[derive(Default)]
pub(super) struct Watch(BTreeMap<PathBuf, Stamps>);

struct Stamps {
    reported: Stamp,
    polled: Stamp,
}

impl Watch {
    pub fn of(path: &Path) -> Self {
        let mut watch = Self::default();
        watch.add(path);
        watch
    }

    /// A file stays watched, so that one which is deleted and written anew comes back.
    pub fn add(&mut self, path: &Path) {
        let stamp = Stamp::of(path);
        self.0.entry(path.to_owned()).or_insert(Stamps { reported: stamp, polled: stamp });
    }

    /// Tells of a change once it has stood from one poll to the next, since a file is often written in pieces.
    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for (path, stamps) in &mut self.0 {
            let now = Stamp::of(path);
            if std::mem::replace(&mut stamps.polled, now) == now {
                has_changed |= std::mem::replace(&mut stamps.reported, now) != now;
            }
        }
        has_changed
    }
}
