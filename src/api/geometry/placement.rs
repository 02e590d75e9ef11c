//! Model matrices.

use crate::api::BuildError;
use crate::api::checked::{Checked, affine, point, positive};
use crate::scene::{Point, Transform, Trs};

/// A model matrix: a thing is scaled, then rotated, then moved. The default leaves it where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placement {
    factors: [f64; 3],
    degrees: [f64; 3],
    then: Move,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    To([f64; 3]),
    By([[f64; 4]; 4]),
}

impl Default for Placement {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

impl Placement {
    /// Moves its origin to `position`.
    pub fn at(position: [f64; 3]) -> Self {
        Self { factors: [1.0; 3], degrees: [0.0; 3], then: Move::To(position) }
    }

    /// Moves it by the rows of any affine matrix, for column vectors. That may scale, shear and mirror.
    pub fn matrix(rows: [[f64; 4]; 4]) -> Self {
        Self { then: Move::By(rows), ..Self::default() }
    }

    /// The angles about x, y and z. The turn about z comes first, then x, then y.
    pub fn rotation(self, degrees: [f64; 3]) -> Self {
        Self { degrees, ..self }
    }

    /// The factors along x, y and z. A negative one mirrors, and none may be zero.
    pub fn scale(self, factors: [f64; 3]) -> Self {
        Self { factors, ..self }
    }

    /// Whether a scene would take it.
    ///
    /// # Errors
    /// For the first number that it was given and does not allow.
    pub fn check(&self) -> Result<(), BuildError> {
        self.checked().map(drop)
    }

    pub(in crate::api) fn checked(self) -> Checked<Transform> {
        self.factors.iter().try_for_each(|factor| positive(factor.abs()).map(drop))?;
        let turned = Trs::from_degrees(Point::origin(), point(self.degrees)?.coords, self.factors.into()).transform();
        Ok(match self.then {
            Move::To(position) => Transform { translation: point(position)?.coords, ..turned },
            Move::By(rows) => affine(rows)? * turned,
        })
    }
}
