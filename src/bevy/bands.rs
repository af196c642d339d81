//! The groups that hold the entities' sprites.
//!
//! A group is drawn as a whole, so whatever else lies at some z, such as a batch, *cuts* the entities into those behind
//! it and the rest. A *band* is the group for the z from one cut to the next. Cameras with the same render layers are an
//! *audience*. Each audience has its own bands, with a copy of each sprite that it sees, so that sprites of different
//! render layers are still in the order of their z.

use crate::scene::Depths;
use crate::{Group, GroupId, Order, Result, Scene};
use bevy_camera::visibility::RenderLayers;
use bevy_platform::collections::HashMap;
use std::ops::Range;

/// With y-sorting, each whole number up to this far from zero is a cut.
const FARTHEST_WHOLE_CUT: f32 = 2048.0;

/// The index of a band, which is that of its group.
pub type BandIndex = u32;

pub struct Band {
    pub group: GroupId,
    pub audience: usize,
    /// The z that it is for. That is empty once another band has taken its place.
    pub range: Range<f32>,
    pub depths: Depths,
    /// Whether `depths` is out of date.
    is_stale: bool,
}

/// The z at which the entities are cut apart.
#[derive(Default, PartialEq)]
pub struct Cuts {
    /// In rising order.
    listed: Vec<f32>,
    y_sort: bool,
}

impl Cuts {
    pub fn set(&mut self, cuts: impl Iterator<Item = f32>, y_sort: bool) {
        self.listed.clear();
        self.listed.extend(cuts.filter(|cut| cut.is_finite()).map(|cut| cut + 0.0));
        self.listed.sort_unstable_by(f32::total_cmp);
        self.listed.dedup();
        self.y_sort = y_sort;
    }

    /// The z between the two cuts around a finite one.
    fn around(&self, z: f32) -> Range<f32> {
        let before = self.listed.partition_point(|&cut| cut <= z);
        let mut start = self.listed[..before].last().copied().unwrap_or(f32::NEG_INFINITY);
        let mut end = self.listed.get(before).copied().unwrap_or(f32::INFINITY);
        if self.y_sort && z >= -FARTHEST_WHOLE_CUT {
            start = start.max(z.floor().min(FARTHEST_WHOLE_CUT) + 0.0);
        }
        if self.y_sort && z < FARTHEST_WHOLE_CUT {
            end = end.min((z.floor() + 1.0).max(-FARTHEST_WHOLE_CUT));
        }
        start..end
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BandKey {
    audience: usize,
    start_bits: u32,
}

impl BandKey {
    fn new(audience: usize, range: &Range<f32>) -> Self {
        Self { audience, start_bits: range.start.to_bits() }
    }
}

#[derive(Default)]
pub struct Bands {
    /// By index.
    bands: Vec<Option<Band>>,
    indices: HashMap<BandKey, BandIndex>,
    cuts: Cuts,
    /// The render layers of each audience. One that has gone leaves a gap, so that the others keep their indices.
    audiences: Vec<Option<RenderLayers>>,
}

impl Bands {
    pub fn iter(&self) -> impl Iterator<Item = &Band> {
        self.bands.iter().flatten()
    }

    /// Whether a sprite at this z may stay in a band.
    #[inline]
    pub fn holds(&self, index: BandIndex, z: f32) -> bool {
        matches!(self.bands.get(index as usize), Some(Some(band)) if band.range.contains(&z))
    }

    /// Notes that a band has gained, lost, hidden or shown a sprite, or that the z of one has changed.
    #[inline]
    pub fn touch(&mut self, index: BandIndex) {
        if let Some(Some(band)) = self.bands.get_mut(index as usize) {
            band.is_stale = true;
        }
    }

    /// The group for an audience's sprites at a finite z, which is added if it is the first.
    pub fn group_for(&mut self, scene: &mut Scene, audience: usize, z: f32) -> Result<GroupId> {
        let range = self.cuts.around(z);
        let key = BandKey::new(audience, &range);
        if let Some(band) = self.indices.get(&key).and_then(|&index| self.bands[index as usize].as_ref()) {
            return Ok(band.group);
        }
        let group = scene.add_group(Group::new());
        scene.place_group(group, range.start, true)?;
        let index = group.index();
        self.bands.resize_with(self.bands.len().max(index as usize + 1), || None);
        self.bands[index as usize] = Some(Band { group, audience, range, depths: Depths::NONE, is_stale: true });
        self.indices.insert(key, index);
        Ok(group)
    }

    pub fn audience_count(&self) -> usize {
        self.audiences.len()
    }

    pub fn sees(&self, audience: usize, layers: &RenderLayers) -> bool {
        self.audiences[audience].as_ref().is_some_and(|own| own.intersects(layers))
    }

    /// The audience of the cameras that have these render layers.
    pub fn audience(&self, layers: &RenderLayers) -> Option<usize> {
        self.audiences.iter().position(|own| own.as_ref() == Some(layers))
    }

    /// Makes the audiences those of these cameras, and tells whether that changed them. They outlast the last camera,
    /// since another like it usually follows.
    pub fn set_audiences<'a>(&mut self, cameras: impl Iterator<Item = &'a RenderLayers> + Clone) -> bool {
        let mut changed = false;
        if cameras.clone().next().is_none() {
            return changed;
        }
        for audience in &mut self.audiences {
            changed |= audience.take_if(|own| !cameras.clone().any(|layers| layers == own)).is_some();
        }
        for layers in cameras {
            if self.audience(layers).is_none() {
                changed = true;
                match self.audiences.iter_mut().find(|audience| audience.is_none()) {
                    Some(gap) => *gap = Some(layers.clone()),
                    None => self.audiences.push(Some(layers.clone())),
                }
            }
        }
        changed
    }

    /// Swaps the cuts for others, if those differ. Each band goes where its backmost sprite now belongs, so that most
    /// changes move no sprite. Returns whether any sprite is left in a band that no longer [holds](Self::holds) it.
    pub fn recut(&mut self, scene: &mut Scene, cuts: &mut Cuts) -> Result<bool> {
        if *cuts == self.cuts {
            return Ok(false);
        }
        std::mem::swap(&mut self.cuts, cuts);
        self.indices.clear();
        let mut has_strays = false;
        for band in self.bands.iter_mut().flatten() {
            band.range = self.cuts.around(band.depths.lowest);
            if self.indices.try_insert(BandKey::new(band.audience, &band.range), band.group.index()).is_err() {
                band.range.end = band.range.start;
            }
            has_strays |= !band.range.contains(&band.depths.highest);
            scene.place_group(band.group, band.range.start, true)?;
        }
        Ok(has_strays)
    }

    /// Forgets the bands whose groups the user has taken out of the scene, and tells whether there were any.
    pub fn forget_removed(&mut self, scene: &Scene) -> bool {
        let is_gone = |band: &mut Band| scene.group(band.group).is_err();
        let gone = self.bands.iter_mut().filter_map(|band| band.take_if(is_gone)).count();
        if gone > 0 {
            self.indices.retain(|_, index| self.bands[*index as usize].is_some());
        }
        gone > 0
    }

    /// Removes the bands that are empty, finds the depths of the others, and sorts only those that need it.
    pub fn settle(&mut self, scene: &mut Scene) -> Result<()> {
        for entry in &mut self.bands {
            let Some(band) = entry else { continue };
            if std::mem::take(&mut band.is_stale) {
                let Some(depths) = scene.depths(band.group)? else {
                    let key = BandKey::new(band.audience, &band.range);
                    if self.indices.get(&key) == Some(&band.group.index()) {
                        self.indices.remove(&key);
                    }
                    scene.remove_group(band.group)?;
                    *entry = None;
                    continue;
                };
                band.depths = depths;
            }
            let by_depth = if band.depths.are_sorted { Order::Creation } else { Order::Depth };
            let order = if self.cuts.y_sort { Order::Y } else { by_depth };
            if scene.group(band.group)?.order != order {
                scene.edit_group(band.group)?.order = order;
            }
        }
        Ok(())
    }
}
