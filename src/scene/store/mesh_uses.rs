//! Counts a group's sprites by their meshes, so that what they ask of a pass is known without visiting them.
//!
//! Editing sprites and editing meshes only list what has changed. Before a frame, each such pair of a group and a mesh
//! is counted again.

use super::feature_counts::FeatureCounts;
use super::streams::Columns;
use crate::abi;
use crate::scene::assets::meshes::{MeshNeeds, MeshUser, Meshes};
use crate::scene::{MeshId, Scene};
use std::collections::HashMap;

/// The sprites of one group that have one mesh.
#[derive(Default)]
struct MeshUse {
    sprites: u32,
    /// How many of them are in the group's totals.
    counted: u32,
    /// What each was counted with, or `None` if the mesh was stale.
    needs: Option<MeshNeeds>,
    /// Whether it is listed in `MeshUses::changed`.
    is_changed: bool,
}

/// The meshes of one group's sprites.
#[derive(Default)]
pub struct MeshUses {
    uses: HashMap<MeshId, MeshUse>,
    changed: Vec<MeshId>,
    feature_counts: FeatureCounts,
    /// The most pieces that all the group's mesh sprites together are drawn as.
    pub pieces: u64,
    /// Whether one of the meshes has grown past its reach or has been removed since the last upload.
    pub are_reshaped: bool,
}

impl MeshUses {
    /// The `FEATURE_` bits that the meshes need.
    pub fn features(&self) -> u32 {
        self.feature_counts.features()
    }

    /// Borrows a mesh's use, and has it counted again before the next frame.
    fn touch(&mut self, mesh: MeshId) -> &mut MeshUse {
        let entry = self.uses.entry(mesh).or_default();
        if !std::mem::replace(&mut entry.is_changed, true) {
            self.changed.push(mesh);
        }
        entry
    }

    /// Brings the totals of the group at this index up to date.
    fn count(&mut self, group: u32, meshes: &mut Meshes) {
        for mesh in self.changed.drain(..) {
            let Some(entry) = self.uses.get_mut(&mesh) else { continue };
            let (sprites, needs) = (entry.sprites, meshes.needs(mesh).filter(|_| entry.sprites > 0));
            let old = std::mem::replace(entry, MeshUse { sprites, counted: sprites, needs, is_changed: false });
            let (before, after) = (old.needs.unwrap_or_default(), needs.unwrap_or_default());
            self.pieces -= u64::from(old.counted) * u64::from(before.pieces);
            self.pieces += u64::from(sprites) * u64::from(after.pieces);
            self.feature_counts.leave(before.features);
            self.feature_counts.join(after.features);
            if sprites == 0 {
                self.uses.remove(&mesh);
            } else if old.counted == 0 {
                meshes.add_user(MeshUser { group, mesh });
            } else {
                self.are_reshaped |= old.needs.map(|needs| needs.reach) != needs.map(|needs| needs.reach);
            }
        }
    }
}

impl Columns {
    /// The mesh of the sprite in a slot.
    #[inline]
    pub fn mesh(&self, slot: usize) -> Option<MeshId> {
        (self.states[slot] & abi::STATE_MESH != 0).then(|| self.meshes.get(slot)).and_then(MeshId::from_word)
    }

    /// Counts one more sprite with this mesh.
    #[inline(never)]
    pub(super) fn join_mesh(&mut self, mesh: MeshId) {
        self.mesh_uses.get_or_insert_default().touch(mesh).sprites += 1;
    }

    /// Counts one sprite fewer with this mesh.
    #[inline(never)]
    pub(super) fn leave_mesh(&mut self, mesh: MeshId) {
        self.mesh_uses.get_or_insert_default().touch(mesh).sprites -= 1;
    }

    /// Counts the sprite in a slot as having this mesh. The caller then writes the stream and the state bit.
    #[inline]
    pub(super) fn recount_mesh(&mut self, slot: usize, mesh: Option<MeshId>) {
        let old = self.mesh(slot);
        if old != mesh {
            old.into_iter().for_each(|old| self.leave_mesh(old));
            mesh.into_iter().for_each(|mesh| self.join_mesh(mesh));
        }
    }
}

impl Scene {
    /// Brings each group's totals up to date with its sprites and their meshes.
    pub(in crate::scene) fn count_meshes(&mut self) {
        let Self { meshes, groups, .. } = self;
        if meshes.records.is_empty() {
            return;
        }
        meshes.tell_users(|MeshUser { group, mesh }| {
            let uses = groups.slab[group].columns.mesh_uses.as_mut().filter(|uses| uses.uses.contains_key(&mesh));
            let is_used = uses.map(|uses| uses.touch(mesh)).is_some();
            if is_used {
                groups.touch(group);
            }
            is_used
        });
        groups.each_changed(|index, entry| {
            if let Some(uses) = &mut entry.columns.mesh_uses {
                uses.count(index as u32, meshes);
            }
        });
    }
}
