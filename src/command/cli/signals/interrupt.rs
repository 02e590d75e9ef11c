//! Ctrl+C. It quits at once, except where there is a picture to keep or a temporary file to remove.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::hang_up;
use crate::command::cli::failure::{Failure, INTERRUPTED};
use crate::output::Draft;

const CATCHABLE: &str = "a process may catch SIGINT, SIGTERM and SIGHUP";
/// A signal handler may do little more than set a flag, so a thread looks at it this often.
const GLANCE: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub(crate) struct Interrupt {
    quits_at_once: Arc<AtomicBool>,
    happened: Arc<AtomicBool>,
    deferrals: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn watch() -> Self {
        let interrupt = Self { quits_at_once: Arc::new(true.into()), ..Self::default() };
        let quits_at_once = Arc::clone(&interrupt.quits_at_once);
        match is_on_a_terminal() {
            true => flag::register_conditional_default(SIGINT, quits_at_once),
            false => flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), quits_at_once),
        }
        .expect(CATCHABLE);
        interrupt
    }

    /// A shell stops its loop only if the command dies of the signal. It reports that as the same status.
    pub fn pass_on() {
        if is_on_a_terminal() {
            _ = low_level::emulate_default_handler(SIGINT);
        }
    }

    /// From now on Ctrl+C, a scheduler's SIGTERM and a hang-up first remove the files that are being written.
    pub fn tidy_up_first(&self) -> Result<(), Failure> {
        Draft::list_all();
        let interrupted = Arc::<AtomicBool>::default();
        flag::register(SIGINT, Arc::clone(&interrupted)).expect(CATCHABLE);
        let fatal = Arc::<AtomicUsize>::default();
        for signal in [SIGTERM].into_iter().chain(hang_up::signal()) {
            flag::register_usize(signal, Arc::clone(&fatal), signal as usize).expect(CATCHABLE);
        }
        self.quits_at_once.store(false, SeqCst);

        let Self { happened, deferrals, .. } = self.clone();
        let watch = move || {
            let must_quit = || deferrals.load(SeqCst) == 0 || happened.swap(true, SeqCst);
            while !(fatal.load(SeqCst) != 0 || interrupted.swap(false, SeqCst) && must_quit()) {
                thread::sleep(GLANCE);
            }
            let _no_more_drafts = Draft::abandon_all();
            match fatal.load(SeqCst) {
                0 => Self::pass_on(),
                signal => _ = low_level::emulate_default_handler(signal as i32),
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

fn is_on_a_terminal() -> bool {
    io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal()
}

pub(crate) struct Deferral<'a>(&'a AtomicUsize);

impl Drop for Deferral<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}
