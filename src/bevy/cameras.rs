//! A pass for each of Bevy's 2D cameras. They draw side by side into one *sheet*, so that all are passes of one frame.

use super::bands::Bands;
use super::batches::Batches;
use super::resources::{CameraView, ThrongScene, ThrongStatus, at};
use crate::{Area, Camera, Clear, DVec2, GroupId, Pass, Projection, Result, Selection, Vec2};
use bevy_camera::visibility::RenderLayers;
use bevy_camera::{Camera2d, CompositingSpace};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_transform::components::GlobalTransform;
use glam::{DMat2, DMat4, DVec3, DVec4, Mat4, UVec2};
use std::ops::RangeInclusive;

/// A row of the sheet ends before it is wider than this, which every device allows.
const ROW_WIDTH: u32 = 4096;

#[derive(QueryData)]
pub struct CameraEntity {
    entity: Entity,
    camera: &'static bevy_camera::Camera,
    transform: &'static GlobalTransform,
    layers: Option<&'static RenderLayers>,
    space: Option<&'static CompositingSpace>,
}

pub type CameraQuery<'w, 's> = Query<'w, 's, CameraEntity, With<Camera2d>>;

/// One of Bevy's cameras, in the scene's terms.
pub struct Lens {
    entity: Entity,
    order: isize,
    pub layers: RenderLayers,
    /// The size of its viewport, or `None` if it draws nothing.
    size: Option<UVec2>,
    blends_encoded: bool,
    /// The point of the scene that it stands over.
    foot: DVec2,
    /// Maps a point relative to `foot`, with its z as its height, into a clip space with y down and Bevy's depth.
    clip_from_scene: DMat4,
}

impl Lens {
    pub fn new(own: &CameraEntityItem<'_, '_>) -> Self {
        let convert = |matrix: bevy_math::Mat4| Mat4::from_cols_array(&matrix.to_cols_array()).as_dmat4();
        let mirror = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0));
        let mut scene_from_view = mirror * convert(own.transform.to_matrix());
        let foot = DVec2::new(scene_from_view.w_axis.x, scene_from_view.w_axis.y);
        scene_from_view.w_axis -= foot.extend(0.0).extend(0.0);
        let size = own.camera.physical_viewport_size().map(|size| UVec2::new(size.x, size.y));
        Self {
            entity: own.entity,
            order: own.camera.order,
            layers: own.layers.cloned().unwrap_or_default(),
            size: size.filter(|size| own.camera.is_active && size.min_element() > 0),
            blends_encoded: own.space == Some(&CompositingSpace::Srgb),
            foot,
            clip_from_scene: mirror * convert(own.camera.clip_from_view()) * scene_from_view.inverse(),
        }
    }

    /// Whether a sprite's z changes where it appears, as it does under perspective or a tilt.
    pub fn needs_heights(&self) -> bool {
        let matrix = &self.clip_from_scene;
        let is_tilted = matrix.z_axis.truncate().truncate().length() > 1e-5 * matrix.x_axis.length();
        self.size.is_some() && (is_tilted || matrix.row(3).truncate() != DVec3::ZERO)
    }

    /// The z from its far plane to its near one. Where sprites have heights, the device drops those beyond them.
    fn z_range(&self) -> RangeInclusive<f32> {
        let depth = self.clip_from_scene.row(2);
        if self.needs_heights() || self.size.is_none() {
            return f32::NEG_INFINITY..=f32::INFINITY;
        }
        let [far, near] = [0.0, 1.0].map(|plane| ((plane - depth.w) / depth.z) as f32);
        // Rounding must not drop a sprite that lies in one of the planes.
        let slack = (near - far).abs() * 1e-7;
        far.min(near) - slack..=far.max(near) + slack
    }

    /// The z at which entities must be cut apart, so that it sees each band whole or not at all.
    pub fn cuts(&self) -> [f32; 2] {
        let range = self.z_range();
        [*range.start(), range.end().next_up()]
    }

    /// The value in Bevy's depth buffer of what lies at this z, under the camera.
    fn depth_at(&self, z: f32) -> f32 {
        let clip = self.clip_from_scene * DVec4::new(0.0, 0.0, z.into(), 1.0);
        if clip.w > 0.0 { (clip.z / clip.w).clamp(0.0, 1.0) as f32 } else { 1.0 }
    }

    /// The camera that shows the same. It is a flat one where that can be, since the scene's heights and lights are
    /// made for those.
    fn camera(&self, size: UVec2, has_heights: bool) -> Camera {
        let matrix = &self.clip_from_scene;
        let half = size.as_dvec2() / 2.0;
        let [across, down, shift] =
            [matrix.x_axis, matrix.y_axis, matrix.w_axis].map(|it| DVec2::new(it.x, it.y) * half);
        if !has_heights && down.abs_diff_eq(across.perp(), 1e-5 * across.length()) {
            let zoom = across.length();
            // Bevy's matrix has lost the last bits of a whole zoom, at which texels and glyphs meet pixels exactly.
            let zoom = if (zoom.round() / zoom - 1.0).abs() < 1e-6 { zoom.round() } else { zoom };
            let center = self.foot - DMat2::from_cols(across, down).inverse() * shift;
            return Camera::new(size.into()).center(center).zoom(zoom as f32).rotation(-across.to_angle() as f32);
        }
        // Bevy's depth falls with distance and throng's rises. Halving it keeps an infinite far plane from rounding.
        let depth = if has_heights { (matrix.row(3) - matrix.row(2)) / 2.0 } else { DVec4::new(0.0, 0.0, -1e-6, 0.5) };
        let matrix = DMat4::from_cols(matrix.row(0), matrix.row(1), depth, matrix.row(3)).transpose();
        Camera::with(size.into(), Projection::Matrix(matrix.as_mat4())).center(self.foot)
    }
}

/// Where the picture for one of Bevy's cameras lies.
#[derive(Clone, Copy)]
pub struct Shot {
    pub camera: Entity,
    /// Its top left corner on the sheet.
    pub corner: UVec2,
    /// The z of its backmost sprite, at which it lies among Bevy's own.
    pub z: f32,
    /// That z as a value of the depth buffer.
    pub depth: f32,
}

/// What a frame draws.
#[derive(Default)]
pub struct SheetPlan {
    pub size: UVec2,
    pub shots: Vec<Shot>,
    /// Whether all its cameras blend sRGB values, and not light.
    pub is_encoded: bool,
    /// The camera of the passes that have none, which is that of the first shot.
    pub camera: Option<Camera>,
    /// Where the next shot goes, if it fits that row.
    next_corner: UVec2,
}

impl SheetPlan {
    fn allot(&mut self, size: UVec2) -> UVec2 {
        let fits = self.next_corner.x.saturating_add(size.x) <= ROW_WIDTH;
        let corner = if fits { self.next_corner } else { UVec2::new(0, self.size.y) };
        self.next_corner = corner.saturating_add(size.with_y(0));
        self.size = self.size.max(corner.saturating_add(size));
        corner
    }
}

/// All that cameras may see.
pub struct Sights<'a> {
    pub bands: &'a Bands,
    pub batches: &'a Batches,
    pub has_heights: bool,
}

impl Sights<'_> {
    /// Fills `groups` with those that a camera sees, and returns the z of the backmost sprite that shows.
    fn select(&self, scene: &ThrongScene, lens: &Lens, groups: &mut Vec<GroupId>) -> Option<f32> {
        let (audience, range) = (self.bands.audience(&lens.layers), lens.z_range());
        let mut backmost = f32::INFINITY;
        let mut take = |group: GroupId, z: f32, shows: bool| {
            groups.push(group);
            backmost = if shows { backmost.min(z) } else { backmost };
        };
        for band in
            self.bands.iter().filter(|band| Some(band.audience) == audience && range.contains(&band.depths.lowest))
        {
            take(band.group, band.depths.lowest_shown, true);
        }
        for batch in
            self.batches.iter().filter(|batch| batch.layers.intersects(&lens.layers) && range.contains(&batch.z))
        {
            take(batch.group, batch.z, scene.group(batch.group).is_ok_and(|group| group.visible));
        }
        for group in scene.group_listing().filter(|group| !group.is_placed) {
            if scene.layers.get(&group.id).unwrap_or_default().intersects(&lens.layers) {
                take(group.id, group.settings.layer as f32, group.settings.visible && group.sprites > 0);
            }
        }
        Some(backmost).filter(|z| z.is_finite())
    }

    /// Gives each camera its pass, and plans the sheet.
    pub fn plan(&self, scene: &mut ThrongScene, lenses: &mut [Lens], status: &mut ThrongStatus, plan: &mut SheetPlan) {
        let ThrongScene { scene: inner, views, layers, .. } = &mut *scene;
        layers.retain(|&group, _| inner.group(group).is_ok());
        views.retain(|&camera, view| {
            if !lenses.iter().any(|lens| lens.entity == camera) {
                _ = inner.remove_pass(view.pass);
            }
            inner.pass(view.pass).is_ok()
        });
        plan.shots.clear();
        *plan = SheetPlan { shots: std::mem::take(&mut plan.shots), is_encoded: true, ..SheetPlan::default() };
        lenses.sort_unstable_by_key(|lens| (lens.order, lens.entity));
        for lens in lenses {
            let planned = self.plan_pass(scene, lens, plan);
            status.check(planned.map_err(|error| at(format_args!("the camera of entity {}", lens.entity), error)));
        }
        // What the user's passes draw into targets, the cameras show in the same frame.
        if !scene.passes.is_sorted_by_key(|pass| pass.target.is_none()) {
            scene.passes.sort_by_key(|pass| pass.target.is_none());
        }
    }

    fn plan_pass(&self, scene: &mut ThrongScene, lens: &Lens, plan: &mut SheetPlan) -> Result<()> {
        let id = match scene.view(lens.entity) {
            Some(view) => view.pass,
            None => scene.add_pass(Pass::new())?,
        };
        scene.views.insert(lens.entity, CameraView { pass: id, corner: Vec2::ZERO });
        // A camera that draws nothing keeps its pass, with what the user has set.
        let pass = scene.edit_pass(id)?;
        pass.viewport = Area::Pixels([0; 4]);
        let mut groups = match std::mem::replace(&mut pass.groups, Selection::Only(Vec::new())) {
            Selection::Only(groups) => groups,
            _ => Vec::new(),
        };
        groups.clear();
        let Some((size, z)) = lens.size.zip(self.select(scene, lens, &mut groups)) else { return Ok(()) };
        let camera = lens.camera(size, self.has_heights);
        camera.check()?;

        let corner = plan.allot(size);
        plan.shots.push(Shot { camera: lens.entity, corner, z, depth: lens.depth_at(z) });
        plan.is_encoded &= lens.blends_encoded;
        plan.camera.get_or_insert(camera);
        scene.views.insert(lens.entity, CameraView { pass: id, corner: corner.as_vec2() });
        let clear = Clear::Color(scene.background);
        let pass = scene.edit_pass(id)?;
        pass.camera = Some(camera);
        pass.groups = Selection::Only(groups);
        pass.viewport = Area::Pixels([corner.x, corner.y, size.x, size.y]);
        pass.clear = clear;
        Ok(())
    }
}
