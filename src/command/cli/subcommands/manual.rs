//! `tessray completions` and `tessray man`, from the same definitions as `--help`.

use std::io;

use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::command::cli::command::{AFTER_HELP, Args, USAGE};
use crate::command::cli::failure::Failure;
use crate::command::cli::printing::result;

pub(crate) fn completions(shell: Shell) -> Result<(), Failure> {
    // Into memory first, since clap_complete panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "tessray", &mut script);
    print(&script)
}

pub(crate) fn man() -> Result<(), Failure> {
    print(&page().expect("writing to memory cannot fail"))
}

/// One page for all commands. The flags that they share are listed once.
fn page() -> io::Result<Vec<u8>> {
    let mut command = Args::command();
    command.build();
    let man = Man::new(command.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    let mut sections = Roff::new();
    sections.control("SH", ["SYNOPSIS"]).control("nf", []);
    USAGE.lines().for_each(|line| _ = sections.text([roman(line.trim())]));
    sections.control("fi", []).to_writer(&mut page)?;
    man.render_options_section(&mut page)?;

    let mut sections = Roff::new();
    sections.control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands() {
        sections.control("SS", [subcommand.get_name()]);
        sections.text([roman(subcommand.get_about().unwrap_or_default().to_string())]);
        let is_listed = |arg: &Arg| {
            command.get_arguments().any(|own| own.get_id() == arg.get_id() && own.get_help() == arg.get_help())
        };
        for arg in subcommand.get_arguments().filter(|arg| !is_listed(arg)) {
            sections.control("TP", []).text([bold(arg.to_string())]);
            sections.text([roman(arg.get_help().unwrap_or_default().to_string())]);
        }
    }
    for (heading, body) in AFTER_HELP.split("\n\n").filter_map(|section| section.split_once(":\n")) {
        sections.control("SH", [heading.to_uppercase().as_str()]).control("nf", []);
        body.lines().for_each(|line| _ = sections.text([roman(line.trim())]));
        sections.control("fi", []);
    }
    sections.to_writer(&mut page)?;
    Ok(page)
}

fn print(text: &[u8]) -> Result<(), Failure> {
    result::print(String::from_utf8_lossy(text).trim_end())
}
