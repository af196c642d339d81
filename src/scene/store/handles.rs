//! Sprites by handle.

use super::batch::BatchRange;
use super::columns::Columns;
use super::owner::Owner;
use super::slab::{Key, Slab};
use crate::scene::view::pick::Shift;
use crate::scene::{GroupId, Scene, Sprite, SpriteMut};
use crate::{Error, Result, limits, profile};
use glam::Vec2;
use std::ops::Range;

/// A sprite in a scene. It stays valid, whatever happens to other sprites, until the sprite is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub(in crate::scene) Key);

/// Where a sprite lies.
#[derive(Clone, Copy, Default)]
pub struct SlotAddress {
    pub group: u32,
    pub slot: u32,
}

/// Points a slot's handle, if it has one, at the slot.
#[inline]
pub(in crate::scene) fn follow(
    sprites: &mut Slab<SlotAddress>,
    batches: &mut Slab<BatchRange>,
    owner: Owner,
    slot: usize,
) {
    if let Some(index) = owner.as_sprite() {
        sprites[index].slot = slot as u32;
    } else if let Some(index) = owner.as_batch() {
        batches[index].start = slot;
    }
}

impl Scene {
    /// Adds a sprite in front of the group's others.
    #[inline]
    pub fn add(&mut self, group: GroupId, sprite: Sprite) -> Result<SpriteId> {
        let slot = self.admit(group, &sprite)?.len() as u32;
        let key = self.sprites.insert(SlotAddress { group: group.0.index, slot });
        self.groups.slab[group.0.index].columns.push(&sprite, Owner::sprite(key.index));
        Ok(SpriteId(key))
    }

    /// Checks and counts a sprite, which the caller then pushes.
    #[inline]
    pub(in crate::scene) fn admit(&mut self, group: GroupId, sprite: &Sprite) -> Result<&mut Columns> {
        let samples = Self::check(&self.images, &self.materials, sprite)?;
        Error::check_limit("sprites", self.len + 1, limits::SPRITES)?;
        let columns = &mut self.groups.edit(group)?.columns;
        columns.reads.outdated |= samples;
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

    /// A sprite to edit.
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
        let Self { images, materials, clips, clock, .. } = self;
        SpriteMut { columns: &mut self.groups.touch(group).columns, images, materials, clips, clock: *clock, slot }
    }

    /// Edits many sprites, each with a value of the caller's: the shape of an ECS query.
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
        const RUN: usize = 128;
        let _zone = profile::zone("edit many");
        let (mut edits, mut all_found) = (edits.into_iter(), true);
        let mut run = [const { None }; RUN];
        loop {
            let addresses = edits.by_ref().map(|(id, value)| (self.sprites.get(id.0).copied(), value));
            let count = run.iter_mut().zip(addresses).map(|(entry, edit)| *entry = Some(edit)).count();
            for (address, value) in run[..count].iter_mut().filter_map(Option::take) {
                all_found &= address.map(|address| apply(self.edit_at(address), value)).is_some();
            }
            if count < RUN {
                return all_found.then_some(()).ok_or(Error::Stale("sprite"));
            }
        }
    }

    /// Moves many sprites, as [`Self::edit_many`] would.
    pub fn move_many(&mut self, moves: impl IntoIterator<Item = (SpriteId, Vec2)>) -> Result<()> {
        self.edit_many(moves, |mut sprite, position| _ = sprite.at(position))
    }

    /// Moves a sprite to the front of a group, which may be its own. It keeps its handle, animations and parent.
    pub fn regroup(&mut self, id: SpriteId, group: GroupId) -> Result<()> {
        let (from, sprite) = (self.address(id)?, self.get(id)?);
        let motion =
            self.groups.slab[from.group].columns.motions.as_ref().map(|motions| motions.get(from.slot as usize));
        let columns = &mut self.groups.edit(group)?.columns;
        self.sprites[id.0.index] = SlotAddress { group: group.0.index, slot: columns.len() as u32 };
        columns.push(&sprite, Owner::sprite(id.0.index));
        columns.reads.outdated |= Self::check(&self.images, &self.materials, &sprite).unwrap_or(true);
        if let Some(motion) = motion {
            let len = columns.len();
            columns.motions().set(len, len - 1, motion);
            columns.reads.outdated = true;
        }
        self.len += 1;
        self.vacate(from.group, from.slot as usize..from.slot as usize + 1);
        Ok(())
    }

    /// Removes a sprite. The others keep their order.
    #[inline]
    pub fn remove(&mut self, id: SpriteId) -> Result<()> {
        let SlotAddress { group, slot } = self.sprites.remove(id.0).ok_or_else(|| Error::Stale("sprite"))?;
        self.vacate(group, slot as usize..slot as usize + 1);
        Ok(())
    }

    /// Empties slots whose handles are gone, and if that brings a defragmentation on, points the other handles at their new
    /// slots.
    #[inline]
    pub(in crate::scene) fn vacate(&mut self, group: u32, slots: Range<usize>) {
        self.len -= slots.len();
        let columns = &mut self.groups.touch(group).columns;
        columns.vacate(slots);
        columns.defragment_if_due(
            |owner, slot| follow(&mut self.sprites, &mut self.batches, owner, slot),
            |live_mask| {
                self.picks.iter_mut().for_each(|asked| asked.shifts.push((group, Shift::Defragment(live_mask.clone()))))
            },
        );
    }
}
