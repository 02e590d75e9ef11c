//! The `tessray` command.

fn main() -> std::process::ExitCode {
    tessray::cli::main()
}
