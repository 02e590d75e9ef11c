//! The window's two commands, as far as they need no display.

use crate::folder::Folder;

#[cfg(all(unix, not(target_os = "macos")))]
#[test]
fn with_no_display_the_message_suggests_an_output_unless_the_input_is_bad() {
    let folder = Folder::new();
    folder.write("bad.rt", "sp oops");
    for (args, status, says) in [("ball.rt", 1, "-o"), ("bad.rt", 1, "bad.rt:1"), ("ball.rt --camera 2", 2, "camera 2")]
    {
        let report = crate::folder::stderr_of(folder.command(args).env_remove("DISPLAY"), status);
        assert!(report.contains(says) && (status == 2 || report.starts_with("Error\n")), "{report}");
    }
}

#[test]
fn a_flight_reports_its_pace_and_resolution() {
    let output = Folder::new().command("bench ball.rt --flight --frames 5").output().unwrap();
    let figures: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let [fps, median, slow, lowest, resolution] =
        ["fps", "frame_ms", "slow_frame_ms", "lowest_resolution", "resolution"]
            .map(|key| figures[key].as_f64().unwrap());
    assert!(fps > 0.0 && median <= slow && 0.0 < lowest && lowest <= resolution && resolution <= 1.0, "{figures}");
}
