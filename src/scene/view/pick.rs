//! Asking the device which sprites are at a place on the screen.

use crate::scene::store::live_mask::LiveMask;
use crate::scene::{BatchId, GroupId, Scene, SpriteId};
use crate::{Error, Result};
use glam::Vec2;
use std::sync::{Arc, OnceLock};

/// A question about the next frame. Places are in the pixels of the screen, whichever pass draws there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub(crate) corner: Vec2,
    pub(crate) opposite: Option<Vec2>,
    pub(crate) alpha: f32,
    pub(crate) pass: Option<usize>,
}

impl Pick {
    /// The top sprite that covers this pixel by a tenth or more, after its tint and material.
    pub fn at(pixel: impl Into<Vec2>) -> Self {
        Self { corner: pixel.into(), opposite: None, alpha: 0.1, pass: None }
    }

    /// All sprites whose rectangles reach into the one with these opposite corners, hidden behind others or not.
    pub fn within(corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let (corner, opposite) = (corner.into(), opposite.into());
        Self { opposite: Some(corner.max(opposite)), ..Self::at(corner.min(opposite)) }
    }

    builders! {
        /// Sets how much of the pixel a sprite must cover, from 0 to 1. With 0, its whole rectangle counts.
        alpha(least: f32) => alpha = least;
        /// Asks only this pass, in the pixels of its own target, which may be a texture.
        pass(index: usize) => pass = Some(index);
    }
}

/// Which sprite was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Found {
    /// One with a handle.
    Sprite(SpriteId),
    /// The one at this index of a batch.
    InBatch(BatchId, usize),
}

/// A sprite that a [`Pick`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Which it is.
    pub found: Found,
    /// Its group.
    pub group: GroupId,
    /// Its [`Sprite::user`](crate::Sprite::user).
    pub user: u64,
}

/// The answer to a [`Pick`], on its way from the device. [`Scene::picked`] opens it.
#[derive(Clone, Default)]
pub struct Picking(Arc<OnceLock<Vec<Hit>>>);

/// Pairs of a group's index and a slot, as they were in the frame that answered.
pub type Slots = Arc<OnceLock<Vec<[u32; 2]>>>;

pub struct Asked {
    pub pick: Pick,
    picking: Picking,
    /// Once a frame has taken it: where the renderer will answer, and how many groups had been added.
    pub sent: Option<(Slots, u64)>,
    /// How slots have moved since then, each with its group's index.
    pub shifts: Vec<(u32, Shift)>,
}

pub enum Shift {
    Defragment(LiveMask),
    #[cfg(feature = "text")]
    Insertion(std::ops::Range<usize>),
}

impl Shift {
    /// Where a slot went.
    fn follow(&self, slot: usize) -> Option<usize> {
        match self {
            Self::Defragment(kept) => (slot < kept.slots && kept.contains(slot)).then(|| kept.before(slot)),
            #[cfg(feature = "text")]
            Self::Insertion(new) => Some(if slot < new.start { slot } else { slot + new.len() }),
        }
    }
}

impl Scene {
    /// Asks the next frame, which answers without anything waiting for it. Sprites that last one frame are not found.
    ///
    /// ```
    /// # use throng::{Camera, Found, Group, Headless, Pick, Scene};
    /// # let (mut scene, mut headless) = (Scene::new(), Headless::new([16, 16])?);
    /// # let (group, disc) = (scene.add_group(Group::new()), scene.shapes()?.disc(6.0));
    /// let ball = scene.add(group, disc.at([8.0, 8.0]).user(42))?;
    /// let picking = scene.pick(Pick::at([9.0, 7.0]))?;
    /// headless.draw(&mut scene, &Camera::new([16, 16]))?;
    /// headless.finish()?;
    /// let hits = scene.picked(&picking).expect("the frame has finished");
    /// assert_eq!((hits[0].found, hits[0].user), (Found::Sprite(ball), 42));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn pick(&mut self, pick: Pick) -> Result<Picking> {
        if !(pick.corner.is_finite() && pick.opposite.is_none_or(Vec2::is_finite) && (0.0..=1.0).contains(&pick.alpha))
        {
            return Err(Error::Value(format!("a pick needs finite places and an alpha from 0 to 1, not {pick:?}")));
        }
        if let Some(index) = pick.pass.filter(|&index| index >= self.passes.len().max(1)) {
            return Err(Error::OutOfBounds(format!("a pick asks pass {index}, which the scene does not have")));
        }
        let picking = Picking::default();
        self.picks.push(Asked { pick, picking: picking.clone(), sent: None, shifts: Vec::new() });
        Ok(picking)
    }

    /// What a pick found, once the renderer has seen its frame finish: by group, in creation order, less the sprites
    /// that were removed or regrouped meanwhile.
    pub fn picked<'a>(&self, picking: &'a Picking) -> Option<&'a [Hit]> {
        self.picks
            .iter()
            .filter(|asked| Arc::ptr_eq(&asked.picking.0, &picking.0))
            .for_each(|asked| self.resolve(asked));
        picking.0.get().map(Vec::as_slice)
    }

    /// Turns the slots that a frame found into handles, if it has finished.
    fn resolve(&self, asked: &Asked) {
        let Some((slots, added)) = asked.sent.as_ref().and_then(|(slots, added)| Some((slots.get()?, *added))) else {
            return;
        };
        // The last hit's group and slot, and the slot with a handle at or before it.
        let mut last = (u32::MAX, 0, 0);
        let hit = |&[group, slot]: &[u32; 2]| {
            let mut shifts = asked.shifts.iter().filter(|shift| shift.0 == group);
            let (entry, slot) =
                (&self.groups.slab[group], shifts.try_fold(slot as usize, |slot, shift| shift.1.follow(slot))?);
            let columns = Some(&entry.columns)
                .filter(|columns| entry.serial <= added && slot < columns.len() && columns.is_alive(slot))?;
            let floor = if last.0 == group { last.1 } else { 0 };
            let owned =
                (floor..=slot).rfind(|&at| columns.owners[at].as_sprite().or(columns.owners[at].as_batch()).is_some());
            last = (group, slot, owned.unwrap_or(last.2));
            let owner = columns.owners[last.2];
            let found = match owner.as_sprite() {
                Some(index) => Found::Sprite(SpriteId(self.sprites.key(index))),
                None => Found::InBatch(BatchId(self.batches.key(owner.as_batch()?)), slot - last.2),
            };
            Some(Hit { found, group: GroupId(self.groups.slab.key(group)), user: columns.get(slot).user })
        };
        asked.picking.0.get_or_init(|| slots.iter().filter_map(hit).collect());
    }

    /// Forgets the picks that are answered, or that nobody waits for.
    pub(in crate::scene) fn tidy_picks(&mut self) {
        self.picks.retain(|asked| Arc::strong_count(&asked.picking.0) > 1);
        self.picks.iter().for_each(|asked| self.resolve(asked));
        self.picks.retain(|asked| asked.picking.0.get().is_none());
    }
}
