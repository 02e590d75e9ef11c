//! Several inputs in one command. One that fails does not stop the rest.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::input::{Input, Outcome, Run};
use crate::base::film::Region;
use crate::command::batch::InputFile;
use crate::command::cli::failure::Failure;
use crate::command::cli::printing::report;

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

pub(super) fn run(inputs: &[InputFile], run: &Run) -> Result<(), Failure> {
    let Run { plan, interrupt, progress, .. } = *run;
    let tally = Tally::default();
    let is_unread = AtomicBool::new(false);
    let draw = |(index, file): (usize, &InputFile)| {
        if interrupt.happened() || is_unread.load(Relaxed) {
            return;
        }
        let on_progress = |done: f32| {
            progress.advance_to((tally.counts().iter().sum::<usize>() as f32 + done) / inputs.len() as f32);
        };
        let count = match (Input { run, file, index, on_progress: &on_progress }).draw(drop) {
            Ok(Outcome::Drawn) => &tally.drawn,
            Ok(Outcome::Skipped) => &tally.skipped,
            Err(stop @ Failure::Interrupted(_)) => return progress.suspend(|| _ = stop.report()),
            Err(Failure::Unread) => return is_unread.store(true, Relaxed),
            Err(failure) => {
                progress.suspend(|| failure.report_as_error());
                &tally.failed
            }
        };
        count.fetch_add(1, Relaxed);
    };

    let is_poster = plan.settings.size.is_some_and(|size| Region::whole(size).pixels() > SMALL_PICTURE_PIXELS);
    // Pictures that follow each other in a stream are drawn in their order.
    let is_in_turn = is_poster || (plan.pattern.is_standard_output() && !plan.sink.is_sheet());
    let is_large =
        |(_, file): &(usize, &InputFile)| is_in_turn || file.metadata().is_ok_and(|file| file.len() > SMALL_FILE_BYTES);
    let (large, small): (Vec<_>, Vec<_>) = inputs.iter().enumerate().partition(is_large);
    // Each thread holds one input at a time. In a parallel iterator it could take up another whenever it waits.
    let next = AtomicUsize::new(0);
    rayon::broadcast(|_| std::iter::from_fn(|| small.get(next.fetch_add(1, Relaxed)).copied()).for_each(draw));
    large.into_iter().for_each(draw);

    if is_unread.into_inner() {
        return Err(Failure::Unread);
    }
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
