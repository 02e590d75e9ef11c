//! The user's choice of how a bare model is shown.

use crate::scene::{Aim, Direction, Rgb, Up, Vector};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Staging {
    pub side: Side,
    /// It was asked for, and is not just the default.
    pub is_side_given: bool,
    /// A bit for each side that is to be seen at one scale, with parallel rays.
    pub sides_alike: u8,
    /// `None` for what is usual in the model's format.
    pub up: Option<Up>,
    pub ortho: bool,
    /// In place of its materials.
    pub colour: Option<Rgb>,
    /// The number of steps in one whole turn.
    pub turntable: Option<u32>,
    /// The frames in a second, if clips are played.
    pub fps: Option<f64>,
    /// A model's own cameras come before the automatic one, and not after it.
    pub own_cameras_first: bool,
    /// Nothing is altered to show against black.
    pub keeps_materials: bool,
    /// In place of the automatic camera. It is the one choice here that applies to a scene too.
    pub aim: Option<Aim>,
    pub has_floor: bool,
    /// It is to be seen through a list of cameras, which its lights must follow.
    pub has_rig: bool,
}

/// The side from which a bare model is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Side {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    #[default]
    Iso,
}

impl Side {
    pub(super) const ALL: [Self; 7] =
        [Self::Front, Self::Back, Self::Left, Self::Right, Self::Top, Self::Bottom, Self::Iso];

    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    pub fn name(self) -> &'static str {
        ["front", "back", "left", "right", "top", "bottom", "iso"][self as usize]
    }

    pub(super) fn forward(self) -> Direction {
        match self {
            Self::Front => -Vector::z_axis(),
            Self::Back => Vector::z_axis(),
            Self::Left => Vector::x_axis(),
            Self::Right => -Vector::x_axis(),
            Self::Top => -Vector::y_axis(),
            Self::Bottom => Vector::y_axis(),
            Self::Iso => Direction::new_normalize(Vector::repeat(-1.0)),
        }
    }
}
