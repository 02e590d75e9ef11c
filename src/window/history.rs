//! The edits that can be undone and redone, and which of them are saved.

use crate::formats::Change;
use crate::scene::Pose;

pub(super) struct History {
    /// Each with its line.
    steps: Vec<(usize, Change)>,
    done: usize,
    /// How many steps the file holds, unless it holds some that were since undone and replaced.
    saved: Option<usize>,
}

impl Default for History {
    fn default() -> Self {
        Self { steps: Vec::new(), done: 0, saved: Some(0) }
    }
}

impl History {
    /// If it `continues` the last step, one undo takes back both.
    pub fn record(&mut self, line: usize, change: Change, continues: bool) {
        let may_join = continues && self.done == self.steps.len() && self.is_unsaved();
        self.steps.truncate(self.done);
        self.saved = self.saved.filter(|&saved| saved <= self.done);
        match self.steps.last_mut() {
            Some((last_line, last)) if may_join && *last_line == line => last.after = change.after,
            _ => self.steps.push((line, change)),
        }
        self.done = self.steps.len();
    }

    /// A line, and the pose that it is to have again.
    pub fn undo(&mut self) -> Option<(usize, Pose)> {
        self.done = self.done.checked_sub(1)?;
        self.steps.get(self.done).map(|(line, change)| (*line, change.before.clone()))
    }

    pub fn redo(&mut self) -> Option<(usize, Pose)> {
        let (line, change) = self.steps.get(self.done)?;
        self.done += 1;
        Some((*line, change.after.clone()))
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(self.done);
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved != Some(self.done)
    }
}
