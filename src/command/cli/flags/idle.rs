//! Notes on flags that can have no effect on an input.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::choices::{CylinderOriginArg, FovAxisArg, SpecularArg};
use super::job::JobArgs;
use crate::assets::mesh::Primitive;
use crate::base::diagnostic::Diagnostic;
use crate::engine::render::{Mode, Settings};
use crate::engine::shade::Show;
use crate::formats::{Content, Source};
use crate::scene::{Description, Materials, Object, Shape};

/// What a flag acts on.
#[derive(Clone, Copy)]
enum Subject {
    BareModel,
    OwnLights,
    Scene,
    Cylinders,
    CurvedShapes,
    Points,
    Lines,
    LinearLight,
    Environment,
    Highlights,
    Paths,
    Rays,
    DirectRays,
}

impl Subject {
    fn is_in(self, source: &Source, scene: &Description, settings: &Settings) -> bool {
        let has_shape = |is_kind: fn(&Shape) -> bool| scene.objects.iter().any(|object| is_kind(&object.shape));
        let has_marks = |kind| scene.objects.iter().filter_map(Object::model).any(|model| model.count(kind) > 0);
        let is_physical = scene.materials == Materials::Pbr;
        let has_paths = settings.mode == Mode::Path;
        match self {
            Self::BareModel => source.model().is_some(),
            Self::OwnLights => source.model().is_some_and(|model| !model.lights.is_empty()) && is_physical,
            Self::Scene => matches!(source.content, Content::Scene(_)),
            Self::Cylinders => has_shape(|shape| matches!(shape, Shape::Cylinder { .. })),
            Self::CurvedShapes => has_shape(|shape| shape.solid().is_some()),
            Self::Points => has_marks(Primitive::Points),
            Self::Lines => settings.edges.is_some() || settings.paper().is_some() || has_marks(Primitive::Lines),
            Self::LinearLight => settings.show == Show::Lit && (is_physical || has_paths),
            Self::Environment => is_physical,
            Self::Highlights => !is_physical && !has_paths,
            Self::Paths => has_paths,
            Self::Rays => settings.mode != Mode::Raster,
            Self::DirectRays => matches!(settings.mode, Mode::Hybrid | Mode::Trace),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::BareModel => "a bare model, and not a scene or a script",
            Self::OwnLights => "the lights in a bare model's own file, under --materials pbr",
            Self::Scene => ".rt scenes",
            Self::Cylinders => "the cylinders of an .rt scene",
            Self::CurvedShapes => "spheres, cylinders and cones",
            Self::Points => "a model's points",
            Self::Lines => "a model's lines, --edges, outlines and wireframes",
            Self::LinearLight => "a lit picture under --mode path or --materials pbr",
            Self::Environment => "--materials pbr",
            Self::Highlights => "Phong's highlights, which path mode and --materials pbr lack",
            Self::Paths => "--mode path",
            Self::Rays => "hybrid, trace and path mode",
            Self::DirectRays => "hybrid and trace mode",
        }
    }
}

/// The flags that were given, each with whether it has had its note. A run gives that once.
pub(crate) struct IdleFlags(Vec<(&'static str, Subject, AtomicBool)>);

impl IdleFlags {
    /// A rig of cameras takes `--up` and `--ortho` in a scene too.
    pub fn new(JobArgs { picture, aim, light, model, path, reading, .. }: &JobArgs, has_rig: bool) -> Self {
        let is_aimed = has_rig || aim.eye.is_some() || aim.orbit.is_some();
        let flags = [
            ("--look", !model.look.is_empty(), Subject::BareModel),
            ("--ortho", model.ortho && !has_rig, Subject::BareModel),
            ("--up", model.up.is_some() && !is_aimed, Subject::BareModel),
            ("--colour", model.colour.is_some(), Subject::BareModel),
            ("--floor", model.floor, Subject::BareModel),
            ("--floor", model.floor, Subject::Rays),
            ("--occlusion", light.occlusion.is_some(), Subject::DirectRays),
            ("--light-strength", light.light_strength.is_some(), Subject::OwnLights),
            ("--left-handed", reading.left_handed, Subject::Scene),
            ("--fov-axis", reading.fov_axis == FovAxisArg::Vertical, Subject::Scene),
            ("--cylinder-origin", reading.cylinder_origin == CylinderOriginArg::Base, Subject::Cylinders),
            ("--segments", picture.segments.is_some(), Subject::CurvedShapes),
            ("--point-size", picture.point_size.is_some(), Subject::Points),
            ("--line-width", picture.line_width.is_some(), Subject::Lines),
            ("--exposure", light.exposure != 0.0, Subject::LinearLight),
            ("--tone", light.tone.is_some(), Subject::LinearLight),
            ("--environment-rotation", light.environment_rotation.is_some(), Subject::Environment),
            ("--environment-strength", light.environment_strength.is_some(), Subject::Environment),
            ("--specular", !matches!(picture.specular, SpecularArg::Phong), Subject::Highlights),
            ("--clamp", path.clamp.is_some(), Subject::Paths),
        ];
        let given = flags.into_iter().filter(|&(_, is_given, _)| is_given);
        Self(given.map(|(flag, _, subject)| (flag, subject, AtomicBool::new(false))).collect())
    }

    pub fn notes(&self, file: &Path, source: &Source, scene: &Description, settings: &Settings) -> Vec<Diagnostic> {
        let idle = self.0.iter().filter(|(_, subject, _)| !subject.is_in(source, scene, settings));
        let untold = idle.filter(|(.., is_told)| !is_told.swap(true, Ordering::Relaxed));
        let note = |&(flag, subject, _): &(&str, Subject, AtomicBool)| {
            Diagnostic::note(file, format!("{flag} has no effect here"))
                .with_help(format!("it is for {}", subject.words()))
        };
        untold.map(note).collect()
    }
}
