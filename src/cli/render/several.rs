//! Several inputs in one command. One that fails does not stop the rest.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::input::{Input, Outcome};
use super::plan::Plan;
use crate::cli::failure::Failure;
use crate::cli::interrupt::Interrupt;
use crate::cli::progress::Progress;
use crate::cli::report;
use crate::film::Region;

/// Past either of these an input keeps every thread busy by itself, and several at once would only take more memory.
const SMALL_FILE_BYTES: u64 = 4 << 20;
const SMALL_PICTURE_PIXELS: u64 = 1 << 22;

#[derive(Default)]
struct Tally {
    drawn: AtomicUsize,
    skipped: AtomicUsize,
    failed: AtomicUsize,
}

impl Tally {
    fn counts(&self) -> [usize; 3] {
        [&self.drawn, &self.skipped, &self.failed].map(|count| count.load(Relaxed))
    }
}

pub(super) fn run(inputs: &[PathBuf], plan: &Plan, interrupt: &Interrupt, progress: &Progress) -> Result<(), Failure> {
    let tally = Tally::default();
    let draw = |path: &PathBuf| {
        if interrupt.happened() {
            return;
        }
        let on_progress = |done: f32| {
            progress.advance_to((tally.counts().iter().sum::<usize>() as f32 + done) / inputs.len() as f32);
        };
        let count = match (Input { path, plan, interrupt, progress, on_progress: &on_progress }).draw(drop) {
            Ok(Outcome::Drawn) => &tally.drawn,
            Ok(Outcome::Skipped) => &tally.skipped,
            Err(stop @ Failure::Interrupted(_)) => return progress.suspend(|| _ = stop.report()),
            Err(failure) => {
                progress.suspend(|| failure.report_as_error());
                &tally.failed
            }
        };
        count.fetch_add(1, Relaxed);
    };

    let is_poster = plan.settings.size.is_some_and(|size| Region::whole(size).pixels() > SMALL_PICTURE_PIXELS);
    let is_large = |path: &&PathBuf| is_poster || path.metadata().is_ok_and(|file| file.len() > SMALL_FILE_BYTES);
    let (large, small): (Vec<_>, Vec<_>) = inputs.iter().partition(is_large);
    // Each thread holds one input at a time. In a parallel iterator it could take up another whenever it waits.
    let next = AtomicUsize::new(0);
    rayon::broadcast(|_| std::iter::from_fn(|| small.get(next.fetch_add(1, Relaxed)).copied()).for_each(draw));
    large.into_iter().for_each(draw);

    let [drawn, skipped, failed] = tally.counts();
    if !plan.quiet || failed > 0 {
        progress.clear();
        report::line(&format!("{drawn} drawn, {skipped} skipped, {failed} failed"));
    }
    match failed {
        _ if interrupt.happened() => Err(Failure::Interrupted(None)),
        0 => Ok(()),
        _ => Err(Failure::Reported),
    }
}
