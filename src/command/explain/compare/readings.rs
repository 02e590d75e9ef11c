//! The choices on which programs differ.

use crate::engine::render::Settings;
use crate::engine::world::Specular;
use crate::scene::{Axis, Camera, Projection};

#[derive(Clone, Copy, Default)]
pub(crate) struct Readings {
    /// These change the drawing.
    pub fov_is_vertical: bool,
    pub cylinders_from_base: bool,
    pub specular: Specular,
    pub lacks_shadows: bool,
    /// These only rearrange it.
    pub left_handed: bool,
    pub upside_down: bool,
    pub swapped_red_blue: bool,
    pub gamma: bool,
}

impl Readings {
    /// Those that need a drawing each. The first two apply only where they may.
    pub(super) fn of_drawings(has_fov_axis: bool, has_cylinders: bool) -> impl Iterator<Item = Self> {
        let all = (0..24).map(|index| Self {
            fov_is_vertical: index & 1 != 0,
            cylinders_from_base: index & 2 != 0,
            lacks_shadows: index & 4 != 0,
            specular: [Specular::Phong, Specular::None, Specular::Blinn][index / 8],
            ..Self::default()
        });
        all.filter(move |it| (has_fov_axis || !it.fov_is_vertical) && (has_cylinders || !it.cylinders_from_base))
    }

    /// The eight ways in which a picture can be flipped and its channels swapped.
    pub(super) fn arrangements(self) -> [Self; 8] {
        std::array::from_fn(|index| Self {
            left_handed: index & 1 != 0,
            upside_down: index & 2 != 0,
            swapped_red_blue: index & 4 != 0,
            ..self
        })
    }

    pub fn departures(&self) -> impl Iterator<Item = &'static Departure> {
        DEPARTURES.iter().filter(move |departure| (departure.is_in)(self))
    }

    pub(super) fn camera(&self, mut camera: Camera) -> Camera {
        if let (Projection::Perspective { across, .. }, true) = (&mut camera.projection, self.fov_is_vertical) {
            *across = Axis::Height;
        }
        camera
    }

    pub(super) fn settings(&self, usual: &Settings) -> Settings {
        usual.clone().specular(self.specular).shadows(!self.lacks_shadows)
    }

    /// Where a pixel of one picture is in the other, either way.
    pub(super) fn flipped(&self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> [usize; 2] {
        [if self.left_handed { width - 1 - x } else { x }, if self.upside_down { height - 1 - y } else { y }]
    }

    /// A picture's pixels in the other's order.
    pub(super) fn rearranged<T: Copy>(&self, pixels: &[T], width: usize) -> Vec<T> {
        let mut pixels = pixels.to_vec();
        if self.upside_down {
            pixels.reverse();
        }
        if self.left_handed != self.upside_down {
            pixels.chunks_mut(width).for_each(<[T]>::reverse);
        }
        pixels
    }

    /// Likewise a pixel's channels.
    pub(super) fn swapped<T>(&self, [red, green, blue]: [T; 3]) -> [T; 3] {
        if self.swapped_red_blue { [blue, green, red] } else { [red, green, blue] }
    }
}

/// A reading that is not the default.
pub(crate) struct Departure {
    is_in: fn(&Readings) -> bool,
    /// As `compare --json` gives them.
    pub key: &'static str,
    pub choice: &'static str,
    pub words: &'static str,
    /// What makes tessray draw it so.
    pub flag: Option<&'static str>,
}

static DEPARTURES: [Departure; 9] = [
    Departure {
        is_in: |it| it.left_handed,
        key: "left_handed",
        choice: "true",
        words: "It is mirrored left to right: your world is left-handed.",
        flag: Some("--left-handed"),
    },
    Departure {
        is_in: |it| it.upside_down,
        key: "upside_down",
        choice: "true",
        words: "It is upside down: a picture's rows count downward, and the world's y upward.",
        flag: None,
    },
    Departure {
        is_in: |it| it.swapped_red_blue,
        key: "swapped_red_blue",
        choice: "true",
        words: "Red and blue are swapped: look at the order of a pixel's bytes.",
        flag: None,
    },
    Departure {
        is_in: |it| it.fov_is_vertical,
        key: "fov_axis",
        choice: "vertical",
        words: "The field of view spans the height, and not the width.",
        flag: Some("--fov-axis vertical"),
    },
    Departure {
        is_in: |it| it.cylinders_from_base,
        key: "cylinder_origin",
        choice: "base",
        words: "A cylinder starts at its position, and is not centred on it.",
        flag: Some("--cylinder-origin base"),
    },
    Departure {
        is_in: |it| it.specular == Specular::None,
        key: "specular",
        choice: "none",
        words: "There are no highlights, and diffuse light has its full weight.",
        flag: Some("--specular none"),
    },
    Departure {
        is_in: |it| it.specular == Specular::Blinn,
        key: "specular",
        choice: "blinn",
        words: "Highlights are Blinn's, from the halfway vector, and not Phong's.",
        flag: Some("--specular blinn"),
    },
    Departure {
        is_in: |it| it.lacks_shadows,
        key: "shadows",
        choice: "false",
        words: "There are no shadows.",
        flag: Some("--no-shadows"),
    },
    Departure {
        is_in: |it| it.gamma,
        key: "gamma",
        choice: "true",
        words: "Colours are gamma-corrected: each channel is raised to the power 1/2.2.",
        flag: None,
    },
];
