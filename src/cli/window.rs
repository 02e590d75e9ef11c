//! `tessray FILE`: the window.

use super::args::RenderArgs;
use super::failure::Failure;
use super::job::Job;
use super::settings;

pub(super) fn run(args: &RenderArgs) -> Result<(), Failure> {
    let file = args.file.clone().expect("clap requires a file");
    Job::start(file, &args.job, settings::from_flags(&args.job)?)?.with_scene(|_| {
        Err(Failure::problem("there is nowhere to show the picture", "name a file, as in `-o out.png`"))
    })
}
