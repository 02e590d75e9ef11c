//! Ctrl+C. It quits at once, except where there is a picture to keep or a temporary file to remove.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::failure::{Failure, INTERRUPTED};
use crate::output::Draft;

const CATCHABLE: &str = "a process may catch SIGINT and SIGTERM";
/// A signal handler may do little more than set a flag, so a thread looks at it this often.
const GLANCE: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub(super) struct Interrupt {
    quits_at_once: Arc<AtomicBool>,
    happened: Arc<AtomicBool>,
    deferrals: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn watch() -> Self {
        let interrupt = Self { quits_at_once: Arc::new(true.into()), ..Self::default() };
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), Arc::clone(&interrupt.quits_at_once))
            .expect(CATCHABLE);
        interrupt
    }

    /// From now on Ctrl+C, and a scheduler's SIGTERM, first remove the files that are being written.
    pub fn tidy_up_first(&self) -> Result<(), Failure> {
        Draft::list_all();
        let [interrupted, terminated] = [SIGINT, SIGTERM].map(|signal| {
            let arrived = Arc::default();
            flag::register(signal, Arc::clone(&arrived)).expect(CATCHABLE);
            arrived
        });
        self.quits_at_once.store(false, SeqCst);
        let Self { happened, deferrals, .. } = self.clone();
        let watch = move || {
            let must_quit = || deferrals.load(SeqCst) == 0 || happened.swap(true, SeqCst);
            while !(terminated.load(SeqCst) || interrupted.swap(false, SeqCst) && must_quit()) {
                thread::sleep(GLANCE);
            }
            let _no_more_drafts = Draft::abandon_all();
            if terminated.load(SeqCst) {
                _ = low_level::emulate_default_handler(SIGTERM);
            }
            low_level::exit(INTERRUPTED.into())
        };
        thread::Builder::new().spawn(watch).map(drop).map_err(Failure::no_threads)
    }

    /// Whether a Ctrl+C was deferred.
    pub fn happened(&self) -> bool {
        self.happened.load(SeqCst)
    }

    /// While the result lives, the first Ctrl+C is only noted.
    pub fn defer(&self) -> Deferral<'_> {
        self.deferrals.fetch_add(1, SeqCst);
        Deferral(&self.deferrals)
    }
}

pub(super) struct Deferral<'a>(&'a AtomicUsize);

impl Drop for Deferral<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}
