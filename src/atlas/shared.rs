//! An atlas that several maps use.

use super::Atlas;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A hash of all that something is made from. It follows the content of files, and not their paths or times, so a file
/// that has changed is never taken for the old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl Digest {
    pub fn of(source: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(source))
    }
}

/// What a reader must know of a picture in order to work out the digest of the atlas that it cuts from it.
#[derive(Clone, Copy)]
pub struct PictureSize {
    /// The digest of the picture's file.
    pub digest: Digest,
    pub size: [u32; 2],
}

/// A decoded atlas, with the digest by which loaders and scenes know that they have it already.
#[derive(Clone)]
pub struct SharedAtlas {
    pub digest: Digest,
    pub atlas: Arc<Atlas>,
    /// The picture that it was cut from, if `digest` depends on that one's size.
    pub cut_from: Option<PictureSize>,
}

impl SharedAtlas {
    /// Analyses the atlas's images, so that this too is done only once.
    pub fn new(digest: Digest, atlas: Atlas) -> Self {
        Self { digest, atlas: Arc::new(atlas.ready()), cut_from: None }
    }

    /// An atlas that came from no file, and is never taken for another.
    pub fn unique(atlas: Atlas) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        Self::new(Digest::of(("unique", SERIAL.fetch_add(1, Ordering::Relaxed))), atlas)
    }
}
