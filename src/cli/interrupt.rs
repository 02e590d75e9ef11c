//! Ctrl+C. It quits at once, except where there is a picture to keep or a file to finish.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};

use super::failure::INTERRUPTED;

const CATCHABLE: &str = "a process may catch SIGINT";

pub(super) struct Interrupt {
    quits: Arc<AtomicBool>,
    happened: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn watch() -> Self {
        let (quits, happened) = (Arc::new(AtomicBool::new(true)), Arc::default());
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), Arc::clone(&quits)).expect(CATCHABLE);
        flag::register(SIGINT, Arc::clone(&happened)).expect(CATCHABLE);
        Self { quits, happened }
    }

    pub fn happened(&self) -> bool {
        self.happened.load(Ordering::SeqCst)
    }

    /// From now on Ctrl+C is only noted.
    pub fn defer(&self) {
        self.quits.store(false, Ordering::SeqCst);
    }

    /// The next Ctrl+C is only noted. While the result lives, one more quits.
    pub fn defer_once(&self) -> Deferral {
        self.defer();
        // Actions run in the order of their registration, so this arms the shutdown only for a later signal.
        Deferral(flag::register(SIGINT, Arc::clone(&self.quits)).expect(CATCHABLE))
    }
}

pub(super) struct Deferral(SigId);

impl Drop for Deferral {
    fn drop(&mut self) {
        low_level::unregister(self.0);
    }
}
