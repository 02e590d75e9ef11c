//! What a project of PrusaSlicer, Bambu Studio or OrcaSlicer says of its objects: what is printed, and in which colour.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::package::{Package, Tag, colour};
use crate::formats::fault::Fault;

const BAMBU: [&str; 2] = ["Metadata/model_settings.config", "Metadata/project_settings.config"];
const PRUSA: [&str; 2] = ["Metadata/Slic3r_PE_model.config", "Metadata/Slic3r_PE.config"];

#[derive(Default)]
pub(super) struct Project {
    /// By their numbers in the root model.
    objects: HashMap<u32, ObjectSettings>,
    filaments: Vec<Option<[u8; 3]>>,
}

#[derive(Default)]
struct ObjectSettings {
    /// From 1. For a part, 0 means its object's.
    extruder: usize,
    parts: Vec<PartSettings>,
}

struct PartSettings {
    /// Bambu's part is a component, and Prusa's a range of triangles.
    component: Option<u32>,
    triangles: Option<RangeInclusive<u32>>,
    extruder: usize,
    is_printed: bool,
}

/// How a part is drawn.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub is_printed: bool,
    pub colour: Option<[u8; 3]>,
}

impl Verdict {
    pub const PLAIN: Self = Self { is_printed: true, colour: None };
}

impl Project {
    /// Empty for a file that is no project.
    pub fn read(package: &mut Package) -> Result<Self, Fault> {
        let mut project = Self::default();
        let Some([objects, settings]) = [BAMBU, PRUSA].into_iter().find(|[objects, _]| package.has(objects)) else {
            return Ok(project);
        };
        let mut object = None;
        package.for_each_tag(objects, |tag| {
            if tag.depth == 1 {
                object = tag.wholes(["id"])[0].filter(|_| tag.name() == "object");
            } else if let Some(object) = object {
                project.objects.entry(object).or_default().take(tag);
            }
            Ok(())
        })?;
        if package.has(settings) {
            let text = package.bytes(settings)?;
            project.filaments = if settings == BAMBU[1] {
                bambu_colours(&text)
            } else {
                prusa_colours(&String::from_utf8_lossy(&text))
            };
        }
        Ok(project)
    }

    /// The colour of a whole object of the root model.
    pub fn colour_of(&self, object: u32) -> Option<[u8; 3]> {
        self.filament(self.objects.get(&object).map_or(0, |object| object.extruder))
    }

    /// For the component at some place in an object. One mesh may stand there twice, as different parts.
    pub fn component(&self, object: u32, place: usize, component: u32) -> Verdict {
        let parts = self.objects.get(&object).map_or(&[][..], |object| &object.parts);
        let mut likeliest_first = parts.get(place).into_iter().chain(parts);
        likeliest_first.find(|part| part.component == Some(component)).map_or(Verdict::PLAIN, |part| self.verdict(part))
    }

    /// For the ranges of an object's triangles, in order.
    pub fn ranges(&self, object: u32) -> Vec<(RangeInclusive<u32>, Verdict)> {
        let parts = self.objects.get(&object).into_iter().flat_map(|object| &object.parts);
        let mut ranges: Vec<_> = parts.filter_map(|part| Some((part.triangles.clone()?, self.verdict(part)))).collect();
        ranges.sort_by_key(|(range, _)| *range.start());
        ranges
    }

    fn verdict(&self, part: &PartSettings) -> Verdict {
        Verdict { is_printed: part.is_printed, colour: self.filament(part.extruder).filter(|_| part.extruder > 0) }
    }

    fn filament(&self, extruder: usize) -> Option<[u8; 3]> {
        *self.filaments.get(extruder.saturating_sub(1)).or(self.filaments.first())?
    }
}

impl ObjectSettings {
    fn take(&mut self, tag: &Tag) {
        let [key, value] = tag.values(["key", "value"]).map(Option::unwrap_or_default);
        match (tag.name(), &*key, self.parts.last_mut().filter(|_| tag.depth > 2)) {
            ("part" | "volume", _, None) => {
                let [component, first, last] = tag.wholes(["id", "firstid", "lastid"]);
                let is_printed = tag.value("subtype").is_none_or(|kind| kind == "normal_part");
                let triangles = first.zip(last).map(|(first, last)| first..=last);
                self.parts.push(PartSettings { component, triangles, extruder: 0, is_printed });
            }
            ("metadata", "extruder", part) => {
                *part.map_or(&mut self.extruder, |it| &mut it.extruder) = value.parse().unwrap_or(0)
            }
            ("metadata", "volume_type", Some(part)) => part.is_printed &= value == "ModelPart",
            ("metadata", "modifier", Some(part)) => part.is_printed &= value != "1",
            _ => {}
        }
    }
}

fn bambu_colours(json: &[u8]) -> Vec<Option<[u8; 3]>> {
    let settings: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
    settings["filament_colour"].as_array().into_iter().flatten().map(|it| colour(it.as_str()?)).collect()
}

/// An extruder's own colour wins over its filament's.
fn prusa_colours(text: &str) -> Vec<Option<[u8; 3]>> {
    let listed = |key: &str| -> Vec<_> {
        let value = text
            .lines()
            .find_map(|line| line.trim_start_matches([';', ' ']).strip_prefix(key)?.trim().strip_prefix('='));
        value.unwrap_or_default().split(';').map(|it| colour(it.trim().trim_matches('"'))).collect()
    };
    let [extruders, filaments] = ["extruder_colour", "filament_colour"].map(listed);
    let at = |list: &[Option<[u8; 3]>], index: usize| list.get(index).copied().flatten();
    (0..extruders.len().max(filaments.len())).map(|index| at(&extruders, index).or(at(&filaments, index))).collect()
}
