//! A progress bar that exists only once a render has proved slow.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const STEPS: u16 = 1_000;

/// Dropping it clears the bar.
pub(crate) struct Progress {
    started: Instant,
    quiet: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl Progress {
    pub fn start(quiet: bool) -> Self {
        Self { started: Instant::now(), quiet, bar: Mutex::new(None) }
    }

    /// Shows that the share `done` is finished. Threads report out of order, so the bar never moves back.
    pub fn advance_to(&self, done: f32) {
        if !self.quiet && self.started.elapsed() > PATIENCE {
            let mut bar = self.bar();
            let bar = bar.get_or_insert_with(|| self.new_bar());
            bar.set_position(bar.position().max((done * f32::from(STEPS)) as u64));
        }
    }

    /// Lets `print` write with the bar out of the way, and with no other thread's report in between.
    pub fn suspend(&self, print: impl FnOnce()) {
        match &*self.bar() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn clear(&self) {
        self.bar().take();
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed}, {left} left ")
            .expect("the template is valid")
            .with_key("left", write_time_left);
        ProgressBar::new(STEPS.into())
            .with_style(style)
            .with_elapsed(self.started.elapsed())
            .with_finish(ProgressFinish::AndClear)
    }
}

/// From the pace of the whole render. indicatif's own estimate would credit a late bar with all the work before it.
fn write_time_left(state: &ProgressState, out: &mut dyn fmt::Write) {
    let done = state.fraction().max(1.0 / f32::from(STEPS));
    _ = write!(out, "{:#}", HumanDuration(state.elapsed().mul_f32((1.0 - done) / done)));
}
