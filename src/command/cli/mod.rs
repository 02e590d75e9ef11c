//! The command: flags into settings, printing, and the exit status. No other module prints.

mod cameras;
mod command;
mod destination;
mod failure;
mod flags;
mod inputs;
mod job;
mod printing;
mod render;
mod signals;
mod subcommands;
#[cfg(feature = "window")]
mod window;
#[cfg(not(feature = "window"))]
#[path = "no_window.rs"]
mod window;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use command::{Args, Command};
use failure::Failure;
use signals::Interrupt;
use subcommands::{bench, check, compare, info, manual, merge, probe};

/// Runs the command.
pub fn main() -> ExitCode {
    main_with(wild::args_os()).into()
}

/// The same with these arguments, of which the first is its name. Gives the exit status.
/// A process can run it only once.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let status = run(arguments.into_iter().collect()).map_or_else(Failure::report, |()| 0);
    if status == failure::INTERRUPTED {
        Interrupt::pass_on();
    }
    status
}

fn run(arguments: Vec<OsString>) -> Result<(), Failure> {
    arguments.get(1).map_or(Ok(()), |first| command::check_spelling(first.as_ref()))?;
    command::check_optional_values(&arguments)?;
    let args = Args::try_parse_from(arguments).map_err(Failure::Usage)?;
    let interrupt = Interrupt::watch();
    match args.command {
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Compare(args)) => compare::run(&args, &interrupt),
        Some(Command::Probe(args)) => probe::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Merge(args)) => merge::run(&args, &interrupt),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man(),
        None if args.render.opens_the_window() => window::run(&args.render),
        None => render::run(args.render, &interrupt),
    }
}
