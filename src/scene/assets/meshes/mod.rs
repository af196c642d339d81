//! The scene's meshes, and the tables that the device reads them through.

mod edit;
mod geometry;
pub mod rooms;
#[cfg(test)]
mod tests;

pub use edit::MeshMut;
pub use geometry::{Mesh, Vertex};

use crate::abi::{self, MeshRecord, MeshTriangle, MeshVertex};
use crate::scene::store::column::Column;
use crate::{Error, Result, limits};
use glam::Vec2;
use rooms::{Room, Rooms};
use std::num::NonZeroU32;
use std::ops::Range;

/// The handle of a mesh, from [`Scene::add_mesh`](crate::Scene::add_mesh). A sprite whose mesh has been removed is
/// skipped, and counted as invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(NonZeroU32);

impl MeshId {
    /// The id at this index. The tag tells it from earlier ones there, and skips zero.
    fn tagged(index: usize, tag: u32) -> Self {
        let shift = abi::MESH_INDEX.count_ones();
        Self(NonZeroU32::MIN.saturating_add(((tag % (u32::MAX >> shift) + 1) << shift | index as u32) - 1))
    }

    /// The id of the next entry at the same index.
    fn successor(self) -> Self {
        Self::tagged(self.index(), self.to_word() >> abi::MESH_INDEX.count_ones())
    }

    /// Its index in the mesh table.
    #[inline]
    pub(in crate::scene) fn index(self) -> usize {
        (self.to_word() & abi::MESH_INDEX) as usize
    }

    /// The id as a stream holds it.
    #[inline]
    pub(in crate::scene) fn to_word(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(in crate::scene) fn from_word(word: u32) -> Option<Self> {
        NonZeroU32::new(word).map(Self)
    }
}

/// What a sprite with some mesh asks of its group and of the passes that draw it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MeshNeeds {
    /// The most pieces that the sprite is drawn as.
    pub pieces: u32,
    /// `FEATURE_` bits, beyond `FEATURE_MESHES`.
    pub features: u32,
    /// As in its record.
    pub reach: f32,
}

/// An entry without geometry of its own, which stands for a skeleton in one of its skins.
#[derive(Clone, Copy)]
pub struct SkinEntry {
    /// Left, top, right and bottom, in any pose. They must be finite.
    pub bounds: [f32; 4],
    /// `FEATURE_` bits, beyond `FEATURE_MESHES`.
    pub features: u32,
    /// The most pieces that a figure is drawn as.
    pub pieces: u32,
    /// The `skin` word of the record.
    pub skin: u32,
}

/// What the CPU knows of an index of the mesh table.
#[derive(Default)]
struct MeshEntry {
    needs: MeshNeeds,
    /// Whether it belongs to a skeleton, so that a program can neither edit nor remove it.
    is_internal: bool,
    vertices: Room,
    triangles: Room,
    /// Whether it is listed in `Meshes::changed`.
    is_changed: bool,
    /// The groups that have counted sprites with a mesh of this index, sorted. Some may have none any more.
    users: Vec<MeshUser>,
}

/// A group whose sprites hold a mesh's id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MeshUser {
    pub group: u32,
    pub mesh: MeshId,
}

/// All meshes of a scene.
#[derive(Default)]
pub struct Meshes {
    pub records: Column<MeshRecord>,
    pub vertices: Rooms<MeshVertex>,
    pub triangles: Rooms<MeshTriangle>,
    entries: Vec<MeshEntry>,
    /// The ids to hand out next for the indices of removed meshes.
    free_ids: Vec<MeshId>,
    first_tag: u32,
    /// The indices that were filled or vacated, or whose needs have changed, since their users were last told.
    changed: Vec<usize>,
}

impl MeshRecord {
    pub(in crate::scene) fn vertices(&self) -> Range<usize> {
        self.first_vertex as usize..(self.first_vertex + self.vertex_count) as usize
    }

    pub(in crate::scene) fn triangles(&self) -> Range<usize> {
        self.first_triangle as usize..(self.first_triangle + self.triangle_count) as usize
    }
}

impl Meshes {
    pub fn new(salt: u32) -> Self {
        Self { first_tag: salt, ..Self::default() }
    }

    #[inline]
    pub fn record(&self, id: MeshId) -> Result<&MeshRecord> {
        self.records.get(id.index()).filter(|record| record.id == id.to_word()).ok_or_else(|| Error::Stale("mesh"))
    }

    /// `None` if the id is stale.
    pub fn needs(&self, id: MeshId) -> Option<MeshNeeds> {
        self.record(id).ok().map(|_| self.entries[id.index()].needs)
    }

    /// Adds geometry that only a skeleton refers to. The triangles index these vertices, from zero.
    pub fn add_hidden(
        &mut self,
        vertices: impl ExactSizeIterator<Item = MeshVertex> + Clone,
        triangles: &[[u32; 3]],
    ) -> Result<MeshId> {
        let id = self.add(vertices, triangles)?;
        self.entries[id.index()].is_internal = true;
        Ok(id)
    }

    /// Adds an entry that stands for a skin.
    pub fn add_skin(&mut self, skin: SkinEntry) -> Result<MeshId> {
        let id = self.add_hidden(std::iter::empty(), &[])?;
        self.set_skin(id, skin).map(|()| id)
    }

    /// Changes an entry that stands for a skin.
    pub fn set_skin(&mut self, id: MeshId, SkinEntry { bounds, features, pieces, skin }: SkinEntry) -> Result<()> {
        self.describe(id.index(), MeshRecord { bounds, skin, ..*self.record(id)? }, pieces, features);
        Ok(())
    }

    /// Removes an entry of any kind.
    pub fn remove(&mut self, id: MeshId) -> Result<()> {
        self.record(id)?;
        let entry = &mut self.entries[id.index()];
        self.vertices.give(std::mem::take(&mut entry.vertices));
        self.triangles.give(std::mem::take(&mut entry.triangles));
        entry.is_internal = false;
        self.records.put(id.index(), MeshRecord::default());
        self.free_ids.push(id.successor());
        self.note_change(id.index());
        self.pack_if_due(0, 0);
        Ok(())
    }

    fn add(
        &mut self,
        vertices: impl ExactSizeIterator<Item = MeshVertex> + Clone,
        triangles: &[[u32; 3]],
    ) -> Result<MeshId> {
        Error::check_limit("meshes", self.entries.len() - self.free_ids.len() + 1, limits::MESHES)?;
        self.check(&MeshEntry::default(), vertices.clone(), triangles)?;
        let id = self.free_ids.pop().unwrap_or_else(|| {
            self.entries.push(MeshEntry::default());
            MeshId::tagged(self.entries.len() - 1, self.first_tag)
        });
        self.records.put(id.index(), MeshRecord { id: id.to_word(), ..Default::default() });
        self.note_change(id.index());
        self.write(id.index(), vertices, triangles);
        Ok(id)
    }

    /// Checks geometry that is to replace an entry's.
    fn check(
        &self,
        entry: &MeshEntry,
        vertices: impl ExactSizeIterator<Item = MeshVertex>,
        triangles: &[[u32; 3]],
    ) -> Result<()> {
        let count = vertices.len();
        Error::check_limit("vertices in a mesh", count, limits::MESH_VERTICES)?;
        Error::check_limit("triangles in a mesh", triangles.len(), limits::MESH_TRIANGLES)?;
        self.vertices.check("vertices in all meshes", entry.vertices, count)?;
        self.triangles.check("triangles in all meshes", entry.triangles, triangles.len())?;
        vertices.enumerate().try_for_each(|(index, vertex)| check_vertex(index, &vertex))?;
        let corners = triangles.as_flattened();
        match corners.iter().position(|&corner| corner as usize >= count) {
            Some(at) => Err(Error::OutOfBounds(format!(
                "triangle {} names vertex {}, and the mesh has {count} vertices",
                at / 3,
                corners[at]
            ))),
            None => Ok(()),
        }
    }

    /// Gives an entry geometry that has been checked. What stays the same is not uploaded again.
    fn write(&mut self, index: usize, vertices: impl ExactSizeIterator<Item = MeshVertex>, triangles: &[[u32; 3]]) {
        let (vertex_count, triangle_count) = (vertices.len(), triangles.len());
        let entry = &mut self.entries[index];
        if !entry.vertices.suits(vertex_count) || !entry.triangles.suits(triangle_count) {
            self.vertices.give(std::mem::take(&mut entry.vertices));
            self.triangles.give(std::mem::take(&mut entry.triangles));
            self.records.edit(index).triangle_count = 0;
            self.pack_if_due(vertex_count, triangle_count);
            self.entries[index].vertices = self.vertices.take(vertex_count);
            self.entries[index].triangles = self.triangles.take(triangle_count);
        }
        let entry = &self.entries[index];
        let record = MeshRecord {
            first_vertex: entry.vertices.start as u32,
            vertex_count: vertex_count as u32,
            first_triangle: entry.triangles.start as u32,
            triangle_count: triangle_count as u32,
            ..self.records[index]
        };
        record.vertices().zip(vertices).for_each(|(at, vertex)| self.vertices.table.put(at, vertex));
        for (at, corners) in record.triangles().zip(triangles) {
            self.triangles.table.put(at, bytemuck::cast(corners.map(|corner| corner + record.first_vertex)));
        }
        self.measure(index, record);
    }

    /// Stores a mesh's record, with all that follows from its vertices.
    fn measure(&mut self, index: usize, record: MeshRecord) {
        let vertices = &self.vertices.table[record.vertices()];
        let first = vertices.first().map_or(Vec2::ZERO, |vertex| vertex.position.into());
        let (mut least, mut most, mut common_bits) = (first, first, u32::MAX);
        for vertex in vertices {
            least = least.min(vertex.position.into());
            most = most.max(vertex.position.into());
            common_bits &= vertex.color;
        }
        let has_colors = common_bits != u32::MAX;
        let bounds = [least.x, least.y, most.x, most.y];
        let flags = record.flags & abi::MESH_UPRIGHT | abi::when(has_colors, abi::MESH_COLORS);
        let pieces = abi::pieces_for(record.triangle_count, record.vertex_count, 1, 0);
        self.describe(
            index,
            MeshRecord { bounds, flags, ..record },
            pieces,
            abi::when(has_colors, abi::FEATURE_CORNERS),
        );
    }

    /// Stores an entry's record and needs. A reach that is outgrown at least doubles, so that a waving rope soon has
    /// one that lasts.
    fn describe(&mut self, index: usize, mut record: MeshRecord, pieces: u32, features: u32) {
        let [left, top, right, bottom] = record.bounds.map(f32::abs);
        let farthest = Vec2::new(left.max(right), top.max(bottom)).length();
        if farthest > record.reach {
            record.reach = farthest.max(record.reach * 2.0);
        }
        self.records.put(index, record);
        let needs = MeshNeeds { pieces, features, reach: record.reach };
        if std::mem::replace(&mut self.entries[index].needs, needs) != needs {
            self.note_change(index);
        }
    }

    /// Packs the tables if they are mostly free, or if rooms for so many further entries call for it.
    fn pack_if_due(&mut self, vertices: usize, triangles: usize) {
        if !self.vertices.wants_packing(vertices) && !self.triangles.wants_packing(triangles) {
            return;
        }
        self.vertices.pack(self.entries.iter_mut().map(|entry| &mut entry.vertices));
        self.triangles.pack(self.entries.iter_mut().map(|entry| &mut entry.triangles));
        for (index, entry) in self.entries.iter().enumerate() {
            let old = self.records[index];
            let (first_vertex, first_triangle) = (entry.vertices.start as u32, entry.triangles.start as u32);
            let record = MeshRecord { first_vertex, first_triangle, ..old };
            for corner in bytemuck::cast_slice_mut::<_, u32>(self.triangles.table.edit_range(record.triangles())) {
                *corner = *corner - old.first_vertex + first_vertex;
            }
            self.records.put(index, record);
        }
    }

    fn note_change(&mut self, index: usize) {
        if !std::mem::replace(&mut self.entries[index].is_changed, true) {
            self.changed.push(index);
        }
    }

    /// Has a group be told from now on when a mesh's needs change.
    pub fn add_user(&mut self, user: MeshUser) {
        let users = &mut self.entries[user.mesh.index()].users;
        if let Err(at) = users.binary_search(&user) {
            users.insert(at, user);
        }
    }

    /// Tells the users of each changed mesh. `tell` returns whether the group still uses that mesh.
    pub fn tell_users(&mut self, mut tell: impl FnMut(MeshUser) -> bool) {
        for index in self.changed.drain(..) {
            self.entries[index].is_changed = false;
            self.entries[index].users.retain(|&user| tell(user));
        }
    }
}

/// Refuses a vertex that has a value which is not finite.
#[inline]
fn check_vertex(index: usize, &MeshVertex { position, uv, .. }: &MeshVertex) -> Result<()> {
    match [("position", position), ("uv", uv)].into_iter().find(|&(_, value)| !Vec2::from(value).is_finite()) {
        Some((field, value)) => {
            Err(Error::Value(format!("the {field} of vertex {index} is {value:?}, which is not finite")))
        }
        None => Ok(()),
    }
}
