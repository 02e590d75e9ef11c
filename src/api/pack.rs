//! Scenes and their parts as bytes, for other processes.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{BuildError, Camera, Environment, Light, Material, Mesh, Object, Scene};
use crate::scene::{Description, Model, with_sharing};

/// What can be sent to another process whole, with its meshes and pictures and no files. Its clips are left behind.
///
/// The bytes are for the same version of tessray, and no format for storing things. Take them only from a sender that
/// you trust: they are checked for damage, and not for malice.
pub trait Pack: Sized {
    /// Its bytes.
    ///
    /// # Errors
    /// If it was given a number that it does not allow.
    fn pack(&self) -> Result<Vec<u8>, BuildError>;

    /// What [`Pack::pack`] was given.
    ///
    /// # Errors
    /// If the bytes are damaged, or come from another type or another version.
    fn unpack(bytes: &[u8]) -> Result<Self, BuildError>;
}

fn checksum<T>(bytes: &[u8]) -> [u8; 8] {
    let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    xxh3_64_with_seed(bytes, xxh3_64([env!("CARGO_PKG_VERSION"), name].concat().as_bytes())).to_le_bytes()
}

fn packed<T>(value: &impl Serialize) -> Result<Vec<u8>, BuildError> {
    let mut bytes = with_sharing(|| postcard::to_allocvec(value)).map_err(|cause| BuildError(cause.to_string()))?;
    bytes.extend(checksum::<T>(&bytes));
    Ok(bytes)
}

fn unpacked<T, Value: DeserializeOwned>(bytes: &[u8]) -> Result<Value, BuildError> {
    let whole = bytes.split_last_chunk().filter(|(bytes, sum)| **sum == checksum::<T>(bytes));
    let value = whole.and_then(|(bytes, _)| with_sharing(|| postcard::from_bytes(bytes)).ok());
    value.ok_or_else(|| BuildError("the bytes are damaged, or were packed by another version of tessray".into()))
}

macro_rules! pack_checked {
    ($($part:ty),*) => {$(
        impl Pack for $part {
            fn pack(&self) -> Result<Vec<u8>, BuildError> {
                packed::<Self>(self.0.as_ref().map_err(Clone::clone)?)
            }

            fn unpack(bytes: &[u8]) -> Result<Self, BuildError> {
                unpacked::<Self, _>(bytes).map(|part| Self(Ok(part)))
            }
        }
    )*};
}

pack_checked!(Camera, Environment, Light, Material, Object);

impl Pack for Mesh {
    fn pack(&self) -> Result<Vec<u8>, BuildError> {
        packed::<Self>(&(&*self.model, self.crease))
    }

    fn unpack(bytes: &[u8]) -> Result<Self, BuildError> {
        unpacked::<Self, (Model, _)>(bytes).map(|(model, crease)| Self { model: Arc::new(model), crease })
    }
}

impl Pack for Scene {
    fn pack(&self) -> Result<Vec<u8>, BuildError> {
        packed::<Self>(self.description())
    }

    fn unpack(bytes: &[u8]) -> Result<Self, BuildError> {
        unpacked::<Self, Description>(bytes).map(Self::of)
    }
}
