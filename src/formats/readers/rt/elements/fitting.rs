//! The options that place a mesh without arithmetic: `up`, `fit` and `rest`.

use crate::formats::readers::rt::syntax::Line;
use crate::scene::{MAX_MAGNITUDE, Model, Transform, Trs, Up, Vector};

#[derive(Clone, Copy)]
pub(crate) struct Fitting {
    up: Up,
    /// The longest side of its box.
    fit: Option<f64>,
    /// The height of its lowest vertex.
    rest: Option<f64>,
}

impl Fitting {
    pub fn parse(line: &mut Line) -> Self {
        let up = line.option("up").map_or(Up::Y, |setting| match setting.value.text {
            b"y" | b"Y" => Up::Y,
            b"z" | b"Z" => Up::Z,
            _ => {
                line.reject(&setting, "`y` or `z`");
                Up::Y
            }
        });
        Self {
            up,
            fit: line.option_above_zero("fit"),
            rest: line.option_within("rest", -MAX_MAGNITUDE..=MAX_MAGNITUDE),
        }
    }

    /// What comes before the line's own placement, if anything does.
    pub fn adjustment(&self, model: &Model) -> Option<Transform> {
        let upright = self.up.world_from_model();
        let longest = 2.0 * model.bounds.half_size().max();
        let placement = match self.fit {
            Some(fit) => {
                let scale = Some(fit / longest).filter(|scale| scale.is_normal()).unwrap_or(1.0);
                Trs::new(upright * model.bounds.centre() * -scale, upright, Vector::repeat(scale))
            }
            None => Trs { rotation: upright, ..Trs::default() },
        };
        (self.up != Up::Y || self.fit.is_some()).then(|| placement.transform())
    }

    /// The line's placement of the adjusted model, brought to rest.
    pub fn rested(&self, model: &Model, mut placement: Trs) -> Trs {
        if let Some(height) = self.rest {
            placement.translation.y += height - model.lowest_under(&placement.transform());
        }
        placement
    }
}
