//! Signals during a render that would take minutes.

use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::folder::Folder;

/// Hundredths of a second on a processor: far more than it takes to start drawing.
const WORK_BEFORE_THE_SIGNAL: u64 = 50;

fn work_done(process: u32) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    stat.rsplit_once(')').unwrap().1.split_whitespace().nth(11).unwrap().parse().unwrap()
}

/// Gives the standard error. The earlier picture must survive.
fn interrupted(folder: &Folder, flags: &str, signal: &str) -> String {
    folder.write("out.png", "earlier");
    let mut command = folder.command(&format!("ball.rt -o out.png --samples 65536 {flags}"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    while work_done(child.id()) < WORK_BEFORE_THE_SIGNAL {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), (signal == "INT").then_some(130));
    assert_eq!(fs::read_to_string(folder.path("out.png")).unwrap(), "earlier");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn ctrl_c_and_a_scheduler_leave_nothing_behind() {
    let folder = Folder::new();
    for signal in ["INT", "TERM"] {
        assert_eq!(interrupted(&folder, "--size 1000x1000", signal), "");
        assert_eq!(folder.names(), ["ball.rt", "out.png"]);
    }
}

#[test]
fn ctrl_c_in_path_mode_saves_the_picture_so_far() {
    let folder = Folder::new();
    assert!(
        interrupted(&folder, "--mode path --size 192x128 --background 90,90,90", "INT").contains("out.partial.png")
    );
    assert_eq!(folder.names(), ["ball.rt", "out.partial.png", "out.png"]);
    let picture = folder.picture("out.partial.png");
    assert!(picture[(96, 64)][0] > 150);
    assert_eq!([picture[(0, 0)].0, picture[(191, 127)].0], [[90; 3]; 2]);
}
