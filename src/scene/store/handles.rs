//! Adding, reading, editing and removing single sprites, by their handles.

use super::batch::BatchRange;
use super::owner::Owner;
use super::slab::{Slab, SlabKey};
use super::streams::Columns;
use crate::scene::view::pick::SlotShift;
use crate::scene::{GroupId, Scene, Sprite, SpriteMut};
use crate::{Error, Result, limits, profile};
use glam::Vec2;
use std::ops::Range;

/// The handle of a sprite, from [`Scene::add`]. It stays valid until that sprite is removed, whatever happens to
/// others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub(in crate::scene) SlabKey);

/// Where a sprite is stored: its group's index, and its slot in that group.
#[derive(Clone, Copy, Default)]
pub struct SlotAddress {
    pub group: u32,
    pub slot: u32,
}

/// Points the handle that owns a slot, if there is one, at the slot's new index.
#[inline]
pub fn repoint_handle(sprites: &mut Slab<SlotAddress>, batches: &mut Slab<BatchRange>, owner: Owner, slot: usize) {
    if let Some(index) = owner.as_sprite() {
        sprites[index].slot = slot as u32;
    } else if let Some(index) = owner.as_batch() {
        batches[index].start = slot;
    }
}

impl Scene {
    /// Adds a sprite in front of the group's other sprites.
    #[inline]
    pub fn add(&mut self, group: GroupId, sprite: Sprite) -> Result<SpriteId> {
        let slot = self.admit(group, &sprite)?.len() as u32;
        let key = self.sprites.insert(SlotAddress { group: group.0.index, slot });
        self.groups.slab[group.0.index].columns.push(&sprite, Owner::sprite(key.index));
        Ok(SpriteId(key))
    }

    /// Checks and counts a new sprite, and returns the columns that the caller must push it to.
    #[inline]
    pub(in crate::scene) fn admit(&mut self, group: GroupId, sprite: &Sprite) -> Result<&mut Columns> {
        let may_sample_target = Self::check_sprite(&self.images, &self.materials, &self.meshes, sprite)?;
        Error::check_limit("sprites", self.len + 1, limits::SPRITES)?;
        let columns = &mut self.groups.edit(group)?.columns;
        columns.sampled.outdated |= may_sample_target;
        self.len += 1;
        Ok(columns)
    }

    #[inline]
    pub(in crate::scene) fn address(&self, id: SpriteId) -> Result<SlotAddress> {
        self.sprites.get(id.0).copied().ok_or_else(|| Error::Stale("sprite"))
    }

    /// Whether the handle names a sprite of this scene.
    pub fn contains(&self, id: SpriteId) -> bool {
        self.address(id).is_ok()
    }

    /// A copy of a sprite.
    pub fn get(&self, id: SpriteId) -> Result<Sprite> {
        self.address(id).map(|address| self.groups.slab[address.group].columns.get(address.slot as usize))
    }

    /// Borrows a sprite for editing.
    #[inline]
    pub fn edit(&mut self, id: SpriteId) -> Result<SpriteMut<'_>> {
        self.address(id).map(|address| self.edit_at(address))
    }

    #[inline]
    fn edit_at(&mut self, SlotAddress { group, slot }: SlotAddress) -> SpriteMut<'_> {
        self.edit_slot(group, slot as usize)
    }

    #[inline]
    pub(in crate::scene) fn edit_slot(&mut self, group: u32, slot: usize) -> SpriteMut<'_> {
        let Self { images, materials, meshes, skeletons, clips, clock, .. } = self;
        SpriteMut {
            columns: &mut self.groups.touch(group).columns,
            images,
            materials,
            meshes,
            skeletons,
            clips,
            clock: *clock,
            slot,
        }
    }

    /// Calls `apply` for many sprites, each with a value of the caller's. The pairs can come straight from an ECS
    /// query.
    ///
    /// # Errors
    /// [`Error::Stale`] if any handle is stale. All the other sprites are edited all the same.
    ///
    /// ```
    /// # use throng::{Atlas, Color, Group, Scene, Sprite};
    /// # let mut scene = Scene::new();
    /// # let dot = scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
    /// # let group = scene.add_group(Group::new());
    /// let units = [(scene.add(group, Sprite::new(dot))?, 40_u8)];
    /// scene.edit_many(units, |mut sprite, health| {
    ///     sprite.tint(Color::rgb(255, health, health));
    /// })?;
    /// # assert_eq!(scene.get(units[0].0)?.tint.g, 40);
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn edit_many<T>(
        &mut self,
        edits: impl IntoIterator<Item = (SpriteId, T)>,
        mut apply: impl FnMut(SpriteMut<'_>, T),
    ) -> Result<()> {
        // Each lookup and each write may miss the cache. In two short loops, many of those misses overlap.
        const CHUNK: usize = 128;
        let _zone = profile::zone("edit many");
        let mut edits = edits.into_iter();
        let mut all_found = true;
        let mut chunk = [const { None }; CHUNK];
        loop {
            let addresses = edits.by_ref().map(|(id, value)| (self.sprites.get(id.0).copied(), value));
            let count = chunk.iter_mut().zip(addresses).map(|(entry, edit)| *entry = Some(edit)).count();
            for (address, value) in chunk[..count].iter_mut().filter_map(Option::take) {
                match address {
                    Some(address) => apply(self.edit_at(address), value),
                    None => all_found = false,
                }
            }
            if count < CHUNK {
                return if all_found { Ok(()) } else { Err(Error::Stale("sprite")) };
            }
        }
    }

    /// Sets the positions of many sprites. A stale handle is treated as in [`Self::edit_many`].
    pub fn move_many(&mut self, moves: impl IntoIterator<Item = (SpriteId, Vec2)>) -> Result<()> {
        self.edit_many(moves, |mut sprite, position| _ = sprite.at(position))
    }

    /// Moves a sprite to the front of a group, which may be its own. It keeps its handle, animations and parent.
    pub fn regroup(&mut self, id: SpriteId, group: GroupId) -> Result<()> {
        let from = self.address(id)?;
        let sprite = self.get(id)?;
        let motion =
            self.groups.slab[from.group].columns.motions.as_ref().map(|motions| motions.get(from.slot as usize));
        let figure = self.groups.slab[from.group].columns.figure_state(from.slot as usize);
        let columns = &mut self.groups.edit(group)?.columns;
        self.sockets.regroup(id, from.group, group.index());
        self.sprites[id.0.index] = SlotAddress { group: group.0.index, slot: columns.len() as u32 };
        columns.push(&sprite, Owner::sprite(id.0.index));
        columns.set_figure_state(columns.len() - 1, figure);
        columns.sampled.outdated |=
            Self::check_sprite(&self.images, &self.materials, &self.meshes, &sprite).unwrap_or(true);
        if let Some(motion) = motion {
            let len = columns.len();
            columns.motions().set(len, len - 1, motion);
            columns.sampled.outdated = true;
        }
        // `vacate` counts the old slot out, so the new one is counted in.
        self.len += 1;
        self.vacate(from.group, from.slot as usize..from.slot as usize + 1);
        Ok(())
    }

    /// Removes a sprite. The remaining sprites keep their order.
    #[inline]
    pub fn remove(&mut self, id: SpriteId) -> Result<()> {
        let SlotAddress { group, slot } = self.sprites.remove(id.0).ok_or_else(|| Error::Stale("sprite"))?;
        self.vacate(group, slot as usize..slot as usize + 1);
        if !self.sockets.is_empty() {
            self.remove_sockets(group, id);
        }
        Ok(())
    }

    /// Turns slots whose handles are gone into holes. If the group is then defragmented, the remaining handles and the
    /// pending picks follow their slots.
    #[inline]
    pub(in crate::scene) fn vacate(&mut self, group: u32, slots: Range<usize>) {
        self.len -= slots.len();
        let columns = &mut self.groups.touch(group).columns;
        columns.vacate(slots);
        columns.defragment_if_due(
            |owner, slot| repoint_handle(&mut self.sprites, &mut self.batches, owner, slot),
            |live_mask| {
                for pending in &mut self.picks {
                    pending.note_shift(group, SlotShift::Defragment(live_mask.clone()));
                }
            },
        );
    }
}
