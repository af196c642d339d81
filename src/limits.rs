//! The sizes beyond which throng refuses, with [`Error::Limit`](crate::Error::Limit).

/// Sprites in a scene. Nodes have the same limit, and are counted apart.
pub const SPRITES: usize = 32_000_000;
/// Groups in a scene.
pub const GROUPS: usize = 65_536;
/// Masks in a chain: a group's mask, that one's mask, and so on.
pub const MASK_DEPTH: usize = 8;
/// Textures (atlas pages) in a scene. A device may allow fewer.
pub const TEXTURES: usize = 16_384;
/// Images in a scene.
pub const IMAGES: usize = 1_000_000;
/// Meshes in a scene.
pub const MESHES: usize = 1_000_000;
/// Vertices in a mesh.
pub const MESH_VERTICES: usize = 1 << 16;
/// Triangles in a mesh.
pub const MESH_TRIANGLES: usize = 1 << 17;
/// Vertices in all meshes of a scene, and likewise triangles. Each mesh's count is rounded up to a power of two.
pub const MESH_ROOM: usize = 16_000_000;
/// Materials in a scene.
pub const MATERIALS: usize = 256;
/// Materials in a stack.
pub const STACK: usize = 4;
/// Parameters of a material or a compute step.
pub const PARAMS: usize = 4096;
/// Nodes from a root down to a leaf, and bones in a rig.
pub const DEPTH: usize = 256;
/// Frames in all flipbooks of a scene, and keys in all its rigs.
pub const KEYS: usize = 16_000_000;
/// Bones in a skeleton. Its slots have the same limit.
pub const BONES: usize = 1024;
/// Morphs in a skeleton.
pub const MORPHS: usize = 65_536;
/// Vertices in a skeleton's clipping polygon.
pub const CLIPPING_VERTICES: usize = 256;
/// Bones and morphs that are overridden in one figure.
pub const OVERRIDES: usize = 256;
/// Bytes in the tables of all skeletons of a scene.
pub const SKELETON_BYTES: usize = 1 << 30;
/// Sums of a compute step.
pub const SUMS: usize = 1 << 26;
/// Steps that a compute step may have due in one frame of a [`Headless`](crate::Headless), which takes them all.
pub const DUE_STEPS: usize = 1_000_000;
/// Triangles of all the mesh sprites that a pass lists, in view or not.
pub const PASS_TRIANGLES: usize = 2_000_000_000;
/// Passes in a frame.
pub const PASSES: usize = 256;
/// Effects in one list.
pub const EFFECTS: usize = 64;
/// Bytes in a file.
pub const FILE_BYTES: usize = 1 << 30;
/// Bytes in a decoded picture.
pub const DECODED_BYTES: usize = 2 << 30;
