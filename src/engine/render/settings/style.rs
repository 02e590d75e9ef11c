//! What the settings and a scene together ask of its world.

use super::{Mode, Settings, Shading};
use crate::base::film::{Output, Outputs};
use crate::engine::shade::{ForwardShading, Show};
use crate::engine::world::{Detail, Specular, Style};
use crate::scene::{Backdrop, Background, Description, Materials, Rgb};

/// With flat shading the facets are meant to show, and to stay put when the camera moves.
const FLAT_SEGMENTS: u32 = 32;

impl Settings {
    /// The background, if the view is made of lines.
    pub(crate) fn paper(&self) -> Option<Rgb> {
        match self.show {
            Show::Outline => Some(self.background.unwrap_or([1.0; 3])),
            Show::Wireframe | Show::WireframeAll => Some(self.background.unwrap_or_default()),
            _ => None,
        }
    }

    /// The forward shading that applies to a scene, if any does.
    pub(crate) fn forward_for(&self, scene: &Description) -> Option<ForwardShading> {
        let is_suited = matches!(self.mode, Mode::Hybrid | Mode::Trace) && self.show == Show::Lit;
        self.forward.filter(|_| is_suited && scene.materials == Materials::Pbr)
    }

    pub(crate) fn style_for(&self, scene: &Description) -> Style {
        let smooth = self.shading == Shading::Smooth;
        let paths = self.mode == Mode::Path;
        let physical = scene.materials == Materials::Pbr;
        let forward = self.forward_for(scene);
        Style {
            detail: match self.segments.or((!smooth).then_some(FLAT_SEGMENTS)) {
                Some(segments) => Detail::Segments(segments),
                // Anti-aliasing reveals corners that whole pixels hide.
                None => Detail::Pixels(if self.samples == Some(1) { 0.25 } else { 0.1 }),
            },
            cuts_vast_triangles: self.show != Show::Wireframe,
            smooth,
            needs_normals: !self.outputs.without(Outputs::GEOMETRY).is_empty() || self.outputs.has(Output::Normals),
            physical,
            paths,
            linear: forward.map_or(paths || physical, |forward| forward.is_lit()),
            blends_light: false,
            secondary_rays: self.mode != Mode::Raster,
            shadows: forward.map_or(self.shadows && self.mode != Mode::Raster, |forward| forward.has_shadows()),
            cull_backfaces: self.cull_backfaces || scene.cull_backfaces,
            specular: if paths { Specular::None } else { self.specular },
            falloff: self.falloff,
            background: self.background.map_or(scene.background, Background::plain),
            backdrop: match scene.backdrop {
                _ if self.shows_environment && physical => Backdrop::Environment,
                _ if self.background.is_some() => Backdrop::Background,
                Some(Backdrop::White) => Backdrop::White,
                Some(Backdrop::Environment) if physical => Backdrop::Environment,
                None if physical && scene.environment.sky.is_some() => Backdrop::Environment,
                _ => Backdrop::Background,
            },
            point_size: self.point_size,
            line_width: self.line_width,
            widest_mark: 0.0,
            paper: self.paper(),
            forward: forward.is_some(),
        }
    }
}
