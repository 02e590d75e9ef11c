//! `tessray FILE`, in a build without the window.

use super::failure::Failure;
use super::flags::RenderArgs;

pub(super) fn run(args: &RenderArgs) -> Result<(), Failure> {
    args.window_file()?;
    Err(Failure::problem(
        "this build of tessray has no window",
        "draw into a file, as in `-o out.png`, or right here with `--terminal`",
    ))
}
