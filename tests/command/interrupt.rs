//! Signals during a render that would take minutes.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::folder::Folder;

/// Hundredths of a second on a processor: far more than it takes to start drawing.
const WORK_BEFORE_THE_SIGNAL: u64 = 50;

fn work_done(process: u32) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    stat.rsplit_once(')').unwrap().1.split_whitespace().nth(11).unwrap().parse().unwrap()
}

fn signal_once_at_work(child: &Child, work: u64, signal: &str) {
    while work_done(child.id()) < work {
        assert!(!fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap().contains(") Z"), "it has ended");
        thread::sleep(Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

/// Gives the standard error. The earlier picture must survive.
fn interrupted(folder: &Folder, flags: &str, signal: &str) -> String {
    folder.write("out.png", "earlier");
    let mut command = folder.command(&format!("ball.rt -o out.png --samples 65536 {flags}"));
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    signal_once_at_work(&child, WORK_BEFORE_THE_SIGNAL, signal);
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

#[test]
fn a_hang_up_leaves_nothing_behind_and_spares_a_job_under_nohup() {
    let folder = Folder::new();
    for (disposition, ends_by) in [("--default-signal=HUP", libc::SIGHUP), ("--ignore-signal=HUP", libc::SIGTERM)] {
        let mut command = Command::new("env");
        command
            .args([disposition, env!("CARGO_BIN_EXE_tessray")])
            .args("ball.rt -o out.png --samples 65536 --size 1000".split(' '));
        let mut child = command.current_dir(folder.path(".")).spawn().unwrap();
        signal_once_at_work(&child, WORK_BEFORE_THE_SIGNAL, "HUP");
        if ends_by == libc::SIGTERM {
            signal_once_at_work(&child, 2 * WORK_BEFORE_THE_SIGNAL, "TERM");
        }
        assert_eq!(child.wait().unwrap().signal(), Some(ends_by));
        assert_eq!(folder.names(), ["ball.rt"]);
    }
}

#[test]
fn on_a_terminal_it_dies_of_ctrl_c() {
    let folder = Folder::new();
    let terminal = fs::File::options().read(true).write(true).open("/dev/ptmx").unwrap();
    let mut child =
        folder.command("ball.rt -o out.png --samples 65536 --size 1000 -q").stdin(terminal).spawn().unwrap();
    signal_once_at_work(&child, WORK_BEFORE_THE_SIGNAL, "INT");
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
}
