//! `tessray FILE... -o OUT`: pictures, into files.

mod data_set;
mod input;
mod outlet;
mod plan;
mod several;
mod stats;

use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::args::RenderArgs;
use super::failure::Failure;
use super::interrupt::Interrupt;
use super::progress::Progress;
use super::{job, report};
use crate::batch::read_list;
use input::Input;
use plan::Plan;

pub(super) fn run(args: RenderArgs, interrupt: &Interrupt) -> Result<(), Failure> {
    job::start_threads(args.job.threads)?;
    let mut plan = Plan::new(&args)?;
    let inputs = inputs(&args)?;
    plan.check_outputs(&inputs)?;
    let share = plan.take_share(inputs.len() as u32);
    interrupt.tidy_up_first()?;
    let progress = Progress::start(plan.quiet);
    if args.files_from.is_some() || inputs.len() > 1 {
        several::run(&inputs[share.start as usize..share.end as usize], &plan, interrupt, &progress)?;
    } else {
        let on_progress = |done| progress.advance_to(done);
        let input = Input { path: &inputs[0], plan: &plan, interrupt, progress: &progress, on_progress: &on_progress };
        // The process is about to end, which frees large buffers sooner.
        input.draw(|source| _ = ManuallyDrop::new(source))?;
    }
    drop(progress);
    if !plan.quiet {
        report::suggest_sse4();
    }
    Ok(())
}

fn inputs(args: &RenderArgs) -> Result<Vec<PathBuf>, Failure> {
    let Some(list) = &args.files_from else { return Ok(args.files.clone()) };
    let listed = if list == "-" { read_list(io::stdin()) } else { File::open(list).and_then(read_list) };
    let listed = listed.map_err(|error| {
        Failure::problem(
            format!("cannot read {}: {error}", list.display()),
            "--files-from takes a list, one input a line",
        )
    })?;
    Ok([args.files.clone(), listed].concat())
}
