//! `tessray bench`: how long loading, building and drawing take.

use std::fs;
use std::mem::ManuallyDrop;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use nalgebra::Rotation3;

use crate::base::film::Image;
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::{JobArgs, settings, values};
use crate::command::cli::job::Job;
use crate::command::cli::printing::result;
use crate::scene::{Vector, frame_facing};

/// No two frames are alike, so none can reuse what depends on the camera.
const DEGREES_PER_FRAME: f64 = 0.05;
/// The eye moves sideways too, by this share of the scene's size.
const STEP_PER_FRAME: f64 = 1e-4;

#[derive(clap::Args)]
pub(crate) struct BenchArgs {
    /// A scene, a script or a model
    file: PathBuf,
    /// How many frames to draw [default: 20; 240 in a flight]
    #[arg(long, value_name = "N", value_parser = values::count(values::FRAMES))]
    frames: Option<u32>,
    /// Fly the camera as the window does, and tell the frames a second and their resolution
    #[cfg(feature = "window")]
    #[arg(long)]
    flight: bool,
    #[command(flatten)]
    job: JobArgs,
}

pub(crate) fn run(args: BenchArgs) -> Result<(), Failure> {
    let job = Job::start(args.file, &args.job, settings::from_flags(&args.job)?)?;
    #[cfg(feature = "window")]
    if args.flight {
        return fly(&job, args.frames.unwrap_or(240));
    }
    turn(&job, args.frames.unwrap_or(20))
}

fn turn(job: &Job, frames: u32) -> Result<(), Failure> {
    let started = Instant::now();
    job.with_scene(1, |scene| {
        let loaded = Instant::now();
        let first = job.camera(scene)?;
        scene.prepare();
        let built = Instant::now();

        // One stray object must not send the eye out of the scene.
        let most = 4.0 * scene.description().typical_distance(&first.position);
        let size = scene.description().bounds().map_or(most, |bounds| most.min(2.0 * bounds.radius()));
        let step = frame_facing(&first.forward).0 * STEP_PER_FRAME * size;
        let mut image = ManuallyDrop::new(Image::default());
        let mut frame_times = Vec::new();
        for frame in 0..frames {
            let mut camera = first;
            camera.position += step * f64::from(frame);
            let angle = (DEGREES_PER_FRAME * f64::from(frame)).to_radians();
            camera.forward = Rotation3::from_axis_angle(&Vector::y_axis(), angle) * camera.forward;
            let before = Instant::now();
            scene.drawing(&camera.into(), &job.settings)?.draw(&mut image, &|_| ControlFlow::Continue(()))?;
            frame_times.push(before.elapsed());
        }

        let figures = serde_json::json!({
            "load_ms": milliseconds(loaded - started),
            "build_ms": milliseconds(built - loaded),
            "frame_ms": milliseconds(median(frame_times)),
            "total_ms": milliseconds(started.elapsed()),
            "peak_rss_mb": peak_rss_mb(),
        });
        result::print(&figures.to_string())
    })
}

#[cfg(feature = "window")]
fn fly(job: &Job, frames: u32) -> Result<(), Failure> {
    let editor = crate::command::cli::window::editor(job, |size| size)?;
    let warnings = editor.warnings().to_vec();
    let frames = crate::command::window::fly_through(editor, frames)?;
    let (mut times, mut resolutions): (Vec<_>, Vec<_>) = frames.iter().map(|it| (it.time, it.resolution)).unzip();
    times.sort_unstable();
    resolutions.sort_by(f64::total_cmp);
    let count = frames.len();
    let figures = serde_json::json!({
        "fps": count as f64 / times.iter().sum::<Duration>().as_secs_f64(),
        "slow_frame_ms": milliseconds(times[count * 95 / 100]),
        "frame_ms": milliseconds(median(times)),
        "resolution": resolutions[count / 2],
        "lowest_resolution": resolutions[0],
    });
    if !job.quiet {
        crate::command::cli::printing::report::diagnostics(&warnings);
    }
    result::print(&figures.to_string())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

/// Known only on Linux.
fn peak_rss_mb() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}
