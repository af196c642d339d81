//! What every stage of a pass knows: its camera, and the addresses of the scene's tables.

use super::expand::{Part, Piece};
use super::layers::{LayerExtent, LayerRecord};
use super::lights::LightingRecord;
use super::meshes::{MeshRecord, MeshTriangle, MeshVertex};
use super::streams::GroupRecord;
use super::structs::*;
use super::sun::SunRecord;
use super::{Mut, Ref};

super::reflect::shared_structs! {
    /// A camera. Points are world units from its centre: x, y and height.
    struct View {
        /// The rows of the matrix from points to pixels, depth and `w`.
        to_x: [f32; 4],
        to_y: [f32; 4],
        to_z: [f32; 4],
        to_w: [f32; 4],
        /// What a step along a billboard's x axis adds to those four.
        across: [f32; 4],
        /// The same for its y axis, if it faces the camera and if it stands upright.
        down: [f32; 4],
        upright_down: [f32; 4],
        /// The same three steps as world directions.
        world_across: [f32; 4],
        world_down: [f32; 4],
        world_upright_down: [f32; 4],
        /// The rows of the matrix from pixels to homogeneous points on the ground.
        ground_x: [f32; 4],
        ground_y: [f32; 4],
        ground_w: [f32; 4],
        /// The direction in which things get nearer.
        nearer: [f32; 4],
        /// The direction in which they do along the ground.
        toward: [f32; 2],
        /// -1 if y is up, else 1.
        y_sign: f32,
        /// The least `w` that is drawn.
        near: f32,
        /// Pixels for each unit of a group on the screen, and of a sprite that is sized in pixels.
        hud_zoom: f32,
        pad0: u32,
        pad1: [u32; 2],
    }

    /// What every stage of a pass knows.
    struct PassRecord {
        /// It is zero in a pass without sun shadows.
        sun: SunRecord,
        view: View,
        /// It is zero in a pass without lighting.
        lighting: LightingRecord,
        /// The viewport's size in pixels.
        size: [f32; 2],
        /// The `FACING_` value of sprites that have none.
        facing: u32,
        /// `PASS_` flags.
        flags: u32,
        /// Cells across and down the finest level of the occlusion grid.
        grid: [u32; 2],
        /// A finest cell is `1 << cell_shift` pixels wide.
        cell_shift: u32,
        draw_index_count: u32,
        range_count: u32,
        image_count: u32,
        /// The scene's clock in ticks, low word first.
        clock: [u32; 2],
        material_count: u32,
        /// Textures with a longer side than this are split.
        max_side: f32,
        ranges: Ref<GroupRange>,
        groups: Ref<GroupRecord>,
        /// Group origins relative to the camera, as a coarse (x, y) and the remainder.
        anchors: Ref<[f32; 4]>,
        images: Ref<ImageRecord>,
        /// Opacity fields, four signed bytes a word.
        fields: Ref<u32>,
        /// The masters of glyphs, and their placements.
        masters: Ref<u32>,
        meshes: Ref<MeshRecord>,
        mesh_vertices: Ref<MeshVertex>,
        mesh_triangles: Ref<MeshTriangle>,
        /// The words that hold all skeletons.
        skeletons: Ref<u32>,
        /// For each group, two numbers that are greater if it is farther in front; the first counts first.
        group_orders: Ref<[u32; 2]>,
        quads: Mut<Quad>,
        /// With `PASS_MESHES`: a window's pieces, a bit for each that may show, and their parts and points.
        pieces: Mut<Piece>,
        piece_mask: Mut<u32>,
        parts: Mut<Part>,
        points: Mut<[f32; 2]>,
        /// The occlusion grid, finest level first: the nearest rank that covers each cell whole.
        cells: Mut<u32>,
        counts: Mut<Counts>,
        materials: Ref<MaterialRecord>,
        params: Ref<[f32; 4]>,
        maps: Ref<u32>,
        /// `STACK_PLACES` entries for each group, up to the last that has data for its material.
        group_data: Ref<[f32; 4]>,
        layers: Ref<LayerRecord>,
        layer_extents: Mut<LayerExtent>,
        layer_count: u32,
        mesh_count: u32,
    }
}
