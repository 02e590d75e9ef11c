//! Results, on standard output.

use std::io::{self, Write};

use super::failure::Failure;

pub(super) fn print(text: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{text}").or_else(|error| match error.kind() {
        // Whoever closed the pipe has read enough.
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(Failure::problem(format!("cannot write to standard output: {error}"), "send it elsewhere")),
    })
}
