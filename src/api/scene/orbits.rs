//! Cameras that stand round a scene and look at its middle.

use super::Scene;
use crate::api::Camera;
use crate::api::checked::{field_of_view, require};
use crate::scene::{Aim, Bounds, Station, Up};

/// How the cameras of [`Scene::orbit`] and [`Scene::views`] see a scene. The ball through the corners of its bounds
/// spans 90% of the picture's tighter side, so that their distance is the same from every angle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Framing {
    size: [u32; 2],
    field_of_view: f64,
    up: Up,
}

impl Framing {
    /// For a picture of this size, with a field of view of 40° and y up.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: [width, height], field_of_view: 40.0, up: Up::Y }
    }

    /// Horizontal, in degrees: above 0 and at most 179.
    pub fn field_of_view(self, degrees: f64) -> Self {
        Self { field_of_view: degrees, ..self }
    }

    /// The axis that azimuths go round.
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    fn camera(&self, subject: &Bounds, station: Station) -> Camera {
        let [width, height] = self.size.map(f64::from);
        let has_pixels = require(width * height > 0.0, || "a picture has a pixel".into());
        let aim = Aim { station, fov: self.field_of_view };
        Camera(has_pixels.and(field_of_view(aim.fov)).map(|()| aim.camera(subject, self.up, false, width / height)))
    }
}

impl Scene {
    /// From these angles in degrees. An azimuth of 0 is the front and 90 the right; an elevation of 90 is the top.
    pub fn orbit(&self, azimuth: f64, elevation: f64, framing: Framing) -> Camera {
        let are_finite = require((azimuth + elevation).is_finite(), || "an orbit's angles are finite".into());
        Camera(are_finite.and(framing.camera(&self.description.subject(), Station::Orbit { azimuth, elevation }).0))
    }

    /// So many orbits that lie evenly all round, from above to below.
    pub fn views(&self, count: usize, framing: Framing) -> impl ExactSizeIterator<Item = Camera> + use<> {
        let subject = self.description.subject();
        (0..count).map(move |index| framing.camera(&subject, Station::of_views(index, count)))
    }
}
