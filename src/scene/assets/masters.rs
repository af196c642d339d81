//! Keeps the table of glyphs' masters, from which the shaders draw text at any size.

use super::fonts::GlyphKey;
use super::images::Images;
use crate::font::glyph::{Master, MasterFrame};
use crate::scene::ImageId;
use crate::{Error, Result, abi};
use glam::Vec2;
use std::collections::HashMap;
use std::ops::Range;

/// The table may grow while it has up to this many bytes, which is half of what a placement's index can reach.
const MOST_BYTES: usize = 2 << (u32::BITS - abi::PLACEMENT_SHIFT);

/// A master that is in the table.
#[derive(Clone)]
struct StoredMaster {
    words: Range<usize>,
    frame: MasterFrame,
}

/// How the texels of one glyph image map to those of its master.
struct Placement {
    image: ImageId,
    master: GlyphKey,
    scale: f32,
    offset: Vec2,
}

impl Placement {
    /// Appends the placement to the table, which has its master from `start` on, and points the image at it.
    fn write(&self, start: usize, images: &mut Images) {
        images.records.edit(self.image.index()).master = images.masters.len() as u32;
        images.masters.extend([self.scale.to_bits(), self.offset.x.to_bits(), self.offset.y.to_bits(), start as u32]);
    }
}

/// What the words of `Images::masters` are.
#[derive(Default)]
pub struct Masters {
    /// A glyph that can have no master is `None`.
    stored: HashMap<GlyphKey, Option<StoredMaster>>,
    placements: Vec<Placement>,
}

impl Masters {
    /// Fails if the table may have no room for another master.
    pub fn check_room(images: &Images) -> Result<()> {
        Error::check_limit("bytes of glyph outlines", 4 * images.masters.len(), MOST_BYTES)
    }

    /// Gives a glyph's image its master, which `make` is asked for if it is new. `own` is where the image's texels lie.
    pub fn attach(
        &mut self,
        images: &mut Images,
        image: ImageId,
        own: MasterFrame,
        key: GlyphKey,
        make: impl FnOnce() -> Option<Master>,
    ) {
        let store = |Master { words, frame }| {
            let start = images.masters.len();
            images.masters.extend(words);
            StoredMaster { words: start..images.masters.len(), frame }
        };
        let Some(master) = self.stored.entry(key).or_insert_with(|| make().map(store)) else { return };
        let scale = master.frame.em / own.em;
        let placement = Placement { image, master: key, scale, offset: own.corner * scale - master.frame.corner };
        placement.write(master.words.start, images);
        self.placements.push(placement);
    }

    /// Frees what only removed images used. The rest moves to a new table, which the next frame uploads whole.
    pub fn sweep(&mut self, images: &mut Images) {
        self.stored.retain(|_, master| master.is_some());
        let before = self.placements.len();
        self.placements.retain(|placement| images.record(placement.image).is_ok_and(|record| record.master != 0));
        if self.placements.len() == before {
            return;
        }
        let old_words = std::mem::take(&mut images.masters);
        let mut old_masters = std::mem::take(&mut self.stored);
        for placement in &self.placements {
            if let Some(Some(StoredMaster { words, frame })) = old_masters.remove(&placement.master) {
                let start = images.masters.len();
                images.masters.extend(old_words[words].iter().copied());
                self.stored.insert(placement.master, Some(StoredMaster { words: start..images.masters.len(), frame }));
            }
            if let Some(Some(master)) = self.stored.get(&placement.master) {
                placement.write(master.words.start, images);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Color, Group, Scene, Text};

    #[test]
    fn sizes_share_a_master_and_it_is_freed_with_the_last_of_them() {
        let mut scene = Scene::new();
        let group = scene.add_group(Group::new());
        let [kept, dropped] = [(); 2].map(|()| scene.add_font(crate::Font::default()).unwrap());
        scene.add_text(group, &Text::new(dropped, "dropped").outline(Color::BLACK, 1.0)).unwrap();
        let before = scene.images.masters.len();
        scene.add_text(group, &Text::new(kept, "g")).unwrap();
        let one_size = scene.images.masters.len() - before;
        scene.add_text(group, &Text::new(kept, "g").size(50.0)).unwrap();
        scene.remove_font(dropped).unwrap();
        assert_eq!(scene.images.masters.len(), one_size + 4);
        scene.remove_font(kept).unwrap();
        assert!(scene.images.masters.is_empty());
    }
}
