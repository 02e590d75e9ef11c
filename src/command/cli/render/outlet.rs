//! The way of an input's frames into their files.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::frame::Frame;
use super::plan::Plan;
use crate::base::film::Image;
use crate::command::batch::partial;
use crate::command::cli::destination::Destination;
use crate::command::cli::failure::Failure;
use crate::command::explain::Glance;
use crate::engine::render::RenderError;
use crate::output::{Animation, Draft, ImageFormat, Record};

/// Where a frame goes.
pub(super) struct Address {
    pub path: PathBuf,
    pub record: Option<Record>,
}

/// A frame is either written while it is drawn, or kept whole and written while the next one is.
pub(super) struct Outlet<'a> {
    plan: &'a Plan,
    destination: Destination,
    /// How many an animation has yet to take.
    frames: u32,
    animation: Option<Animation>,
    /// The last frame, and its address until it is written.
    last: Image,
    unwritten: Option<Address>,
    spare: Image,
}

impl<'a> Outlet<'a> {
    pub fn new(plan: &'a Plan, destination: Destination, frames: u32) -> Self {
        Self {
            plan,
            destination,
            frames,
            animation: None,
            last: Image::default(),
            unwritten: None,
            spare: Image::default(),
        }
    }

    /// The format, if the frame is written while it is drawn.
    pub fn in_strips(&self, frame: &Frame) -> Option<ImageFormat> {
        self.destination.in_strips().filter(|_| !frame.drawing.is_progressive())
    }

    /// Gives a glance at the picture, if that is wanted.
    pub fn draw(&mut self, frame: &mut Frame, address: Address) -> Result<Option<Glance>, Failure> {
        if let Some(format) = self.in_strips(frame) {
            return stream(frame, format, &address);
        }

        let Frame { drawing, progress, .. } = frame;
        let mut image = std::mem::take(&mut self.spare);
        let (written, drawn) = match self.unwritten {
            Some(_) => rayon::join(|| self.write_last(), || drawing.draw(&mut image, *progress)),
            None => (Ok(()), drawing.draw(&mut image, *progress)),
        };
        written?;
        if drawn == Err(RenderError::Cancelled) && !self.plan.pattern.is_standard_output() {
            // It has no record, so that `merge` cannot take it for finished.
            let path = partial(&address.path);
            self.destination.save(&path, &image, None).map_err(|error| Failure::unwritten(&path, &error))?;
            return Err(Failure::Interrupted((!self.plan.quiet).then_some(path)));
        }
        drawn?;
        self.spare = std::mem::replace(&mut self.last, image);
        self.unwritten = Some(address);
        Ok(frame.glance_at(&self.last))
    }

    fn write_last(&mut self) -> Result<(), Failure> {
        let Some(address) = self.unwritten.take() else { return Ok(()) };
        self.write(&address).map_err(|error| Failure::unwritten(&address.path, &error))
    }

    fn write(&mut self, Address { path, record }: &Address) -> io::Result<()> {
        match self.destination {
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
    frame: &mut Frame,
    format: ImageFormat,
    Address { path, record }: &Address,
) -> Result<Option<Glance>, Failure> {
    let Frame { settings, area, progress, wants_glance, .. } = *frame;
    let unwritten = |error: io::Error| Failure::unwritten(path, &error);
    let draft = Draft::new(path).map_err(unwritten)?;
    format.reserve(&draft.file, area);
    let text = record.as_ref().map(Record::text);
    let writer = format.strip_writer(&draft.file, area, settings.transparent, text).map_err(unwritten)?;

    // A failure to write cancels the drawing.
    let glance = wants_glance.then(Mutex::<Glance>::default);
    let fault = OnceLock::new();
    let deliver = |band: &Image| {
        if let Some(glance) = &glance {
            glance.lock().unwrap_or_else(PoisonError::into_inner).add(band);
        }
        if let Err(error) = writer.write(band, 0..band.height) {
            fault.get_or_init(|| error);
        }
    };
    let progress = |done| if fault.get().is_some() { ControlFlow::Break(()) } else { progress(done) };
    let drawn = frame.drawing.stream(&deliver, &progress);
    fault.into_inner().map_or(Ok(()), Err).map_err(unwritten)?;
    drawn?;

    writer.finish().map_err(unwritten)?;
    draft.finish().map_err(unwritten)?;
    Ok(glance.and_then(|glance| glance.into_inner().ok()))
}
