//! `--threads`, and the pool that it asks for.

use std::ops::RangeInclusive;

use rayon::ThreadPoolBuilder;

use super::values;
use crate::command::cli::failure::Failure;

const THREADS: RangeInclusive<u32> = 1..=1_024;

#[derive(clap::Args)]
pub(crate) struct ThreadArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::count(THREADS))]
    threads: Option<u32>,
}

impl ThreadArgs {
    pub fn pool(&self) -> ThreadPoolBuilder {
        ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, |count| count as usize))
    }

    /// Starts the global pool with this thread in it, which saves a hand-over at each parallel step.
    pub fn start(&self) -> Result<(), Failure> {
        self.pool().use_current_thread().build_global().map_err(Failure::no_threads)
    }
}
