//! What a program can do with a scene's meshes.

use super::{Mesh, MeshId, Meshes, Vertex, check_vertex};
use crate::abi::{self, MeshRecord, MeshVertex};
use crate::scene::{Color, Scene};
use crate::{Error, Result};
use glam::Vec2;
use std::fmt;

impl Vertex {
    #[inline]
    fn record(&self) -> MeshVertex {
        MeshVertex { position: self.position.into(), uv: self.uv.into(), color: bytemuck::cast(self.color), weights: 0 }
    }

    #[inline]
    fn of(record: &MeshVertex) -> Self {
        Self::new(record.position, record.uv).color(bytemuck::cast(record.color))
    }
}

impl Meshes {
    /// The record of a mesh that a program has added.
    fn plain(&self, id: MeshId) -> Result<MeshRecord> {
        let record = *self.record(id)?;
        if self.entries[id.index()].is_internal {
            return Err(Error::WrongKind("the mesh belongs to a skeleton".into()));
        }
        Ok(record)
    }

    /// Stores [`Mesh::upright`](field@Mesh::upright).
    fn set_upright(&mut self, index: usize, upright: bool) {
        let record = self.records[index];
        let flags = record.flags & !abi::MESH_UPRIGHT | abi::when(upright, abi::MESH_UPRIGHT);
        self.records.put(index, MeshRecord { flags, ..record });
    }
}

/// A mesh that is borrowed for editing, from [`Scene::edit_mesh`]. Every sprite that shows the mesh follows. Only the
/// vertices and triangles that come to differ are uploaded, and a call that fails changes nothing.
pub struct MeshMut<'a> {
    meshes: &'a mut Meshes,
    index: usize,
}

impl fmt::Debug for MeshMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MeshMut").field("vertices", &self.vertices().len()).finish_non_exhaustive()
    }
}

impl MeshMut<'_> {
    /// Copies of the mesh's vertices.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> {
        self.meshes.vertices.table[self.meshes.records[self.index].vertices()].iter().map(Vertex::of)
    }

    /// Replaces the mesh with another, of any size.
    ///
    /// # Errors
    /// As for [`Scene::add_mesh`].
    pub fn set(&mut self, mesh: &Mesh) -> Result<&mut Self> {
        let vertices = mesh.vertices.iter().map(Vertex::record);
        self.meshes.check(&self.meshes.entries[self.index], vertices.clone(), &mesh.triangles)?;
        self.meshes.write(self.index, vertices, &mesh.triangles);
        self.meshes.set_upright(self.index, mesh.upright);
        Ok(self)
    }

    /// Moves the vertices from the one at `first` on.
    pub fn positions(&mut self, first: usize, positions: &[Vec2]) -> Result<&mut Self> {
        self.change(first, positions, |vertex, position| MeshVertex { position: position.into(), ..vertex })
    }

    /// Sets the points of the image that lie at the vertices from the one at `first` on.
    pub fn uvs(&mut self, first: usize, uvs: &[Vec2]) -> Result<&mut Self> {
        self.change(first, uvs, |vertex, uv| MeshVertex { uv: uv.into(), ..vertex })
    }

    /// Sets the colours of the vertices from the one at `first` on.
    pub fn colors(&mut self, first: usize, colors: &[Color]) -> Result<&mut Self> {
        self.change(first, colors, |vertex, color| MeshVertex { color: bytemuck::cast(color), ..vertex })
    }

    /// Changes each vertex from the one at `first` on by one of `values`.
    fn change<T: Copy>(
        &mut self,
        first: usize,
        values: &[T],
        changed: impl Fn(MeshVertex, T) -> MeshVertex,
    ) -> Result<&mut Self> {
        let (all, indices) = (self.meshes.records[self.index].vertices(), first..first.saturating_add(values.len()));
        if indices.end > all.len() {
            return Err(Error::OutOfBounds(format!("{indices:?} is out of range in a mesh of {} vertices", all.len())));
        }
        let table = &mut self.meshes.vertices.table;
        for (index, &value) in indices.clone().zip(values) {
            check_vertex(index, &changed(table[all.start + index], value))?;
        }
        for (index, &value) in indices.zip(values) {
            table.put(all.start + index, changed(table[all.start + index], value));
        }
        self.meshes.measure(self.index, self.meshes.records[self.index]);
        Ok(self)
    }
}

impl Scene {
    /// Adds a mesh, which any number of [sprites can show](crate::Sprite::mesh).
    ///
    /// # Errors
    /// [`Error::Value`] for a position or uv that is not finite, [`Error::OutOfBounds`] for a triangle that names a
    /// vertex which the mesh lacks, and [`Error::Limit`].
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId> {
        let id = self.meshes.add(mesh.vertices.iter().map(Vertex::record), &mesh.triangles)?;
        self.meshes.set_upright(id.index(), mesh.upright);
        Ok(id)
    }

    /// A copy of a mesh.
    pub fn mesh(&self, id: MeshId) -> Result<Mesh> {
        let record = self.meshes.plain(id)?;
        let triangles = self.meshes.triangles.table[record.triangles()].iter();
        let mesh = Mesh::new(
            self.meshes.vertices.table[record.vertices()].iter().map(Vertex::of),
            triangles.map(|triangle| [triangle.a, triangle.b, triangle.c].map(|corner| corner - record.first_vertex)),
        );
        Ok(mesh.upright(record.flags & abi::MESH_UPRIGHT != 0))
    }

    /// Borrows a mesh for editing.
    pub fn edit_mesh(&mut self, id: MeshId) -> Result<MeshMut<'_>> {
        self.meshes.plain(id)?;
        Ok(MeshMut { meshes: &mut self.meshes, index: id.index() })
    }

    /// Removes a mesh. Sprites that still have it are skipped, and counted as invalid.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<()> {
        self.meshes.plain(id)?;
        self.meshes.remove(id)
    }
}
