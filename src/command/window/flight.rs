//! A camera's flight through the window's own frames, with no display, for timing them.

use std::f64::consts::TAU;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::action::Gesture;
use super::canvas::Canvas;
use super::editor::Editor;
use super::overlay::compose;
use super::preview::Previewer;
use crate::engine::render::RenderError;
use crate::scene::Vector;

/// The flight is one loop. It drags this share of the window's width to each side, which is 18°, and flies forward
/// for this many seconds and back: far enough to change every pixel, yet not out through the walls of a room.
const SWAY: f64 = 0.1;
const ADVANCE: f64 = 0.4;

pub(crate) struct FlightFrame {
    /// From the input to the window's pixels, with nothing overlapped.
    pub time: Duration,
    /// The share of the window's width that was drawn.
    pub resolution: f64,
}

/// Starts at rest, as the window does. It draws on the current thread pool.
pub(crate) fn fly_through(mut editor: Editor, frames: u32) -> Result<Vec<FlightFrame>, RenderError> {
    let first = editor.order();
    let width = f64::from(first.size.0);
    let mut canvas = Canvas::default();
    canvas.resize(first.size);
    let mut previewer = Previewer::default();
    let draft = previewer.glance(&first)?;
    previewer.improve(&draft, &mut first.drawing()?, &|_| ControlFlow::Continue(()))?;
    editor.gesture(Gesture::Grab([0.0; 2]));

    let place = |frame: u32| {
        let (sine, cosine) = (TAU * f64::from(frame) / f64::from(frames)).sin_cos();
        (SWAY * width * sine, ADVANCE * (1.0 - cosine) / 2.0)
    };
    let fly = |frame: u32| {
        let started = Instant::now();
        let (from, to) = (place(frame), place(frame + 1));
        editor.gesture(Gesture::Orbit([to.0 - from.0, 0.0]));
        editor.fly(Vector::z() * (to.1 - from.1).signum(), Duration::from_secs_f64((to.1 - from.1).abs()));
        let picture = previewer.glance(&editor.order())?;
        let resolution = f64::from(picture.image.width) / width;
        editor.receive(Ok(picture));
        compose(&mut canvas, editor.picture(), &editor.captions());
        std::hint::black_box(&canvas.pixels);
        Ok(FlightFrame { time: started.elapsed(), resolution })
    };
    (0..frames).map(fly).collect()
}
