//! Skinning on the CPU: each frame culls the figures, sorts them, skins them on all cores straight into mapped memory,
//! and draws that as one indexed mesh.

use crate::gpu::{Commands, Gpu, StagingBelt};
use crate::skinner::{Geometry, Moment, Skinner, Vertex};
use crate::tables::{Counts, Tables};
use crate::yardstick::renderer::{Program, Renderer, Technique};
use crate::yardstick::sheet::Sheet;
use crate::yardstick::sort::SortByY;
use ash::vk::{self, Format};
use rayon::prelude::*;
use throng::{Camera, Result, Scene, Vec2, Vec4};

/// The figures that one thread takes at a time: enough to repay handing them over, and few enough to share 1,000 out.
const CHUNK: usize = 64;

/// Some neighbours in the order, with what one thread needs to skin them.
#[derive(Default)]
struct Chunk<'a> {
    moments: Vec<Moment<'a>>,
    /// The figures that are clipped. These are skinned early, since only that tells how much room they take.
    clipped: Vec<Geometry>,
    counts: Counts,
    skinner: Skinner,
    /// One figure, which stays in the cache until it is copied out in one run.
    figure: Geometry,
}

/// A chunk's part of the frame's buffers.
struct Room<'a> {
    vertices: &'a mut [Vertex],
    indices: &'a mut [u32],
    /// The index of the first of `vertices` in the whole buffer.
    first_vertex: u32,
}

impl<'a> Room<'a> {
    /// Splits so much off the front.
    fn take(&mut self, Counts { vertices, indices }: Counts) -> Room<'a> {
        let first_vertex = self.first_vertex;
        self.first_vertex += vertices as u32;
        Room {
            vertices: self.vertices.split_off_mut(..vertices).unwrap_or_default(),
            indices: self.indices.split_off_mut(..indices).unwrap_or_default(),
            first_vertex,
        }
    }

    fn append(&mut self, geometry: &Geometry) {
        let Room { vertices, indices, first_vertex } = self.take(geometry.counts());
        vertices.copy_from_slice(&geometry.vertices);
        indices.iter_mut().zip(&geometry.indices).for_each(|(out, index)| *out = first_vertex + index);
    }
}

fn total(counts: impl Iterator<Item = Counts>) -> Counts {
    let add =
        |sum: Counts, own: Counts| Counts { vertices: sum.vertices + own.vertices, indices: sum.indices + own.indices };
    counts.fold(Counts::default(), add)
}

impl<'a> Chunk<'a> {
    /// Finds where its figures have got to, and how much room they take.
    fn count(&mut self, tables: &'a Tables, figures: &[usize], clock: f64) {
        self.moments.clear();
        self.moments.extend(figures.iter().map(|&figure| Moment::new(tables, figure, clock)));
        let mut used = 0;
        self.counts = total(self.moments.iter().map(|moment| {
            moment.span().counts.unwrap_or_else(|| {
                used += 1;
                self.clipped.resize_with(used.max(self.clipped.len()), Geometry::default);
                self.skinner.skin_figure(tables, moment, &mut self.clipped[used - 1]);
                self.clipped[used - 1].counts()
            })
        }));
    }

    fn write(&mut self, tables: &Tables, mut room: Room<'_>) {
        let mut used = 0;
        for moment in &self.moments {
            if moment.span().counts.is_some() {
                self.skinner.skin_figure(tables, moment, &mut self.figure);
                room.append(&self.figure);
            } else {
                room.append(&self.clipped[used]);
                used += 1;
            }
        }
    }
}

/// Where a frame's mesh lies. The indices follow the vertices in one buffer.
#[derive(Default)]
struct Mesh {
    buffer: vk::Buffer,
    vertices_at: u64,
    indices_at: u64,
    index_count: u32,
}

/// Draws the figures of [`Tables`], under a camera that does not turn.
pub struct Crowd<'a> {
    tables: &'a Tables,
    sort: SortByY,
    /// The figures in view, from back to front.
    visible: Vec<usize>,
    chunks: Vec<Chunk<'a>>,
    mesh: Mesh,
}

impl<'a> Crowd<'a> {
    pub fn renderer(gpu: &Gpu, size: [u32; 2], sheet: &Sheet, tables: &'a Tables) -> Result<Renderer<Self>> {
        let stride = size_of::<Vertex>() as u32;
        let program = Program {
            vertex: include_str!("figure.vert"),
            fragment: include_str!("figure.frag"),
            constants: &[sheet.levels.len() > 1, tables.has_dark_colors].map(u32::from),
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            binding: vk::VertexInputBindingDescription { binding: 0, stride, input_rate: vk::VertexInputRate::VERTEX },
            attributes: &[
                (Format::R32G32_SFLOAT, 0),
                (Format::R16G16_UNORM, 8),
                (Format::R8G8B8A8_UNORM, 12),
                (Format::R8G8B8A8_UNORM, 16),
            ],
        };
        let crowd =
            Self { tables, sort: SortByY::default(), visible: Vec::new(), chunks: Vec::new(), mesh: Mesh::default() };
        Renderer::new(gpu, size, sheet, &program, crowd)
    }

    fn cull_and_sort(&mut self, camera: &Camera) {
        let [low, high] = [Vec2::ZERO, camera.size.map(|side| side as f32).into()].map(|at| camera.screen_to_world(at));
        // With right and bottom negated, one comparison tests all four edges.
        let signs = Vec4::new(1.0, 1.0, -1.0, -1.0);
        let limits = Vec4::from((high, low)) * signs;
        let Tables { bounds, figures, .. } = self.tables;
        let in_view = bounds.iter().enumerate().filter(|&(_, &edges)| (edges * signs).cmplt(limits).all());
        self.visible.clear();
        self.visible.extend(self.sort.sort(in_view.map(|(index, _)| (index, figures[index].place.translation.y))));
    }
}

impl Technique for Crowd<'_> {
    fn update(&mut self, commands: &Commands, belt: &mut StagingBelt, scene: &Scene, camera: &Camera) -> Result<()> {
        self.cull_and_sort(camera);
        let (tables, clock) = (self.tables, scene.clock.as_secs_f64());
        let needed = self.visible.len().div_ceil(CHUNK);
        self.chunks.resize_with(needed.max(self.chunks.len()), Chunk::default);
        let chunks = &mut self.chunks[..needed];
        let work = chunks.par_iter_mut().zip(self.visible.par_chunks(CHUNK));
        work.for_each(|(chunk, figures)| chunk.count(tables, figures, clock));

        let counts = total(chunks.iter().map(|chunk| chunk.counts));
        let vertex_bytes = counts.vertices * size_of::<Vertex>();
        let staged = belt.stage(commands.gpu(), vertex_bytes + counts.indices * size_of::<u32>())?;
        let (vertices, indices) = staged.bytes.split_at_mut(vertex_bytes);
        let mut rest = Room {
            vertices: bytemuck::cast_slice_mut(vertices),
            indices: bytemuck::cast_slice_mut(indices),
            first_vertex: 0,
        };
        let work = chunks.iter_mut().map(|chunk| (rest.take(chunk.counts), chunk));
        work.par_bridge().for_each(|(room, chunk)| chunk.write(tables, room));
        self.mesh = Mesh {
            buffer: staged.buffer,
            vertices_at: staged.offset,
            indices_at: staged.offset + vertex_bytes as u64,
            index_count: counts.indices as u32,
        };
        Ok(())
    }

    unsafe fn draw(&self, commands: &Commands) {
        let Mesh { buffer, vertices_at, indices_at, index_count } = self.mesh;
        if index_count == 0 {
            return;
        }
        let device = commands.gpu().raw();
        // SAFETY: the caller's promise. The belt keeps the mesh until the frame is done, and its indices are of its
        // own vertices.
        unsafe {
            device.cmd_bind_vertex_buffers(commands.raw(), 0, &[buffer], &[vertices_at]);
            device.cmd_bind_index_buffer(commands.raw(), buffer, indices_at, vk::IndexType::UINT32);
            device.cmd_draw_indexed(commands.raw(), index_count, 1, 0, 0, 0);
        }
    }
}
