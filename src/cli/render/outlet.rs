//! The way of an input's frames into their files.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::plan::Plan;
use crate::batch::partial;
use crate::cli::destination::Destination;
use crate::cli::failure::Failure;
use crate::explain::Glance;
use crate::film::{Image, Region};
use crate::output::{Animation, Draft, ImageFormat, Record};
use crate::render::{Drawing, OnProgress, RenderError};

/// Where a frame goes.
pub(super) struct Address {
    pub path: PathBuf,
    pub area: Region,
    pub record: Option<Record>,
}

/// A frame is either written while it is drawn, or kept whole and written while the next one is.
pub(super) struct Outlet<'a> {
    plan: &'a Plan,
    frames: u32,
    animation: Option<Animation>,
    /// The last frame, and its address until it is written.
    last: Image,
    unwritten: Option<Address>,
    spare: Image,
}

impl<'a> Outlet<'a> {
    pub fn new(plan: &'a Plan, frames: u32) -> Self {
        Self { plan, frames, animation: None, last: Image::default(), unwritten: None, spare: Image::default() }
    }

    /// Gives a glance at the picture, if that is wanted.
    pub fn draw(
        &mut self,
        drawing: &mut Drawing,
        address: Address,
        progress: OnProgress,
        wants_glance: bool,
    ) -> Result<Option<Glance>, Failure> {
        if let Some(format) = self.plan.destination.in_strips().filter(|_| !drawing.is_progressive()) {
            let glance = wants_glance.then(Mutex::default);
            stream(drawing, format, self.plan.settings.transparent, &address, progress, glance.as_ref())?;
            return Ok(glance.and_then(|glance| glance.into_inner().ok()));
        }

        let mut image = std::mem::take(&mut self.spare);
        let (written, drawn) = match self.unwritten {
            Some(_) => rayon::join(|| self.write_last(), || drawing.draw(&mut image, progress)),
            None => (Ok(()), drawing.draw(&mut image, progress)),
        };
        written?;
        if drawn == Err(RenderError::Cancelled) && !self.plan.pattern.is_standard_output() {
            // It has no record, so that `merge` cannot take it for finished.
            let path = partial(&address.path);
            self.plan.destination.save(&path, &image, None).map_err(|error| Failure::unwritten(&path, &error))?;
            return Err(Failure::Interrupted((!self.plan.quiet).then_some(path)));
        }
        drawn?;
        self.spare = std::mem::replace(&mut self.last, image);
        self.unwritten = Some(address);
        Ok(wants_glance.then(|| Glance::of(&self.last)))
    }

    fn write_last(&mut self) -> Result<(), Failure> {
        let Some(address) = self.unwritten.take() else { return Ok(()) };
        self.write(&address).map_err(|error| Failure::unwritten(&address.path, &error))
    }

    fn write(&mut self, Address { path, record, .. }: &Address) -> io::Result<()> {
        match self.plan.destination {
            Destination::Animated { format, per_second } if self.plan.is_animation() => {
                let start = || Animation::start(path, format, &self.last, self.frames, per_second);
                let mut animation = self.animation.take().map_or_else(start, Ok)?;
                animation.add(&self.last)?;
                self.frames -= 1;
                if self.frames == 0 {
                    return animation.finish();
                }
                self.animation = Some(animation);
                Ok(())
            }
            destination => destination.save(path, &self.last, record.as_ref()),
        }
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.write_last()
    }
}

fn stream(
    drawing: &mut Drawing,
    format: ImageFormat,
    has_alpha: bool,
    Address { path, area, record }: &Address,
    progress: OnProgress,
    glance: Option<&Mutex<Glance>>,
) -> Result<(), Failure> {
    let unwritten = |error: io::Error| Failure::unwritten(path, &error);
    let draft = Draft::new(path).map_err(unwritten)?;
    format.reserve(&draft.file, *area);
    let writer =
        format.strip_writer(&draft.file, *area, has_alpha, record.as_ref().map(Record::text)).map_err(unwritten)?;
    let fault = OnceLock::new();
    let deliver = |band: &Image| {
        glance.inspect(|glance| glance.lock().unwrap_or_else(PoisonError::into_inner).add(band));
        if let Err(error) = writer.write(band, 0..band.height) {
            fault.get_or_init(|| error);
        }
    };
    let progress = |done| if fault.get().is_some() { ControlFlow::Break(()) } else { progress(done) };
    let drawn = drawing.stream(&deliver, &progress);
    fault.into_inner().map_or(Ok(()), Err).map_err(unwritten)?;
    drawn?;
    writer.finish().map_err(unwritten)?;
    draft.finish().map_err(unwritten)
}
