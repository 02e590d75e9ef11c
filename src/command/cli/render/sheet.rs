//! `--sheet`: a run's pictures, kept until they are all there.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::base::film::Image;
use crate::command::batch::{InputFile, Shot};
use crate::command::cli::destination::Destination;
use crate::command::cli::failure::Failure;
use crate::engine::render::RenderError;
use crate::engine::render::settings::{MOST_PIXELS, SIDES};
use crate::output::{Cell, Sheet};

pub(super) struct Cells {
    pub sheet: Sheet,
    pub destination: Destination,
    /// By the index of their input, and their frame.
    drawn: Mutex<BTreeMap<(usize, u32), (Shot, Image)>>,
}

impl Cells {
    pub fn new(sheet: Sheet, destination: Destination) -> Self {
        Self { sheet, destination, drawn: Mutex::default() }
    }

    pub fn check_size(&self, count: usize, cell: (u32, u32)) -> Result<(), Failure> {
        let [width, height] = self.sheet.size(count as u64, cell);
        if width.max(height) > u64::from(*SIDES.end()) || width * height > MOST_PIXELS {
            let remedy = "ask for smaller cells, as in --size 256";
            return Err(Failure::usage(format!(
                "the sheet would be {width}x{height}, but {}; {remedy}",
                RenderError::Size
            )));
        }
        self.destination.check_size([width as u32, height as u32])
    }

    pub fn add(&self, input: usize, shot: Shot, picture: Image) -> Result<(), Failure> {
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        self.check_size(drawn.len() + 1, (picture.width, picture.height))?;
        drawn.insert((input, shot.number), (shot, picture));
        Ok(())
    }

    /// An input that has no pictures leaves its `foreseen` cells empty. With none at all, there is no sheet.
    pub fn compose(&self, inputs: &[InputFile], foreseen: &[usize]) -> Result<Option<Image>, Failure> {
        let mut drawn = std::mem::take(&mut *self.drawn.lock().unwrap_or_else(PoisonError::into_inner));
        let sizes = drawn.values().map(|(_, picture)| (picture.width, picture.height));
        let Some(size) = sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { return Ok(None) };
        let mut cells = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            let later = drawn.split_off(&(index + 1, 0));
            let own = std::mem::replace(&mut drawn, later);
            let name = input.file_name().unwrap_or_default().to_string_lossy();
            let count = own.len();
            let empty = if count == 0 { foreseen[index] } else { 0 };
            cells.extend((0..empty).map(|_| Cell { picture: Image::default(), caption: name.to_string() }));
            cells.extend(own.into_values().map(|(shot, picture)| {
                let view = shot.side.map_or_else(|| format!("frame {}", shot.number), |side| side.name().to_owned());
                let caption = match (count, inputs.len()) {
                    (1, _) => name.to_string(),
                    (_, 1) => view,
                    _ => format!("{name}, {view}"),
                };
                Cell { picture, caption }
            }));
        }
        self.check_size(cells.len(), size)?;
        Ok(Some(self.sheet.compose(&cells, size).ok_or(RenderError::OutOfMemory)?))
    }
}
