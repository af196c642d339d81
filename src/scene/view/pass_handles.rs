//! Handles of passes, which follow them wherever they move in [`Scene::passes`].

use crate::scene::{Pass, Scene};
use crate::{Error, Result, limits};
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

/// The handle of a pass, from [`Scene::add_pass`]. It holds while other passes come and go, and while
/// [`Scene::passes`] is reordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PassId(pub(in crate::scene) NonZeroU64);

/// The handle that a pass carries, if it was given one. It is no setting, so it makes no two passes unequal.
#[derive(Clone, Copy, Debug)]
pub(super) struct CarriedId(pub Option<PassId>);

impl PartialEq for CarriedId {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Scene {
    /// Adds a pass after all others. The first one takes the place of the default pass, which draws everything.
    ///
    /// ```
    /// # use throng::{Area, Camera, Pass, Scene};
    /// # let mut scene = Scene::new();
    /// let world = scene.add_pass(Pass::new())?;
    /// let minimap = scene.add_pass(Pass::new().viewport(Area::Pixels([8, 8, 160, 90])))?;
    /// scene.remove_pass(world)?;
    /// scene.edit_pass(minimap)?.camera = Some(Camera::new([160, 90]).zoom(0.05));
    /// assert_eq!(scene.pass_index(minimap)?, 0);
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn add_pass(&mut self, pass: Pass) -> Result<PassId> {
        self.insert_pass(self.passes.len(), pass)
    }

    /// Adds a pass that is drawn just before another.
    pub fn add_pass_before(&mut self, later: PassId, pass: Pass) -> Result<PassId> {
        self.insert_pass(self.pass_index(later)?, pass)
    }

    fn insert_pass(&mut self, index: usize, pass: Pass) -> Result<PassId> {
        // All scenes share the count, so none accepts the handles of another.
        static ADDED: AtomicU64 = AtomicU64::new(0);
        Error::check_limit("passes", self.passes.len() + 1, limits::PASSES)?;
        self.check_pass(&pass)?;
        let id = PassId(NonZeroU64::MIN.saturating_add(ADDED.fetch_add(1, Ordering::Relaxed)));
        self.passes.insert(index, Pass { id: CarriedId(Some(id)), ..pass });
        Ok(id)
    }

    /// Where a pass is in [`Self::passes`] now, as [`Pick::pass`](crate::Pick::pass) takes it.
    pub fn pass_index(&self, id: PassId) -> Result<usize> {
        self.passes.iter().position(|pass| pass.id.0 == Some(id)).ok_or(Error::Stale("pass"))
    }

    /// A pass's settings.
    pub fn pass(&self, id: PassId) -> Result<&Pass> {
        Ok(&self.passes[self.pass_index(id)?])
    }

    /// Borrows a pass's settings for editing. The pass carries its handle, so assigning a whole new [`Pass`] makes the
    /// handle stale: [`Self::replace_pass`] keeps it.
    pub fn edit_pass(&mut self, id: PassId) -> Result<&mut Pass> {
        let index = self.pass_index(id)?;
        Ok(&mut self.passes[index])
    }

    /// Gives a pass all the settings of another. It keeps its handle and its place.
    pub fn replace_pass(&mut self, id: PassId, pass: Pass) -> Result<()> {
        self.check_pass(&pass)?;
        *self.edit_pass(id)? = Pass { id: CarriedId(Some(id)), ..pass };
        Ok(())
    }

    /// Removes a pass and returns it.
    pub fn remove_pass(&mut self, id: PassId) -> Result<Pass> {
        Ok(self.passes.remove(self.pass_index(id)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clear;

    #[test]
    fn a_handle_follows_its_pass_until_that_is_removed() {
        let (mut scene, kept) = (Scene::new(), Pass::new().clear(Clear::Keep));
        let last = scene.add_pass(kept.clone()).unwrap();
        let first = scene.add_pass_before(last, Pass::new()).unwrap();
        assert_eq!([first, last].map(|id| scene.pass_index(id).unwrap()), [0, 1]);
        scene.passes.reverse();
        assert_eq!(scene.pass(last).unwrap(), &kept);
        scene.replace_pass(first, kept.clone()).unwrap();
        scene.remove_pass(last).unwrap();
        assert_eq!((scene.pass_index(first).unwrap(), &scene.passes[0]), (0, &kept));
        assert!(matches!(scene.pass(last), Err(Error::Stale("pass"))) && Scene::new().pass(first).is_err());
    }
}
