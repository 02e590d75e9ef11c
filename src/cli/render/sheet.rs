//! `--sheet`: a run's pictures, kept until they are all there.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::plan::Plan;
use crate::batch::{InputFile, Shot, Spared};
use crate::cli::failure::Failure;
use crate::film::Image;
use crate::output::{Cell, Sheet};
use crate::render::RenderError;
use crate::render::settings::{MOST_PIXELS, SIDES};

pub(super) struct Cells<'a> {
    sheet: Sheet,
    plan: &'a Plan,
    inputs: &'a [InputFile],
    spared: &'a Spared<'a>,
    path: PathBuf,
    /// By the index of their input, and their frame.
    drawn: Mutex<BTreeMap<(usize, u32), (Shot, Image)>>,
}

impl<'a> Cells<'a> {
    /// Finds what it can before anything is drawn.
    pub fn new(sheet: Sheet, plan: &'a Plan, inputs: &'a [InputFile], spared: &'a Spared<'a>) -> Result<Self, Failure> {
        let cells = Self { sheet, plan, inputs, spared, path: plan.sheet_path(inputs), drawn: Mutex::default() };
        if let Some(size) = plan.settings.size {
            cells.check_size(inputs.iter().map(|input| plan.foreseen_pictures(input)).sum(), size)?;
        }
        plan.try_out(&cells.path, spared)?;
        Ok(cells)
    }

    fn check_size(&self, count: usize, cell: (u32, u32)) -> Result<(), Failure> {
        let [width, height] = self.sheet.size(count as u64, cell);
        if width.max(height) > u64::from(*SIDES.end()) || width * height > MOST_PIXELS {
            let remedy = "ask for smaller cells, as in --size 256";
            return Err(Failure::usage(format!(
                "the sheet would be {width}x{height}, but {}; {remedy}",
                RenderError::Size
            )));
        }
        self.plan.destination.check_size([width as u32, height as u32])
    }

    pub fn add(&self, input: usize, shot: Shot, picture: Image) -> Result<(), Failure> {
        let mut drawn = self.drawn.lock().unwrap_or_else(PoisonError::into_inner);
        self.check_size(drawn.len() + 1, (picture.width, picture.height))?;
        drawn.insert((input, shot.number), (shot, picture));
        Ok(())
    }

    /// An input that has no pictures leaves their cells empty. With none at all, nothing is written.
    pub fn save(self) -> Result<(), Failure> {
        let mut drawn = std::mem::take(&mut *self.drawn.lock().unwrap_or_else(PoisonError::into_inner));
        let sizes = drawn.values().map(|(_, picture)| (picture.width, picture.height));
        let Some(size) = sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { return Ok(()) };
        let mut cells = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let later = drawn.split_off(&(index + 1, 0));
            let own = std::mem::replace(&mut drawn, later);
            let name = input.file_name().unwrap_or_default().to_string_lossy();
            let count = own.len();
            let empty = if count == 0 { self.plan.foreseen_pictures(input) } else { 0 };
            cells.extend((0..empty).map(|_| Cell { picture: Image::default(), caption: name.to_string() }));
            cells.extend(own.into_values().map(|(shot, picture)| {
                let view = shot.side.map_or_else(|| format!("frame {}", shot.number), |side| side.name().to_owned());
                let caption = match (count, self.inputs.len()) {
                    (1, _) => name.to_string(),
                    (_, 1) => view,
                    _ => format!("{name}, {view}"),
                };
                Cell { picture, caption }
            }));
        }
        self.check_size(cells.len(), size)?;
        let sheet = self.sheet.compose(&cells, size).ok_or(RenderError::OutOfMemory)?;
        self.plan.try_out(&self.path, self.spared)?;
        self.plan.destination.save(&self.path, &sheet, None).map_err(|error| Failure::unwritten(&self.path, &error))
    }
}
