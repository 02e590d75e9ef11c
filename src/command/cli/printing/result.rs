//! Results, on standard output.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::command::cli::failure::Failure;

pub(crate) fn print(text: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{text}").or_else(|error| match error.kind() {
        // Whoever closed the pipe has read enough.
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(Failure::problem(format!("cannot write to standard output: {error}"), "send it elsewhere")),
    })
}

/// Each message ends in its remedy.
pub(crate) fn diagnostics_as_json(all: &[Diagnostic]) -> Value {
    let object = |diagnostic: &Diagnostic| {
        let help = diagnostic.help().map(|help| format!(" ({help})")).unwrap_or_default();
        json!({
            "severity": diagnostic.severity().to_string(),
            "file": diagnostic.file().to_string_lossy(),
            "line": diagnostic.line(),
            "message": format!("{}{help}", diagnostic.message()),
        })
    };
    all.iter().map(object).collect()
}

/// One line of JSON. The format lets DEL and the C1 controls stand raw, but a terminal would obey them.
pub(crate) fn json(value: &Value) -> String {
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    value.to_string().chars().map(escape).collect()
}
