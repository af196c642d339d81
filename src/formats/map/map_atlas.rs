//! An atlas of a map that is in no scene yet.

use crate::atlas::shared::{Digest, SharedAtlas};
use crate::{Animation, Atlas, AtlasId, Filter, Result, Scene};

/// How all images of a map are sampled.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub filter: Filter,
    pub mipmaps: bool,
}

/// Images that other maps may share, with the animations that this map's tileset makes of them.
pub struct MapAtlas {
    pub images: SharedAtlas,
    pub animations: Vec<Animation>,
}

impl MapAtlas {
    pub fn new(images: SharedAtlas) -> Self {
        Self { images, animations: Vec::new() }
    }

    /// Adds the atlas, unless another map has added the same one with the same settings.
    pub fn acquire(self, scene: &mut Scene, Sampling { filter, mipmaps }: Sampling) -> Result<AtlasId> {
        // An animation holds floats, which cannot be hashed, and its text tells them apart exactly.
        let settings = Digest::of(format!("{filter:?} {mipmaps} {:?}", self.animations));
        scene.acquire_atlas(&self.images, settings, |mut atlas| {
            atlas.animations = self.animations;
            if mipmaps { atlas.mipmaps() } else { atlas }.filter(filter)
        })
    }

    /// The atlas by itself, to be shared with nothing.
    pub fn into_atlas(self) -> Atlas {
        let mut atlas: Atlas = std::sync::Arc::unwrap_or_clone(self.images.atlas);
        atlas.animations = self.animations;
        atlas
    }
}
