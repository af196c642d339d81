//! Where the levels of a pass's blockers' mask lie on the ground.
//!
//! Their texels are a power of two in world units, and are fixed to the world. A camera that moves therefore changes no
//! shadow.

use crate::scene::CameraMatrices;
use crate::{Group, abi};
use glam::{DMat2, DVec2, UVec2, Vec2, Vec4, Vec4Swizzles};

/// The side of each level's texels, in those of the finest. The last level reaches about as far as [`abi::MASK_RANGE`].
const SCALES: [u32; abi::MASK_LEVELS as usize] = [1, 4, 16, 128, 4096];
/// The texels by which the finest level reaches past the view.
const MARGIN: u32 = 512;
/// The longest side of the finest level, which holds a 4K view. It bounds the memory, and the steps of a ray.
const LONGEST_SIDE: u32 = 6144;
/// Sides are a multiple of this, so that a camera that zooms or turns seldom needs a new image.
const SIDE_STEP: u32 = 128;

/// The grid of one pass. Points are in world units from the camera's centre.
#[derive(Clone, Copy)]
pub struct BlockerGrid {
    /// The side of a finest texel.
    texel: f64,
    /// The corner of the finest texel in the middle of the mask.
    origin: DVec2,
    /// How many texels that lies from the world's origin.
    from_world: DVec2,
    /// The texels across and down the finest level. Each other level has half as many.
    size: UVec2,
    /// The first and last corner of the ground that the light map shows.
    view: [DVec2; 2],
    /// With perspective, one over the `w` at which a texel is about a pixel.
    per_w: f32,
}

impl BlockerGrid {
    /// The grid for a light map of this extent, on a device whose images have at most `max_image` texels a side.
    pub fn of(matrices: &CameraMatrices, extent: [u32; 2], max_image: u32) -> Self {
        let ground = |pixel: DVec2| matrices.ground(matrices.to_target(pixel), 0.0);
        let extent = UVec2::from(extent).as_dvec2();
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| ground(corner * extent));
        let view = corners.iter().try_fold([DVec2::MAX, DVec2::MIN], |[low, high], corner| {
            corner.map(|corner| [low.min(corner), high.max(corner)])
        });
        let view = view.unwrap_or([DVec2::MIN, DVec2::MAX]);

        // With perspective the finest level lies in the foreground, and the coarser ones go on to the horizon.
        let foreground = [0.75, 1.0, 1.25].map(|share| share * f64::from(matrices.canvas.size[1]));
        let rows = if matrices.perspective { foreground } else { [extent.y / 2.0; 3] };
        let focus = rows.into_iter().find_map(|row| {
            let pixel = DVec2::new(extent.x / 2.0, row);
            let point = ground(pixel)?;
            let [across, down] = [ground(pixel + DVec2::X)? - point, ground(pixel + DVec2::Y)? - point];
            let mean_side = DMat2::from_cols(across, down).determinant().abs().sqrt();
            Some((point, if matrices.perspective { across.length() } else { mean_side })).filter(|it| it.1 > 0.0)
        });
        let (focus, pixel_side) = focus.unwrap_or((DVec2::ZERO, 1.0));

        let longest = (LONGEST_SIDE.min(max_image / 2) & !1).max(2);
        let margins = 2 * MARGIN.min(longest / 4);
        let shown =
            if matrices.perspective { DVec2::splat(extent.max_element() * pixel_side) } else { view[1] - view[0] };
        let shown = shown.min(DVec2::splat(1e30));
        // A little is taken off, so that rounding cannot decide between two sizes at a zoom of √2.
        let fitting = (shown.max_element() / f64::from(longest - margins)).log2().ceil();
        let texel = (pixel_side.log2() - 1e-3).round().max(fitting).exp2();
        let sides = (shown / texel - 1e-3).ceil().as_uvec2();
        let size = sides.map(|side| (side + margins).next_multiple_of(SIDE_STEP).min(longest));

        let world = matrices.anchor(&Group::new());
        let from_world = ((focus - world) / texel).round();
        let focus_w = Vec4::from(matrices.view().to_w).xyw().dot(focus.as_vec2().extend(1.0));
        let per_w = if matrices.perspective { focus_w.recip() } else { 0.0 };
        Self { texel, origin: from_world * texel + world, from_world, size, view, per_w }
    }

    /// The size of the mask's image: the finest level, and under it the other four.
    pub fn extent(&self) -> [u32; 2] {
        [self.size.x, self.size.y * 2]
    }

    /// The levels, from the finest.
    pub fn levels(&self) -> [abi::MaskLevel; abi::MASK_LEVELS as usize] {
        std::array::from_fn(|index| {
            let (size, corner) = match (index as u32).checked_sub(1) {
                None => (self.size, UVec2::ZERO),
                Some(cell) => (self.size / 2, self.size / 2 * UVec2::new(cell % 2, 2 + cell / 2)),
            };
            let scale = f64::from(SCALES[index]);
            let low = (self.from_world / scale - size.as_dvec2() / 2.0).round() * scale - self.from_world;
            let high = low + size.as_dvec2() * scale;
            let rect = [low.x, low.y, high.x, high.y].map(|edge| edge as f32);
            abi::MaskLevel { rect, corner: corner.as_vec2().into(), scale: scale as f32, pad: 0 }
        })
    }

    /// The shadows' record, without its addresses.
    pub fn record(&self) -> abi::ShadowRecord {
        let range = DVec2::splat(abi::MASK_RANGE.into());
        let [low, high] = self.view.map(|corner| ((corner - self.origin) / self.texel).clamp(-range, range).as_vec2());
        abi::ShadowRecord {
            view: [low.x, low.y, high.x, high.y],
            origin: self.origin.as_vec2().into(),
            per_unit: self.texel.recip() as f32,
            per_w: self.per_w,
            ..Default::default()
        }
    }

    /// The view from straight above that takes the place of the pass's `own`. The device shifts it to where the lights
    /// are. What stands is laid on the ground, across the line of sight.
    pub fn view(&self, own: abi::View) -> abi::View {
        let pixels = abi::BLOCKER_PIXELS / self.texel as f32;
        // Under a parallel projection, art keeps its size in pixels, and so may be narrower in the world.
        let is_parallel = own.to_w[..3] == [0.0; 3];
        let width =
            if is_parallel { Vec2::new(own.ground_x[0], own.ground_y[0]).length() * own.across[0] } else { 1.0 };
        let on_ground = |direction: Vec2| (direction * width * pixels).extend(0.0).extend(0.0).to_array();
        let down = on_ground(Vec2::from(own.toward) * own.y_sign);
        abi::View {
            to_x: (Vec4::X * pixels).into(),
            to_y: (Vec4::Y * pixels).into(),
            to_z: (Vec4::W * 0.5).into(),
            to_w: Vec4::W.into(),
            across: on_ground(Vec4::from(own.world_across).xy().normalize_or_zero()),
            down,
            upright_down: down,
            ground_x: (Vec4::X / pixels).into(),
            ground_y: (Vec4::Y / pixels).into(),
            ground_w: Vec4::Z.into(),
            near: 0.0,
            ..own
        }
    }
}
