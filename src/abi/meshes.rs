//! The tables of meshes, their vertices and their triangles.

super::reflect::shared_structs! {
    /// An entry of the mesh table.
    struct MeshRecord {
        /// Left, top, right and bottom. They may be too large, but are never too small. They can change in every frame
        /// without blocks being made anew, so blocks read `reach` instead.
        bounds: [f32; 4],
        /// The id that sprites must hold to use this entry, or zero if it is vacant.
        id: u32,
        /// `MESH_` flags.
        flags: u32,
        /// Where its vertices and triangles lie. Adding, removing or resizing any mesh may move them.
        first_vertex: u32,
        vertex_count: u32,
        first_triangle: u32,
        triangle_count: u32,
        /// Which skin of which skeleton it stands for, or zero for a plain mesh.
        skin: u32,
        /// No corner of `bounds` is farther than this from the origin. It changes seldom, and the blocks of the groups
        /// that use the mesh are then made anew.
        reach: f32,
    }

    /// An entry of the vertex table.
    struct MeshVertex {
        position: [f32; 2],
        /// Fractions of the untrimmed image.
        uv: [f32; 2],
        /// Straight-alpha RGBA8.
        color: u32,
        /// Where a skinned vertex finds its bones. It is zero in a plain mesh.
        weights: u32,
    }

    /// An entry of the triangle table. Its indices are into the whole vertex table, so that a triangle's number alone
    /// gives its vertices.
    struct MeshTriangle {
        a: u32,
        b: u32,
        c: u32,
    }
}
