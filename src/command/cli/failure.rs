//! The ways in which a run fails, and the exit status of each.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;

use super::printing::report;
use crate::base::diagnostic::Diagnostic;
use crate::command::batch::Spared;
use crate::engine::render::RenderError;
use crate::formats::{OpenError, STANDARD_STREAM};

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
pub(super) const INTERRUPTED: u8 = 130;

pub(crate) enum Failure {
    /// Flags that make no sense. clap also delivers `--help` and `--version` this way.
    Usage(clap::Error),
    /// A file with faults.
    Input(Vec<Diagnostic>),
    /// There is nothing more to tell.
    Reported,
    /// Whoever closed standard output has read enough, which is no fault.
    Unread,
    /// Ctrl+C, and the picture so far if there is one to tell of.
    Interrupted(Option<PathBuf>),
    /// Anything else, such as a failure to write.
    Problem { message: String, help: &'static str },
}

impl Failure {
    pub fn usage(message: impl ToString) -> Self {
        let message = report::escaped(&message.to_string()) + "\n\nFor more information, try '--help'.\n";
        Self::Usage(clap::Error::raw(ErrorKind::ValueValidation, message))
    }

    /// A file lacks the scene or the clip that a flag asks for.
    pub fn bad_choice(lack: &Diagnostic) -> Self {
        Self::usage(format!("in '{}' {}", lack.file().display(), lack.message()))
    }

    pub fn problem(message: impl ToString, help: &'static str) -> Self {
        Self::Problem { message: message.to_string(), help }
    }

    pub fn unwritten(output: &Path, cause: &io::Error) -> Self {
        if output == STANDARD_STREAM && cause.kind() == io::ErrorKind::BrokenPipe {
            return Self::Unread;
        }
        Self::problem(format!("cannot write {}: {cause}", output.display()), "name another place with -o")
    }

    pub fn unless_replaceable(output: &Path, spared: &Spared) -> Result<(), Self> {
        let message = || format!("{} is not replaced, since this run reads it", output.display());
        if spared.holds(output) { Err(Self::problem(message(), "name another place with -o")) } else { Ok(()) }
    }

    /// Gives the warnings back, unless `--deny-warnings` makes errors of them.
    pub fn unless_denied(warnings: Vec<Diagnostic>, are_denied: bool) -> Result<Vec<Diagnostic>, Self> {
        if are_denied && !warnings.is_empty() {
            return Err(Self::Input(warnings.into_iter().map(Diagnostic::denied).collect()));
        }
        Ok(warnings)
    }

    pub fn no_threads(cause: impl Display) -> Self {
        Self::problem(format!("cannot start threads: {cause}"), "ask for fewer with --threads")
    }

    /// For one input among several, where a flag that does not suit it is that input's error.
    pub fn report_as_error(self) {
        if matches!(self, Self::Usage(_)) {
            report::line(report::ERROR_HEADING);
        }
        self.report();
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> u8 {
        match self {
            Self::Usage(error) if error.use_stderr() => {
                // clap quotes arguments raw, and a file's name may hold anything.
                error.to_string().lines().for_each(report::line);
                BAD_USAGE
            }
            Self::Usage(help) => {
                // Whoever closed the pipe has read enough.
                _ = help.print();
                0
            }
            Self::Input(diagnostics) => {
                report::line(report::ERROR_HEADING);
                report::diagnostics(&diagnostics);
                FAILED
            }
            Self::Reported => FAILED,
            Self::Unread => 0,
            Self::Interrupted(partial) => {
                if let Some(partial) = partial {
                    report::line(&format!("Stopped. The picture so far is in {}", partial.display()));
                }
                INTERRUPTED
            }
            Self::Problem { message, help } => {
                report::line(report::ERROR_HEADING);
                report::problem(&message, help);
                FAILED
            }
        }
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error.diagnostics().first().filter(|_| error.is_bad_choice) {
            Some(lack) => Self::bad_choice(lack),
            None => Self::Input(error.diagnostics().to_vec()),
        }
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::OutOfMemory => Self::problem(error, "ask for a smaller picture with --size"),
            RenderError::Cancelled => Self::Interrupted(None),
            _ => Self::usage(error),
        }
    }
}
