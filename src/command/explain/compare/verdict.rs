//! The search for the nearest reading, and what is left over.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use image::RgbImage;
use rayon::prelude::*;

use super::patches::deepest_of_largest;
use super::patterns::{FEWEST, Pattern, has_acne, has_wrapping};
use super::readings::Readings;
use super::tolerance::{Planes, Tolerance, count, planes_of, with_gamma};
use crate::api::Scene;
use crate::base::film::{Image, Output};
use crate::engine::render::{RenderError, Settings};
use crate::scene::Description;

/// The share of the pixels that may differ in pictures that are the same.
const NEGLIGIBLE: f64 = 0.002;
/// So many of the objects that differ most are tried for being missing.
const SUSPECTS: usize = 8;

pub(crate) struct Comparison {
    pub readings: Readings,
    /// The share of the pixels.
    pub differing: f64,
    /// Those with such pixels, most first.
    pub objects: Vec<ObjectShare>,
    /// In their picture.
    pub worst: Option<[usize; 2]>,
    pub patterns: Vec<Pattern>,
    /// tessray's picture, and which of its pixels differ.
    ours: Planes,
    mask: Vec<bool>,
}

pub(crate) struct ObjectShare {
    index: usize,
    pub line: usize,
    pub name: &'static str,
    pixels: usize,
    /// Of its own pixels.
    pub differing: f64,
}

impl Comparison {
    pub fn is_same(&self) -> bool {
        self.differing <= NEGLIGIBLE
    }

    /// Their picture, tessray's and the differences, side by side and all arranged as theirs is. The differences are
    /// red, on a dim grey copy of tessray's picture.
    pub fn panels(&self, picture: &RgbImage) -> Image {
        let Self { readings, ours, mask, .. } = self;
        let width = picture.width() as usize;
        let [red, green, blue] = readings.swapped(ours.each_ref().map(|plane| readings.rearranged(plane, width)));
        let differs = readings.rearranged(mask, width);
        let mut rgb = Vec::with_capacity(3 * picture.len());
        for (y, theirs) in picture.as_raw().chunks(3 * width).enumerate() {
            let row = y * width..(y + 1) * width;
            rgb.extend(theirs);
            rgb.extend(row.clone().flat_map(|at| [red[at], green[at], blue[at]]));
            rgb.extend(row.flat_map(|at| {
                if differs[at] { [255, 40, 40] } else { [red[at] / 8 + green[at] / 4 + blue[at] / 8; 3] }
            }));
        }
        Image { width: 3 * picture.width(), height: picture.height(), rgb, ..Image::default() }
    }
}

/// `from_base` is the scene with its cylinders read the other way, if it has any.
pub(crate) fn compare(
    scene: &Scene,
    from_base: Option<&Scene>,
    has_fov_axis: bool,
    settings: &Settings,
    picture: &RgbImage,
) -> Result<Comparison, RenderError> {
    let trial = Trial {
        settings: settings.clone().size(picture.width(), picture.height()).samples(1),
        width: picture.width() as usize,
    };
    let scene_for = |readings: &Readings| from_base.filter(|_| readings.cylinders_from_base).unwrap_or(scene);

    // Their picture is rearranged to suit each drawing, and not the other way round, so that it is done once.
    let planes = planes_of(picture);
    let arranged = |it: Readings| it.swapped(planes.each_ref().map(|plane| it.rearranged(plane, trial.width)));
    let arrangements = Readings::default().arrangements().map(arranged);
    let mut tried = Vec::new();
    for readings in Readings::of_drawings(has_fov_axis, from_base.is_some()) {
        let drawn = trial.draw(scene_for(&readings), &readings, &[Output::Rgb])?;
        tried.par_extend([false, true].into_par_iter().flat_map_iter(|gamma| {
            let readings = Readings { gamma, ..readings };
            let tolerance = Tolerance::round(&shown(&drawn, &readings), trial.width);
            readings
                .arrangements()
                .into_iter()
                .zip(&arrangements)
                .map(move |(it, theirs)| (count(&tolerance.differing(theirs)), it))
        }));
    }
    let (_, readings) =
        tried.into_iter().min_by_key(|(count, it)| (*count, it.departures().count())).unwrap_or_default();

    // Look at what is left, as tessray's own picture is arranged.
    let (scene, theirs) = (scene_for(&readings), arranged(readings));
    let drawn = trial.draw(scene, &readings, &[Output::Rgb, Output::Linear, Output::Ids])?;
    let ours = shown(&drawn, &readings);
    let differing = Tolerance::round(&ours, trial.width).differing(&theirs);
    let size = [trial.width, picture.height() as usize];
    let mut comparison = Comparison {
        readings,
        differing: count(&differing) as f64 / differing.len() as f64,
        objects: shares(scene.description(), &drawn.ids, &differing),
        worst: deepest_of_largest(&differing, trial.width).map(|pixel| readings.flipped(pixel, size)),
        patterns: Vec::new(),
        ours,
        mask: differing,
    };
    if !comparison.is_same() {
        let Comparison { patterns, objects, ours, mask, .. } = &mut comparison;
        patterns.extend(has_acne(&theirs, ours, mask, trial.width).then_some(Pattern::Acne));
        patterns.extend(has_wrapping(&theirs, &drawn.floats, mask).then_some(Pattern::Wrapping));
        for object in objects.iter().filter(|it| it.differing > 0.5 && it.pixels >= FEWEST).take(SUSPECTS) {
            let left = trial.differing_without(scene, object.index, &readings, &theirs)?;
            let on_it = drawn.ids.iter().zip(left).filter(|&(&id, differs)| differs && id as usize == object.index + 1);
            patterns.extend((3 * on_it.count() < object.pixels).then_some(Pattern::Missing(object.line)));
        }
    }
    Ok(comparison)
}

struct Trial {
    settings: Settings,
    width: usize,
}

impl Trial {
    fn draw(&self, scene: &Scene, readings: &Readings, outputs: &[Output]) -> Result<Image, RenderError> {
        let camera = scene.description().cameras.get(self.settings.camera).ok_or(RenderError::NoSuchCamera)?;
        scene.render(&readings.camera(*camera).into(), &readings.settings(&self.settings).outputs(outputs))
    }

    fn differing_without(
        &self,
        scene: &Scene,
        object: usize,
        readings: &Readings,
        theirs: &Planes,
    ) -> Result<Vec<bool>, RenderError> {
        let mut without = scene.description().clone();
        without.objects.remove(object);
        let drawn = self.draw(&Scene::of(without), readings, &[Output::Rgb])?;
        Ok(Tolerance::round(&shown(&drawn, readings), self.width).differing(theirs))
    }
}

fn shown(drawn: &Image, readings: &Readings) -> Planes {
    let planes = planes_of(&drawn.rgb);
    if readings.gamma { with_gamma(&planes) } else { planes }
}

fn shares(scene: &Description, ids: &[u32], differing: &[bool]) -> Vec<ObjectShare> {
    let mut counts = BTreeMap::<usize, [usize; 2]>::new();
    for (&id, &differs) in ids.iter().zip(differing).filter(|(id, _)| **id > 0) {
        counts.entry(id as usize - 1).or_default()[usize::from(differs)] += 1;
    }
    let share = |(index, [alike, pixels]): (usize, [usize; 2])| {
        let object = &scene.objects[index];
        let differing = pixels as f64 / (alike + pixels) as f64;
        ObjectShare { index, line: object.line, name: object.shape.name(), pixels, differing }
    };
    let mut shares: Vec<_> = counts.into_iter().map(share).filter(|share| share.pixels > 0).collect();
    shares.sort_by_key(|share| Reverse(share.pixels));
    shares
}
