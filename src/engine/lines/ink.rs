//! The strokes of one picture, and the pixels that they cover.

use std::ops::Range;

use rayon::prelude::*;

use super::choice::{Selection, chosen};
use super::hiding::Hiding;
use super::segment::{Projector, Segment};
use crate::base::film::Region;
use crate::base::simd::Level;
use crate::engine::trace::Tracer;
use crate::engine::world::World;
use crate::scene::Rgb;

/// A stroke is one run of a segment's steps. Those are cut after every so many, whatever region is drawn.
const STEPS_PER_STROKE: u32 = 8;
/// Strokes are sorted into squares of this side by their starts, and are shorter than half of it.
const CELL: u32 = 32;
const SEGMENTS_PER_TASK: usize = 64;

/// Its ends, in the picture's pixels.
#[derive(Clone, Copy)]
struct Stroke([[f32; 2]; 2]);

impl Stroke {
    /// The row and the column of its square.
    fn cell(&self) -> [u32; 2] {
        [1, 0].map(|axis| self.0[0][axis] as u32 / CELL)
    }
}

pub(crate) struct Lines {
    pub ink: Rgb,
    width: f32,
    strokes: Vec<Stroke>,
}

impl Lines {
    /// For a region of a picture of this size.
    pub fn new(world: &World, level: Level, selection: Selection, size: (u32, u32), region: Region, ink: Rgb) -> Self {
        let width = world.style.line_width as f32;
        let margin = width / 2.0 + 1.0;
        let projector = Projector::new(&world.view, size, margin.into());
        let segments = chosen(world, selection, &projector);

        // Choose how to tell what is hidden.
        let whole = Region::whole(size);
        let steps = || segments.par_iter().map(|segment| u64::from(segment.steps())).sum::<u64>();
        let hiding = match selection {
            Selection::Polygons => Hiding::Nothing,
            _ if steps() > whole.pixels() => {
                Hiding::by_pixels(world, level, region.grown(margin as u32 + CELL).within(&whole))
            }
            _ => Hiding::ByRays,
        };

        // Cut the segments down to the runs of steps that are seen.
        let strokes_of = |tracer: &mut Tracer, segments: &[Segment]| {
            let near =
                segments.iter().map(|segment| (segment, segment.steps_near(&region, margin + CELL as f32 / 2.0)));
            let near: Vec<_> = near.collect();
            let points: Vec<_> = near.iter().flat_map(|(segment, steps)| middles(segment, steps.clone())).collect();
            let mut are_seen = hiding.are_seen(tracer, world, level, &points).into_iter();
            let mut strokes = Vec::new();
            near.into_iter().for_each(|(segment, steps)| add_runs(segment, steps.zip(&mut are_seen), &mut strokes));
            strokes
        };
        let tasks = segments.par_chunks(SEGMENTS_PER_TASK);
        let mut strokes: Vec<_> = tasks.map_init(Tracer::default, strokes_of).flatten_iter().collect();
        strokes.par_sort_unstable_by_key(Stroke::cell);
        Self { ink, width, strokes }
    }

    /// The pixels of a tile that have any ink, from its top left, with their shares. `coverage` is spare memory.
    pub fn cover<'a>(
        &self,
        tile: &Region,
        coverage: &'a mut Vec<f32>,
    ) -> impl Iterator<Item = ([u32; 2], f32)> + use<'a> {
        let near = tile.grown(self.width as u32 / 2 + 2 + CELL / 2);
        let [columns, rows] = [0, 1].map(|axis| near.corner[axis] / CELL..near.span(axis).end.div_ceil(CELL));
        let before = |cell: [u32; 2]| self.strokes.partition_point(|stroke| stroke.cell() < cell);
        coverage.clear();
        for stroke in rows.flat_map(|row| &self.strokes[before([row, columns.start])..before([row, columns.end])]) {
            coverage.resize(tile.pixels() as usize, 0.0);
            self.draw(stroke, tile, coverage);
        }
        let width = tile.size[0];
        (0..)
            .zip(coverage)
            .filter(|(_, share)| **share > 0.0)
            .map(move |(at, share)| ([at % width, at / width], *share))
    }

    /// A pixel's share falls off with its distance from the stroke, whose ends are thus round.
    fn draw(&self, &Stroke([from, to]): &Stroke, tile: &Region, coverage: &mut [f32]) {
        let reach = self.width / 2.0 + 0.5;
        let round = |axis: usize| {
            (from[axis].min(to[axis]) - reach + 0.5) as u32..(from[axis].max(to[axis]) + reach + 0.5) as u32
        };
        let area = Region::spanning([0, 1].map(round)).within(tile);
        let run = [to[0] - from[0], to[1] - from[1]];
        let per_length_squared = (run[0] * run[0] + run[1] * run[1]).max(1e-12).recip();
        for y in area.span(1) {
            let row = &mut coverage[((y - tile.corner[1]) * tile.size[0]) as usize..];
            for x in area.span(0) {
                let offset = [x as f32 + 0.5 - from[0], y as f32 + 0.5 - from[1]];
                let along = ((offset[0] * run[0] + offset[1] * run[1]) * per_length_squared).clamp(0.0, 1.0);
                let [across, down] = [offset[0] - along * run[0], offset[1] - along * run[1]];
                let share = &mut row[(x - tile.corner[0]) as usize];
                *share = share.max((reach - (across * across + down * down).sqrt()).min(self.width).min(1.0));
            }
        }
    }
}

fn middles(segment: &Segment, steps: Range<u32>) -> impl Iterator<Item = [f32; 3]> {
    let count = segment.steps() as f32;
    steps.map(move |step| segment.at((step as f32 + 0.5) / count))
}

/// Of steps that follow each other, each with whether it is seen.
fn add_runs(segment: &Segment, steps: impl Iterator<Item = (u32, bool)>, strokes: &mut Vec<Stroke>) {
    let count = segment.steps() as f32;
    let start_of = |step: u32| {
        let [x, y, _] = segment.at(step as f32 / count);
        [x, y]
    };
    let mut was_seen = false;
    for (step, is_seen) in steps {
        match strokes.last_mut().filter(|_| was_seen && step % STEPS_PER_STROKE != 0) {
            Some(stroke) if is_seen => stroke.0[1] = start_of(step + 1),
            _ => strokes.extend(is_seen.then(|| Stroke([start_of(step), start_of(step + 1)]))),
        }
        was_seen = is_seen;
    }
}
