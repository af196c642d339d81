//! The tilesets and pictures of maps that a loader need not decode again.

use crate::Atlas;
use crate::atlas::shared::{Digest, SharedAtlas};
use crate::mutex::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

/// Finds an atlas for as long as a map file or a scene holds it, and keeps none alive itself. Clones share their entries.
#[derive(Clone, Debug, Default)]
pub struct AtlasCache(Arc<Mutex<HashMap<Digest, Weak<Atlas>>>>);

impl AtlasCache {
    pub fn get(&self, digest: Digest) -> Option<SharedAtlas> {
        Some(SharedAtlas { digest, atlas: lock(&self.0).get(&digest)?.upgrade()? })
    }

    pub fn insert(&self, shared: &SharedAtlas) {
        let mut entries = lock(&self.0);
        // Sweeping only when the table would grow keeps the cost of an insertion constant.
        if entries.len() == entries.capacity() {
            entries.retain(|_, atlas| atlas.strong_count() > 0);
        }
        entries.insert(shared.digest, Arc::downgrade(&shared.atlas));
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
