//! Which of a model's scenes and clips are wanted.

use std::sync::Arc;

use super::fault::Fault;
use crate::base::diagnostic::quoted;
use crate::scene::{Clip, Material, Materials, Model, Motion, Rig};

/// A message lists no more than this many.
const MOST_LISTED: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Choice {
    /// From 1.
    pub scene: Option<usize>,
    /// A clip's name, or else its number from 1.
    pub animation: Option<String>,
    /// With neither this nor a clip, the model is at rest.
    pub time: Option<f64>,
    /// A model at rest keeps what it takes to play its first clip.
    pub may_play: bool,
}

/// The clip that a model is to keep, and the time at which it is posed unless it is at rest.
#[derive(Clone, Copy)]
pub(super) struct Playing {
    pub clip: usize,
    pub time: Option<f64>,
}

impl Choice {
    /// The index of the scene that is asked for. A file with no scenes is scene 1.
    pub(super) fn scene_among(&self, names: &[&str]) -> Result<Option<usize>, Fault> {
        match self.scene {
            Some(number) if !(1..=names.len().max(1)).contains(&number) => {
                Err(lacking(&format!("scene {number}"), if names.is_empty() { &[""] } else { names }))
            }
            number => Ok(number.filter(|_| !names.is_empty()).map(|number| number - 1)),
        }
    }

    pub(super) fn clip_among(&self, clips: &[Clip]) -> Result<Option<Playing>, Fault> {
        let Some(wanted) = &self.animation else {
            let is_wanted = !clips.is_empty() && (self.time.is_some() || self.may_play);
            return Ok(is_wanted.then_some(Playing { clip: 0, time: self.time }));
        };
        let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < clips.len());
        let clip = clips.iter().position(|clip| clip.name == *wanted).or_else(by_number).ok_or_else(|| {
            let names: Vec<&str> = clips.iter().map(|clip| &*clip.name).collect();
            lacking(&format!("animation {}", quoted(wanted.as_bytes())), &names)
        })?;
        Ok(Some(Playing { clip, time: Some(self.time.unwrap_or(0.0)) }))
    }

    /// For a file that has neither scenes nor clips.
    pub(super) fn check_against_plain_file(&self) -> Result<(), Fault> {
        self.scene_among(&[]).and(self.clip_among(&[])).map(drop)
    }
}

/// The model that a rig gives. It holds on to the rig only if that has a clip to play.
pub(super) fn rigged(
    rig: impl Rig + 'static,
    materials: Vec<Material>,
    clips: Vec<Clip>,
    playing: Option<Playing>,
) -> Model {
    let time = playing.and_then(|playing| playing.time);
    let posed = rig.pose(time);
    let motion =
        playing.map(|it| Motion { rig: Arc::new(rig), seconds: clips[it.clip].seconds, now: time.unwrap_or(0.0) });
    Model { clips: clips.into(), motion, usual_materials: Materials::Pbr, ..Model::of(posed, materials.into()) }
}

fn lacking(wanted: &str, names: &[&str]) -> Fault {
    let entry = |(number, name): (usize, &&str)| match *name {
        "" => number.to_string(),
        name => format!("{number} {}", quoted(name.as_bytes())),
    };
    let mut listed: Vec<String> = (1..).zip(names).take(MOST_LISTED).map(entry).collect();
    listed.extend((names.len() > MOST_LISTED).then(|| format!("and so on to {}", names.len())));
    let has = if names.is_empty() { "none".to_owned() } else { listed.join(", ") };
    let message = format!("there is no {wanted}: it has {has}");
    Fault { is_bad_choice: true, ..Fault::new(message, "choose one that it has") }
}
