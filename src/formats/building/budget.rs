//! The limit on all that a model unpacks to, which is tested before the memory is taken.

use std::sync::{Mutex, PoisonError};

use crate::formats::fault::Fault;

const ALLOWANCE: u64 = 256 << 20;
const PER_BYTE_OF_FILE: u64 = 200;
const MOST: u64 = 16 << 30;

#[derive(Default)]
pub(crate) struct Budget(Mutex<Account>);

#[derive(Default)]
struct Account {
    file_bytes: u64,
    spent: u64,
}

impl Account {
    fn limit(&self) -> u64 {
        self.file_bytes.saturating_mul(PER_BYTE_OF_FILE).saturating_add(ALLOWANCE).min(MOST)
    }
}

impl Budget {
    pub fn for_file(bytes: u64) -> Self {
        Self(Mutex::new(Account { file_bytes: bytes, spent: 0 }))
    }

    /// For another file that belongs to the model.
    pub fn add_file(&self, bytes: u64) {
        self.with(|account| account.file_bytes += bytes);
    }

    #[cfg(any(feature = "draco", feature = "fbx"))]
    pub fn left(&self) -> u64 {
        self.with(|account| account.limit() - account.spent)
    }

    /// For `count` things of `size` bytes, which `part` of the file asks for.
    pub fn spend(&self, count: usize, size: usize, part: impl FnOnce() -> String) -> Result<(), Fault> {
        self.with(|account| {
            let spent = account.spent.saturating_add((count as u64).saturating_mul(size as u64));
            if spent > account.limit() {
                return Err(over_budget(&part()));
            }
            account.spent = spent;
            Ok(())
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Account) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub(crate) fn over_budget(part: &str) -> Fault {
    let limit = "256 MiB plus 200 times the size of its files, and at most 16 GiB";
    Fault::new(format!("with {part} it unpacks to more than the limit of {limit}"), "export it with less compression")
}
