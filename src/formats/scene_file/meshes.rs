//! A sprite's `mesh` in a scene file.

use super::values::Whole;
use super::warnings::ObjectReview;
use crate::{Color, Error, Mesh, MeshId, Result, Scene, Vec2, Vertex};
use serde::Deserialize;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mesh, with `vertices`, `uvs` and `triangles`")]
pub struct MeshEntry {
    vertices: Vec<Vec2>,
    uvs: Option<Vec<Vec2>>,
    colors: Option<Vec<Color>>,
    triangles: Vec<[Whole<u32>; 3]>,
}

impl MeshEntry {
    pub fn review(&self, mesh: &mut ObjectReview<'_>) {
        if self.triangles.is_empty() {
            mesh.warn_of("triangles", format_args!("a mesh without triangles shows nothing"));
        }
    }

    fn build(&self) -> Result<Mesh> {
        let count = self.vertices.len();
        let lengths = [("uvs", self.uvs.as_ref().map(Vec::len)), ("colors", self.colors.as_ref().map(Vec::len))];
        if let Some((key, Some(len))) = lengths.into_iter().find(|(_, len)| len.is_some_and(|len| len != count)) {
            return Err(Error::Size(format!("`{key}` has {len} entries, and `vertices` has {count}")));
        }
        let mut mesh =
            Mesh::covering(&self.vertices, self.triangles.iter().map(|corners| corners.map(|corner| corner.0)));
        mesh.vertices.iter_mut().zip(self.uvs.iter().flatten()).for_each(|(vertex, &uv)| vertex.uv = uv);
        mesh.vertices.iter_mut().zip(self.colors.iter().flatten()).for_each(|(vertex, &color)| vertex.color = color);
        Ok(mesh.upright(self.uvs.is_none()))
    }
}

/// The meshes that a file has added to its scene. Equal ones are added once.
#[derive(Default)]
pub struct SharedMeshes {
    by_hash: HashMap<u64, MeshId>,
    /// How many of the file's entries have each.
    users: HashMap<MeshId, usize>,
}

impl SharedMeshes {
    /// The scene's mesh for an entry, which counts as a user of it.
    pub fn resolve(&mut self, entry: &MeshEntry, scene: &mut Scene) -> Result<MeshId> {
        let mesh = entry.build()?;
        let hash = self.hash(&mesh);
        // The program may have edited or removed the mesh that had this hash.
        let known = self.by_hash.get(&hash).copied().filter(|&id| scene.mesh(id).is_ok_and(|known| known == mesh));
        let id = known.map_or_else(|| scene.add_mesh(&mesh), Ok)?;
        self.by_hash.insert(hash, id);
        *self.users.entry(id).or_default() += 1;
        Ok(id)
    }

    /// Counts one user fewer of a mesh, and removes the mesh with its last, so that editing leaves none behind.
    pub fn release(&mut self, id: MeshId, scene: &mut Scene) {
        let Some(users) = self.users.get_mut(&id) else { return };
        *users -= 1;
        if *users == 0 {
            self.users.remove(&id);
            if let Ok(mesh) = scene.mesh(id) {
                self.by_hash.remove(&self.hash(&mesh));
                // A mesh that can be read can be removed.
                _ = scene.remove_mesh(id);
            }
        }
    }

    fn hash(&self, mesh: &Mesh) -> u64 {
        let mut hasher = self.by_hash.hasher().build_hasher();
        for Vertex { position, uv, color } in &mesh.vertices {
            ([position.x, position.y, uv.x, uv.y].map(f32::to_bits), bytemuck::bytes_of(color)).hash(&mut hasher);
        }
        (&mesh.triangles, mesh.upright).hash(&mut hasher);
        hasher.finish()
    }
}
