//! Spine can pack images by the outlines of their meshes, and its atlas does not say so. A rectangle then holds parts
//! of other images, which mip levels would blur into the mesh.

use super::model::{AttachmentKind, Geometry, Model};
use crate::atlas::cut::{Cut, Stored};
use crate::atlas::polygon::Polygon;
use glam::DVec2;
use std::collections::HashMap;

/// Triangles also count where they are moved by these texels, since filtering at a mesh's edge reads that far.
const SPREAD: [[f64; 2]; 5] = [[0.0, 0.0], [-0.99, -0.99], [0.99, -0.99], [-0.99, 0.99], [0.99, 0.99]];
/// The most comparisons of rectangles and rows of triangles for one atlas. Images beyond that stay rectangles.
const MAX_WORK: usize = 1 << 27;

/// Cuts each image that shares texels with another down to the triangles that show it.
pub fn cut_out(model: &Model, cuts: &mut [Cut]) {
    let mut users = HashMap::<&str, Vec<&Geometry>>::new();
    for attachment in &model.attachments {
        if let AttachmentKind::Picture(picture) = &attachment.kind {
            picture.images.iter().for_each(|image| users.entry(image).or_default().push(&attachment.geometry));
        }
    }
    let all = Vec::from_iter(cuts.iter().map(|cut| cut.stored));
    let mut work = 0_usize;
    for cut in cuts {
        let Some(meshes) = users.get(&*cut.name) else { continue };
        work = work.saturating_add(all.len());
        if work > MAX_WORK || !all.iter().any(|other| overlaps(&cut.stored, other)) {
            continue;
        }
        let triangles: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        work = work.saturating_add(triangles * SPREAD.len() * cut.stored.size.max_element().max(16) as usize);
        if work <= MAX_WORK {
            cut.polygon = Some(polygon(cut, meshes));
        }
    }
}

/// Whether two rectangles share some texels. Equal images are stored once, and do not count.
fn overlaps(a: &Stored, b: &Stored) -> bool {
    let starts_before_end = |a: &Stored, b: &Stored| a.corner.cmplt(b.corner.saturating_add(b.room())).all();
    a != b && a.page == b.page && starts_before_end(a, b) && starts_before_end(b, a)
}

fn polygon(cut: &Cut, meshes: &[&Geometry]) -> Polygon {
    let in_page = |uv: glam::Vec2| cut.stored.page_point(uv.as_dvec2() * cut.size.as_dvec2() - cut.offset.as_dvec2());
    let triangles = meshes.iter().flat_map(|mesh| {
        mesh.triangles.iter().map(|triangle| triangle.map(|vertex| in_page(mesh.uvs[vertex as usize])))
    });
    Polygon::new(triangles.flat_map(|corners| SPREAD.map(|shift| corners.map(|corner| corner + DVec2::from(shift)))))
}
