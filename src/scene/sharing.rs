//! Serializing pictures, meshes and models so that what was shared is written once, and is shared again when it is read.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

thread_local! {
    /// What has been written or read so far, by its address at the time of writing.
    static KNOWN: RefCell<HashMap<u64, Arc<dyn Any + Send + Sync>>> = RefCell::default();
}

/// Runs the writing or the reading of one value.
#[cfg(feature = "pack")]
pub(crate) fn with_sharing<T>(work: impl FnOnce() -> T) -> T {
    let result = work();
    KNOWN.take();
    result
}

pub(super) fn serialize<T, S>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error>
where
    T: Serialize + Send + Sync + 'static,
    S: Serializer,
{
    let address = Arc::as_ptr(value).addr() as u64;
    let is_new = KNOWN.with_borrow_mut(|known| known.insert(address, Arc::clone(value) as _).is_none());
    (address, is_new.then_some(&**value)).serialize(serializer)
}

pub(super) fn deserialize<'de, T, D>(deserializer: D) -> Result<Arc<T>, D::Error>
where
    T: Deserialize<'de> + Send + Sync + 'static,
    D: Deserializer<'de>,
{
    let (address, value) = <(u64, Option<T>)>::deserialize(deserializer)?;
    let shared = KNOWN.with_borrow_mut(|known| {
        known.extend(value.map(|value| (address, Arc::new(value) as _)));
        Arc::clone(known.get(&address)?).downcast().ok()
    });
    shared.ok_or_else(|| de::Error::custom("a shared part is missing"))
}
