//! A place to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbImage;
use tempfile::TempDir;

pub const BALL: &str = "R 96 64\nA 0.2 255,255,255\nC 0,0,5 0,0,-1 60\nL 3,4,6 0.8 255,255,255\nsp 0,0,0 2 255,0,0\n";

/// From 0 to 1, with its faces outward.
pub const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
                        f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 1 5 8 4\n";

/// A working folder that holds `ball.rt`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("ball.rt", BALL);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessray"));
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command.env_remove("SMOOTH_SHADING").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs the command, checks its status, and gives its standard error.
    #[track_caller]
    pub fn run(&self, args: &str, status: i32) -> String {
        stderr_of(&mut self.command(args), status)
    }

    /// The same, for its standard output.
    #[track_caller]
    pub fn printed(&self, args: &str, status: i32) -> Vec<u8> {
        let output = self.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}\n{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// One object for each line that it prints with `--json`.
    #[track_caller]
    pub fn reports(&self, args: &str, status: i32) -> Vec<serde_json::Value> {
        let printed = self.printed(&format!("{args} --json"), status);
        serde_json::Deserializer::from_slice(&printed).into_iter().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn render(&self, args: &str) -> RgbImage {
        self.run(&format!("{args} -o out.ppm"), 0);
        self.picture("out.ppm")
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }
}

#[track_caller]
pub fn stderr_of(command: &mut Command, status: i32) -> String {
    let Output { status: actual, stderr, .. } = command.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert_eq!(actual.code(), Some(status), "{command:?}\n{stderr}");
    stderr
}
