//! The pictures that a scene's materials read, each listed once for each way that it is read.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rayon::prelude::*;

use super::{Paint, Read};
use crate::assets::texture::{Layer, Texture};

/// By their addresses. A layer of `None` is a colour, which is read as the mode asks.
#[derive(Clone, Default)]
pub(super) struct Pictures(HashMap<(usize, Option<Layer>), Weak<Texture>>);

impl Pictures {
    pub fn add(&mut self, paint: &Paint) {
        for Read { map, layer, .. } in paint.groups.iter().flatten() {
            if self.0.len() == self.0.capacity() {
                self.0.retain(|_, texture| texture.strong_count() > 0);
            }
            self.0.insert((Arc::as_ptr(&map.texture).addr(), *layer), Arc::downgrade(&map.texture));
        }
    }

    /// Builds the pyramids that are missing, on all threads.
    pub fn prepare(&self, is_linear: bool) {
        let all = self.0.iter().filter_map(|((_, layer), texture)| {
            Some((texture.upgrade()?, layer.unwrap_or(Layer::of_colour(is_linear))))
        });
        let missing: Vec<_> = all.filter(|(texture, layer)| !texture.is_prepared(*layer)).collect();
        missing.par_iter().for_each(|(texture, layer)| texture.prepare(*layer));
    }
}
