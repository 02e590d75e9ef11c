//! What the terminal takes, and how large it is.

use std::env;
use std::io::{self, IsTerminal};

use terminal_size::{Height, Width, terminal_size};

use crate::command::cli::flags::choices::TerminalArg;
use crate::output::Protocol;

pub(crate) fn protocol(asked: Option<TerminalArg>) -> Protocol {
    match asked {
        Some(TerminalArg::Blocks) => Protocol::Blocks,
        Some(TerminalArg::Kitty) => Protocol::Kitty,
        Some(TerminalArg::Iterm) => Protocol::Iterm,
        Some(TerminalArg::Sixel) => Protocol::Sixel,
        None if io::stdout().is_terminal() => announced(),
        None => Protocol::Blocks,
    }
}

fn announced() -> Protocol {
    let names = ["TERM", "TERM_PROGRAM", "LC_TERMINAL"].map(|name| env::var(name).unwrap_or_default().to_lowercase());
    let is_any_of = |known: &[&str]| known.iter().any(|known| names.iter().any(|name| name.contains(known)));
    // These two pass no pictures on, but keep the variables of the terminal round them.
    if is_any_of(&["tmux", "screen"]) || env::var_os("TMUX").is_some() {
        Protocol::Blocks
    } else if is_any_of(&["kitty", "ghostty"]) {
        Protocol::Kitty
    } else if is_any_of(&["iterm", "wezterm", "mintty"]) {
        Protocol::Iterm
    } else if is_any_of(&["foot", "mlterm", "contour"]) {
        Protocol::Sixel
    } else {
        Protocol::Blocks
    }
}

/// In pixels, with a row left for the prompt.
pub(crate) fn size(protocol: Protocol) -> (u32, u32) {
    let (Width(columns), Height(rows)) = terminal_size().unwrap_or((Width(80), Height(24)));
    let [across, down] = protocol.cell();
    (u32::from(columns) * across, u32::from(rows.max(2) - 1) * down)
}
