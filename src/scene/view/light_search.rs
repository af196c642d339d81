//! Finding a group's lights, which no pick does, since they draw nothing.

use crate::scene::motion::now::SpriteAt;
use crate::scene::{BatchId, Found, GroupId, LightSource, Scene, SpriteId};
use crate::{Result, abi};
use glam::Vec2;

/// One of a group's lights, from [`Scene::lights`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundLight {
    /// Which sprite it is.
    pub found: Found,
    /// Its settings.
    pub source: LightSource,
    /// Where it is in its group at the scene's clock. It is `None` if only the device knows that, because the light
    /// has a parent, is a particle, or belongs to a compute step.
    pub position: Option<Vec2>,
}

/// The batch that a walk over a group's slots met last.
#[derive(Clone, Copy)]
struct CurrentBatch {
    id: BatchId,
    start: usize,
    end: usize,
    is_placed_by_device: bool,
}

impl Scene {
    /// A group's lights, hidden ones too, in creation order. Those from [`Self::add_once`] are left out. It looks at
    /// each of the group's sprites, unless none is a light.
    ///
    /// ```
    /// # use throng::{Found, Group, Scene, Sprite};
    /// # let mut scene = Scene::new();
    /// # let group = scene.add_group(Group::new());
    /// let lamp = scene.add(group, Sprite::light(120.0).at([40.0, 160.0]))?;
    /// let near = scene.lights(group)?.find(|light| light.position.is_some_and(|at| at.x < 50.0));
    /// assert_eq!(near.map(|light| light.found), Some(Found::Sprite(lamp)));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn lights(&self, group: GroupId) -> Result<impl Iterator<Item = FoundLight>> {
        let columns = &self.groups.get(group)?.columns;
        let slots = if columns.feature_counts.lights().all > 0 { columns.len() } else { 0 };
        let mut batch = None;
        Ok((0..slots).filter(|&slot| columns.is_alive(slot)).filter_map(move |slot| {
            let owner = columns.owners[slot];
            if let Some(index) = owner.as_batch() {
                batch = self.current_batch(BatchId(self.batches.key(index)));
            }
            let state = Some(columns.states[slot]).filter(|state| state & abi::STATE_LIGHT != 0)?;
            let (found, is_placed_by_device) = match owner.as_sprite().map(|index| SpriteId(self.sprites.key(index))) {
                Some(id) => (Found::Sprite(id), false),
                None => {
                    let batch = batch.filter(|batch| slot < batch.end)?;
                    (Found::InBatch(batch.id, slot - batch.start), batch.is_placed_by_device)
                }
            };
            let has_parent = columns.motions.as_ref().is_some_and(|motions| motions.links.get(slot)[0] != 0);
            let position =
                (!is_placed_by_device && !has_parent).then(|| SpriteAt::new(columns, slot, self.clock).position());
            Some(FoundLight { found, source: LightSource::from_state(state, columns.lights.get(slot)), position })
        }))
    }

    fn current_batch(&self, id: BatchId) -> Option<CurrentBatch> {
        let range = self.batch_range(id).ok()?;
        let is_placed_by_device = range.emitter.is_some() || self.computes.iter().any(|running| running.batch == id);
        Some(CurrentBatch { id, start: range.start, end: range.slots().end, is_placed_by_device })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Emitter, Group, Sprite, Tween};

    #[test]
    fn lights_are_found_among_sprites_and_batches_with_the_places_that_are_known() {
        let mut scene = Scene::new();
        let (group, disc) = (scene.add_group(Group::new()), scene.shapes().unwrap().disc(1.0));
        let gone = scene.add(group, Sprite::light(9.0)).unwrap();
        let moving = scene.add(group, Sprite::light(1.0)).unwrap();
        let mixed = scene.add_batch(group, [disc, Sprite::light(2.0).at([3.0, 4.0]), disc]).unwrap();
        let carried = scene.add(group, Sprite::light(3.0)).unwrap();
        let sparks = scene.add_emitter(group, &Emitter::burst(Sprite::light(4.0), 1)).unwrap();
        scene.add_once(group, Sprite::light(9.0)).unwrap();
        scene.remove(gone).unwrap();
        let node = scene.add_node([5.0, 5.0]).unwrap();
        scene.attach(carried, node).unwrap();
        scene.edit(moving).unwrap().tween_position([8.0, 0.0], Tween::new(1.0)).unwrap();
        scene.clock = std::time::Duration::from_millis(500);
        let light = |found, radius, position| FoundLight { found, source: LightSource::point(radius), position };
        let wanted = [
            light(Found::Sprite(moving), 1.0, Some(Vec2::new(4.0, 0.0))),
            light(Found::InBatch(mixed, 1), 2.0, Some(Vec2::new(3.0, 4.0))),
            light(Found::Sprite(carried), 3.0, None),
            light(Found::InBatch(sparks, 0), 4.0, None),
        ];
        assert_eq!(Vec::from_iter(scene.lights(group).unwrap()), wanted);
    }
}
