//! One output as plain numbers, for programs that work with arrays.

use std::mem::take;

use bytemuck::cast_vec;

use super::{Image, Output};

/// The rows of an output from the top, with [`Output::channels`] numbers for each pixel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Array {
    /// Of [`Output::Rgb`], [`Output::Rgba`] and [`Output::Albedo`].
    Bytes(Vec<u8>),
    /// Of [`Output::Ids`] and [`Output::Faces`].
    Integers(Vec<i32>),
    /// Of the others. [`Output::Linear`] has no alpha here.
    Floats(Vec<f32>),
}

impl Image {
    /// Takes an output out of it, with no copy. One that it lacks is empty.
    pub fn take(&mut self, output: Output) -> Array {
        match output {
            Output::Rgb => Array::Bytes(take(&mut self.rgb)),
            Output::Rgba => Array::Bytes(take(&mut self.rgba).into_flattened()),
            Output::Albedo => Array::Bytes(take(&mut self.albedo).into_flattened()),
            Output::Linear => {
                let colours = take(&mut self.floats).into_iter().map(|[red, green, blue, _]| [red, green, blue]);
                Array::Floats(colours.collect::<Vec<_>>().into_flattened())
            }
            Output::Depth => Array::Floats(take(&mut self.depth)),
            Output::Normals => Array::Floats(take(&mut self.normals).into_flattened()),
            Output::Positions => Array::Floats(take(&mut self.positions).into_flattened()),
            Output::Barycentrics => Array::Floats(take(&mut self.barycentrics).into_flattened()),
            Output::Ids => Array::Integers(cast_vec(take(&mut self.ids))),
            Output::Faces => Array::Integers(take(&mut self.faces)),
        }
    }

    /// A picture to [save](Image::save), from three or four bytes for each pixel, or from three floats of linear light.
    /// `None` for any other array, or if there is no pixel.
    pub fn from_array(width: u32, height: u32, array: Array) -> Option<Self> {
        let pixels = Some(width as usize * height as usize).filter(|&pixels| pixels > 0)?;
        let empty = Self { width, height, ..Self::default() };
        match array {
            Array::Bytes(rgb) if rgb.len() == 3 * pixels => Some(Self { rgb, ..empty }),
            Array::Bytes(rgba) if rgba.len() == 4 * pixels => Some(Self { rgba: rgba.as_chunks().0.into(), ..empty }),
            Array::Floats(light) if light.len() == 3 * pixels => {
                let floats = light.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]).collect();
                Some(Self { floats, ..empty })
            }
            _ => None,
        }
    }
}
