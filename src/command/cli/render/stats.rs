//! `--stats`: what was drawn of one input, and how long each step took over all its frames.

use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use crate::base::film::Region;
use crate::command::cli::printing::report;
use crate::engine::render::Drawing;
use crate::scene::Description;

/// Writing that overlaps drawing counts as drawing.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Load,
    Build,
    Draw,
    Write,
}

pub(super) struct Stats {
    pub frames: u32,
    step_started: Instant,
    times: [Duration; 4],
    /// Of the last frame.
    size: [u32; 2],
    counts: [u64; 4],
    simd: &'static str,
}

impl Stats {
    pub fn start() -> Self {
        Self {
            frames: 0,
            step_started: Instant::now(),
            times: Default::default(),
            size: [0; 2],
            counts: [0; 4],
            simd: "",
        }
    }

    /// Puts the time since the last call down to `step`.
    pub fn end(&mut self, step: Step) {
        let now = Instant::now();
        self.times[step as usize] += now - std::mem::replace(&mut self.step_started, now);
    }

    pub fn count(&mut self, scene: &Description, area: Region, drawing: &Drawing) {
        self.frames += 1;
        self.size = area.size;
        self.simd = drawing.vector_level();
        self.counts =
            [scene.objects.len() as u64, scene.lights.len() as u64, drawing.instances() as u64, drawing.triangles()];
    }

    pub fn report(&self, input: &Path) {
        let row = |(name, value): (&str, String)| report::line(&format!("{name:<10} {value}"));
        row(("input", input.display().to_string()));
        row(("frames", HumanCount(self.frames.into()).to_string()));
        if self.frames > 0 {
            row(("picture", format!("{}x{}", self.size[0], self.size[1])));
            let counts = self.counts.map(|count| HumanCount(count).to_string());
            ["objects", "lights", "instances", "triangles"].into_iter().zip(counts).for_each(row);
            row(("threads", rayon::current_num_threads().to_string()));
            row(("simd", self.simd.to_owned()));
            let times = self.times.map(|time| format!("{:.2} ms", time.as_secs_f64() * 1e3));
            ["load", "build", "draw", "write"].into_iter().zip(times).for_each(row);
        }
    }
}
