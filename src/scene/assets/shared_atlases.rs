//! The atlases that a scene's maps share. Each stays until the last map that uses it is removed.

use crate::atlas::shared::{Digest, SharedAtlas};
use crate::scene::{AtlasId, Scene};
use crate::{Atlas, Result};
use std::collections::HashMap;

struct Share {
    /// The digest of `source` together with the settings that it was added with.
    key: Digest,
    /// Keeps the decoded atlas where loaders can find it. Its pages are the ones in the scene, and no copies, unless mip
    /// levels were made from them.
    source: SharedAtlas,
    users: usize,
}

#[derive(Default)]
pub struct SharedAtlases {
    shares: HashMap<AtlasId, Share>,
    by_key: HashMap<Digest, AtlasId>,
}

impl SharedAtlases {
    /// Hands an atlas to no further map, because it is no longer what its files hold.
    pub fn retire(&mut self, atlas: AtlasId) {
        if let Some(share) = self.shares.get(&atlas).filter(|share| self.by_key.get(&share.key) == Some(&atlas)) {
            self.by_key.remove(&share.key);
        }
    }

    /// Drops what is kept for an atlas that has been removed.
    pub fn forget(&mut self, atlas: AtlasId) {
        self.retire(atlas);
        self.shares.remove(&atlas);
    }
}

impl Scene {
    /// Counts one more user of the atlas that `configure` makes of `source`, and adds it if it is the first. `settings`
    /// is the digest of what `configure` does.
    pub(crate) fn acquire_atlas(
        &mut self,
        source: &SharedAtlas,
        settings: Digest,
        configure: impl FnOnce(Atlas) -> Atlas,
    ) -> Result<AtlasId> {
        let key = Digest::of([source.digest, settings]);
        let id = match self.shared_atlases.by_key.get(&key) {
            Some(&id) => id,
            None => self.add_atlas(configure(Atlas::clone(&source.atlas)))?,
        };
        self.shared_atlases.by_key.insert(key, id);
        self.shared_atlases
            .shares
            .entry(id)
            .or_insert_with(|| Share { key, source: source.clone(), users: 0 })
            .users += 1;
        Ok(id)
    }

    /// Undoes one [`Self::acquire_atlas`], and removes the atlas after its last user.
    pub(crate) fn release_atlas(&mut self, atlas: AtlasId) {
        let Some(share) = self.shared_atlases.shares.get_mut(&atlas) else { return };
        share.users -= 1;
        if share.users == 0 {
            _ = self.remove_atlas(atlas);
        }
    }

    /// The decoded atlases that the scene's maps use.
    pub(crate) fn shared_atlases(&self) -> impl Iterator<Item = &SharedAtlas> {
        self.shared_atlases.shares.values().map(|share| &share.source)
    }
}
