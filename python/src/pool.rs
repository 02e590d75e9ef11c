//! Running work on threads of this process, while Python goes on and watches for Ctrl+C.
//!
//! rayon's global pool is never touched: a forked child would inherit it without its threads.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often the waiting thread looks for signals.
const GLANCE: Duration = Duration::from_millis(50);

/// Of different sizes.
const MOST_POOLS: usize = 4;

struct Pools {
    process: u32,
    /// By the number of threads that was asked for, with the last used at the end.
    by_size: Vec<(Option<usize>, Arc<ThreadPool>)>,
}

/// It is locked only under the GIL, which a thread that forks holds too. So no child finds it locked.
static POOLS: Mutex<Pools> = Mutex::new(Pools { process: 0, by_size: Vec::new() });

fn pool(_gil: Python, threads: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if pools.process != std::process::id() {
        // Dropping the parent's would take locks that its threads may have held.
        std::mem::forget(std::mem::replace(&mut *pools, Pools { process: std::process::id(), by_size: Vec::new() }));
    }
    let pool = match pools.by_size.iter().position(|(size, _)| *size == threads) {
        Some(at) => pools.by_size.remove(at).1,
        None => {
            let built = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
            Arc::new(built.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?)
        }
    };
    if pools.by_size.len() == MOST_POOLS {
        pools.by_size.remove(0);
    }
    pools.by_size.push((threads, Arc::clone(&pool)));
    Ok(pool)
}

/// Tells work that nobody waits for it any more.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    pub fn flow(&self) -> ControlFlow<()> {
        if self.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// On Ctrl+C this returns at once, and the work ends by itself as soon as it can.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce(&Stop) -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = sync_channel(1);
    let stop = Arc::<Stop>::default();
    let shared = Arc::clone(&stop);
    pool(py, threads)?.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&shared)))));
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(GLANCE)) {
            Ok(Ok(result)) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?
            }
            _ => return Err(PyRuntimeError::new_err("tessray has met a fault of its own; please report it")),
        }
    }
}
