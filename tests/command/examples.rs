//! The examples in the manual: `sh` blocks are run, and `rt` and `in` blocks are drawn. Doctests cover the Rust ones.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::folder::{Folder, stderr_of};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The fenced blocks in this language, from every page.
fn blocks(language: &str) -> Vec<String> {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.is_file()).chain([Path::new(ROOT).join("README.md")]);
    let mut found = Vec::new();
    for text in pages.map(|page| fs::read_to_string(page).unwrap()) {
        let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        found.extend(fenced.filter(|(tag, _)| *tag == language).map(|(_, body)| body.to_owned()));
    }
    assert!(!found.is_empty(), "no {language} blocks");
    found
}

fn folder_with_samples() -> Folder {
    let folder = Folder::new();
    for samples in ["scenes", "meshes", "textures"] {
        fs::create_dir(folder.path(samples)).unwrap();
        let entries = fs::read_dir(Path::new(ROOT).join(samples)).unwrap().map(Result::unwrap);
        for file in entries.filter(|entry| entry.path().is_file()) {
            fs::copy(file.path(), folder.path(samples).join(file.file_name())).unwrap();
        }
    }
    folder
}

#[test]
fn commands_succeed_without_a_warning() {
    let programs = Path::new(env!("CARGO_BIN_EXE_tessray")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    for block in blocks("sh").iter().filter(|block| !block.starts_with("cargo ")) {
        let (folder, mut shell) = (folder_with_samples(), Command::new("sh"));
        let report = stderr_of(shell.args(["-ec", block]).env("PATH", &path).current_dir(folder.path(".")), 0);
        assert!(!report.contains("warning"), "{block}{report}");
    }
}

#[test]
fn scenes_and_scripts_show_something() {
    let folder = folder_with_samples();
    for language in ["rt", "in"] {
        for block in blocks(language) {
            let is_fragment = language == "rt" && !block.contains("\nC ");
            let viewer = if is_fragment { "A 0.2 255,255,255\nC 0,1,6 0,0,-1 60\nL 4,6,5 0.8\n" } else { "" };
            folder.write(&format!("example.{language}"), &format!("{block}{viewer}"));
            let picture = folder.render(&format!("example.{language} --size 64x64 --deny-warnings"));
            assert!(picture.pixels().any(|pixel| *pixel != picture[(0, 0)]), "{block}");
        }
    }
}
