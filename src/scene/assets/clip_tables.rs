//! The tables that hold a scene's clips, which are its flipbooks and rigs. The room that removed clips leave is reused.

use crate::abi::{BoneRecord, ClipRecord, KeyRecord};
use crate::scene::store::column::Column;
use crate::scene::store::slab::{Slab, SlabKey};
use crate::scene::{AtlasId, ImageId, Sprite};
use crate::{Error, Result, limits};
use bytemuck::{Pod, Zeroable};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// What only the CPU knows of a clip.
#[derive(Default)]
enum Clip {
    #[default]
    Vacant,
    Flipbook {
        /// The atlases of its frames that the scene still has.
        atlases: BTreeSet<AtlasId>,
    },
    Rig {
        parts: Vec<(u16, Sprite)>,
    },
}

/// One frame of a flipbook, as the device reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FlipbookFrame {
    pub image: ImageId,
    /// The tick of the flipbook at which the frame is first shown.
    pub start: u32,
}

/// How long a clip plays.
#[derive(Clone, Copy)]
pub struct ClipLength {
    /// The length of one pass through the clip, in ticks.
    pub period: u32,
    /// Whether the clip stays at its end instead of looping.
    pub once: bool,
}

/// A bone whose keys have no place in the tables yet.
pub struct NewBone {
    /// The index of the parent bone plus one, or zero if the bone is attached to the node itself.
    pub parent: u32,
    pub keys: Vec<KeyRecord>,
}

/// A scene's flipbooks and rigs. Whatever plays one holds its index and its generation, and the record at that index
/// holds a generation too, so a removal need not find the players: they see that the two differ.
pub struct Clips {
    /// A clip has the same index here as in `records`.
    slab: Slab<Clip>,
    flipbooks_by_atlas: HashMap<AtlasId, BTreeSet<SlabKey>>,
    pub records: Column<ClipRecord>,
    pub frames: Column<FlipbookFrame>,
    pub bones: Column<BoneRecord>,
    pub keys: Column<KeyRecord>,
    /// How many entries of `frames` belong to removed clips.
    unused_frames: usize,
    /// How many entries of `keys` belong to removed clips. Unused bones are not counted, since each has a key.
    unused_keys: usize,
}

/// The entries of a table that a record names by their first index and their count.
fn table_range(first: u32, count: u32) -> Range<usize> {
    first as usize..first as usize + count as usize
}

impl Clips {
    pub fn new(salt: u32) -> Self {
        Self {
            slab: Slab::new(salt),
            flipbooks_by_atlas: HashMap::new(),
            records: Column::default(),
            frames: Column::default(),
            bones: Column::default(),
            keys: Column::default(),
            unused_frames: 0,
            unused_keys: 0,
        }
    }

    /// A clip's record. `what` names the kind of handle in the error for a stale one.
    pub fn record(&self, key: SlabKey, what: &'static str) -> Result<ClipRecord> {
        self.slab.get(key).map(|_| self.records[key.index as usize]).ok_or(Error::Stale(what))
    }

    /// The frames of the flipbook that a record names by index and generation. A removed one has none.
    pub fn frames_of(&self, index: u32, generation: u32) -> &[FlipbookFrame] {
        let record = self.records[index as usize];
        if record.generation == generation { &self.frames[table_range(record.first, record.count)] } else { &[] }
    }

    /// The key of the clip at this index, which must exist.
    pub fn key(&self, index: u32) -> SlabKey {
        self.slab.key(index)
    }

    /// The sprites of a rig, each with the index of its bone.
    pub fn parts(&self, key: SlabKey) -> Result<&[(u16, Sprite)]> {
        match self.slab.get(key) {
            Some(Clip::Rig { parts }) => Ok(parts),
            _ => Err(Error::Stale("rig")),
        }
    }

    fn insert(&mut self, clip: Clip, entries: Range<usize>, ClipLength { period, once }: ClipLength) -> SlabKey {
        let key = self.slab.insert(clip);
        let first = entries.start as u32;
        let count = entries.len() as u32;
        let record = ClipRecord { first, count, period, legs: once.into(), generation: key.generation() };
        self.records.put(key.index as usize, record);
        key
    }

    pub fn add_flipbook(
        &mut self,
        frames: Vec<FlipbookFrame>,
        atlases: BTreeSet<AtlasId>,
        length: ClipLength,
    ) -> Result<SlabKey> {
        let first = self.frames.len();
        Error::check_limit("frames of flipbooks", first - self.unused_frames + frames.len(), limits::KEYS)?;
        self.frames.extend(frames);
        let key = self.insert(Clip::Flipbook { atlases: atlases.clone() }, first..self.frames.len(), length);
        for atlas in atlases {
            self.flipbooks_by_atlas.entry(atlas).or_default().insert(key);
        }
        Ok(key)
    }

    pub fn add_rig(&mut self, bones: Vec<NewBone>, parts: Vec<(u16, Sprite)>, length: ClipLength) -> Result<SlabKey> {
        let new_keys: usize = bones.iter().map(|bone| bone.keys.len()).sum();
        Error::check_limit("keys of rigs", self.keys.len() - self.unused_keys + new_keys, limits::KEYS)?;
        let first = self.bones.len();
        for NewBone { parent, keys } in bones {
            self.bones.push(BoneRecord { parent, first_key: self.keys.len() as u32, key_count: keys.len() as u32 });
            self.keys.extend(keys);
        }
        Ok(self.insert(Clip::Rig { parts }, first..self.bones.len(), length))
    }

    /// Removes a clip, and returns whether it existed.
    pub fn remove(&mut self, key: SlabKey) -> bool {
        let Some(clip) = self.slab.remove(key) else { return false };
        // The record's generation becomes zero, which no key has.
        let record = std::mem::take(self.records.edit(key.index as usize));
        if let Clip::Flipbook { atlases } = clip {
            self.unused_frames += record.count as usize;
            for atlas in atlases {
                self.flipbooks_by_atlas.entry(atlas).or_default().remove(&key);
            }
        } else {
            let bones = &self.bones[table_range(record.first, record.count)];
            self.unused_keys += bones.iter().map(|bone| bone.key_count as usize).sum::<usize>();
        }
        // Compacting visits every record and every entry, so it waits until removals have paid for that.
        if (self.unused_frames + self.unused_keys) * 2 > self.frames.len() + self.keys.len() + self.records.len() {
            self.compact();
        }
        true
    }

    /// Removes the flipbooks that have no frame left to show once this atlas has gone.
    pub fn release_atlas(&mut self, atlas: AtlasId) {
        for key in self.flipbooks_by_atlas.remove(&atlas).unwrap_or_default() {
            let Some(Clip::Flipbook { atlases }) = self.slab.get_mut(key) else { continue };
            atlases.remove(&atlas);
            if atlases.is_empty() {
                self.remove(key);
            }
        }
    }

    /// Moves the entries that are in use to new tables, which the next frame uploads whole.
    fn compact(&mut self) {
        let old_frames = std::mem::take(&mut self.frames);
        let old_bones = std::mem::take(&mut self.bones);
        let old_keys = std::mem::take(&mut self.keys);
        for (key, clip) in self.slab.iter() {
            let record = self.records.edit(key.index as usize);
            let entries = table_range(record.first, record.count);
            if matches!(clip, Clip::Flipbook { .. }) {
                record.first = self.frames.len() as u32;
                self.frames.extend(old_frames[entries].iter().copied());
                continue;
            }
            record.first = self.bones.len() as u32;
            for &bone in &old_bones[entries] {
                self.bones.push(BoneRecord { first_key: self.keys.len() as u32, ..bone });
                self.keys.extend(old_keys[table_range(bone.first_key, bone.key_count)].iter().copied());
            }
        }
        self.unused_frames = 0;
        self.unused_keys = 0;
    }
}
