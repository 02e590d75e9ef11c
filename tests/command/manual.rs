//! Help, completions and the manual page.

use crate::folder::{Folder, stderr_of};

#[test]
fn help_completions_and_the_manual_know_the_flags() {
    let folder = Folder::new();
    for args in ["--help", "man", "completions bash", "completions zsh", "completions fish", "completions powershell"] {
        let output = folder.command(args).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(
            output.status.success() && ["turntable", "merge", "strict"].iter().all(|word| text.contains(word)),
            "{args}"
        );
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(stderr_of(folder.command(args).stdout(writer), 0), "");
    }
}

#[test]
fn no_color_takes_the_colour_out_of_messages() {
    let folder = Folder::new();
    let report = |no_color| {
        stderr_of(folder.command("absent.rt --save").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color), 1)
    };
    assert!(report("").contains('\x1b') && !report("1").contains('\x1b'));
}

#[test]
fn short_help_fits_a_screen_and_a_mistyped_command_is_guessed() {
    let folder = Folder::new();
    assert!(String::from_utf8(folder.printed("-h", 0)).unwrap().lines().count() <= 40);
    assert!(folder.run("chekc ball.rt --strict", 2).contains("`tessray check`"));
    folder.write("chek", crate::folder::BALL);
    folder.run("chek -o out.png", 0);
}
