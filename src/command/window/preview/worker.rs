//! The thread that draws, so that input never waits for a picture. It sleeps once its picture is finished.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;

use super::pacing::Pacer;
use super::picture::{Order, Picture, Progress};
use super::previewer::Previewer;
use crate::engine::render::RenderError;

/// A view that has stood this long is at rest. It spans the gap between the repeats of a held key.
const REST: Duration = Duration::from_millis(60);

pub(in crate::command::window) struct Worker {
    orders: Sender<Order>,
    /// How many orders are on their way, for the threads that draw to see.
    waiting: Arc<AtomicUsize>,
    pub pictures: Receiver<Result<Picture, RenderError>>,
}

impl Worker {
    /// The pool is for drawing alone, so that neither a frame nor the reading of a file waits for the other.
    pub fn start(pool: ThreadPool) -> Self {
        let (orders, inbox) = mpsc::channel();
        let (outbox, pictures) = mpsc::channel();
        let waiting = Arc::default();
        let desk = Desk { inbox, outbox, waiting: Arc::clone(&waiting) };
        thread::spawn(move || pool.install(move || desk.work()));
        Self { orders, waiting, pictures }
    }

    /// It replaces any earlier order.
    pub fn order(&self, order: Order) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        // If the thread has died, the window stays, so that edits can still be saved.
        _ = self.orders.send(order);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
    }
}

struct Desk {
    inbox: Receiver<Order>,
    outbox: Sender<Result<Picture, RenderError>>,
    waiting: Arc<AtomicUsize>,
}

impl Desk {
    fn work(self) {
        let mut previewer = Previewer::default();
        let mut next = self.newest(Duration::MAX).ok();
        while let Some(order) = next {
            next = self.serve(&order, &mut previewer).unwrap_or_else(|error| {
                _ = self.outbox.send(Err(error));
                self.newest(Duration::MAX).ok()
            });
            if next.as_ref().is_some_and(|next| next.settings != order.settings) {
                previewer.pacer = Pacer::default();
            }
        }
    }

    /// Draws until an order asks for other pixels, and gives that order. `None` when the window has gone.
    fn serve(&self, first: &Order, previewer: &mut Previewer) -> Result<Option<Order>, RenderError> {
        let waiting = &*self.waiting;
        let go_on =
            |_| if waiting.load(Ordering::Relaxed) > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let mut picture = previewer.glance(first)?;
        let mut drawing = first.drawing()?;
        loop {
            _ = self.outbox.send(Ok(picture.clone()));
            picture = loop {
                let patience = match picture.progress {
                    Progress::Draft => REST,
                    Progress::Samples(_) => Duration::ZERO,
                    Progress::Finished => Duration::MAX,
                };
                match self.newest(patience) {
                    Ok(order) if order.shares_pixels(first) => break previewer.reselect(picture, order)?,
                    Ok(order) => return Ok(Some(order)),
                    Err(RecvTimeoutError::Disconnected) => return Ok(None),
                    Err(RecvTimeoutError::Timeout) => match previewer.improve(&picture, &mut drawing, &go_on) {
                        Err(RenderError::Cancelled) => {}
                        better => break better?,
                    },
                }
            };
        }
    }

    fn newest(&self, patience: Duration) -> Result<Order, RecvTimeoutError> {
        let first = self.inbox.recv_timeout(patience)?;
        let (count, newest) = self.inbox.try_iter().fold((1, first), |(count, _), order| (count + 1, order));
        self.waiting.fetch_sub(count, Ordering::Relaxed);
        Ok(newest)
    }
}
