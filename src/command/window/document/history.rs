//! The edits that can be undone and redone, and which of them are saved.

use crate::scene::Pose;

/// What a line is to have.
#[derive(Clone)]
pub(super) enum State {
    Posed(Pose),
    Present(bool),
}

pub(super) struct History {
    /// Each has a line, and its state before and after.
    steps: Vec<(usize, [State; 2])>,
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
    pub fn record(&mut self, line: usize, [before, after]: [State; 2], continues: bool) {
        let may_join = continues && self.done == self.steps.len() && self.is_unsaved();
        self.steps.truncate(self.done);
        self.saved = self.saved.filter(|&saved| saved <= self.done);
        match self.steps.last_mut() {
            Some((last_line, [_, last @ State::Posed(_)])) if may_join && *last_line == line => *last = after,
            _ => self.steps.push((line, [before, after])),
        }
        self.done = self.steps.len();
    }

    /// A line, and the state that it is to have again.
    pub fn undo(&mut self) -> Option<(usize, State)> {
        self.done = self.done.checked_sub(1)?;
        self.steps.get(self.done).map(|(line, [before, _])| (*line, before.clone()))
    }

    pub fn redo(&mut self) -> Option<(usize, State)> {
        let (line, [_, after]) = self.steps.get(self.done)?;
        self.done += 1;
        Some((*line, after.clone()))
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(self.done);
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved != Some(self.done)
    }
}
