//! The tilesets and pictures of maps that a loader need not decode again.

use crate::Atlas;
use crate::atlas::shared::{Digest, PictureSize, SharedAtlas};
use crate::mutex::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

#[derive(Debug, Default)]
struct Entries {
    atlases: HashMap<Digest, Weak<Atlas>>,
    /// The sizes of the pictures that atlases were cut from, by the digests of their files.
    picture_sizes: HashMap<Digest, [u32; 2]>,
}

/// Finds an atlas for as long as a map file or a scene holds it, and keeps none alive itself. Clones share their
/// entries.
#[derive(Clone, Debug, Default)]
pub struct AtlasCache(Arc<Mutex<Entries>>);

impl AtlasCache {
    pub fn get(&self, digest: Digest) -> Option<SharedAtlas> {
        Some(SharedAtlas { digest, atlas: lock(&self.0).atlases.get(&digest)?.upgrade()?, cut_from: None })
    }

    /// The size of the picture in a file with this digest, if an atlas has been cut from it.
    pub fn picture_size(&self, digest: Digest) -> Option<[u32; 2]> {
        lock(&self.0).picture_sizes.get(&digest).copied()
    }

    pub fn insert(&self, shared: &SharedAtlas) {
        let Entries { atlases, picture_sizes } = &mut *lock(&self.0);
        // Sweeping only when the table would grow keeps the cost of an insertion constant.
        if atlases.len() == atlases.capacity() {
            atlases.retain(|_, atlas| atlas.strong_count() > 0);
        }
        atlases.insert(shared.digest, Arc::downgrade(&shared.atlas));
        picture_sizes.extend(shared.cut_from.map(|PictureSize { digest, size }| (digest, size)));
    }

    /// Returns the atlas with this digest, which `make` decodes unless it is known. Two threads that ask at once both
    /// decode it, because waiting for each other could deadlock their pool.
    pub fn get_or_make<E>(&self, digest: Digest, make: impl FnOnce() -> Result<Atlas, E>) -> Result<SharedAtlas, E> {
        if let Some(known) = self.get(digest) {
            return Ok(known);
        }
        let made = SharedAtlas::new(digest, make()?);
        self.insert(&made);
        Ok(made)
    }
}
