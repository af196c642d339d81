//! Finds the images that have faint areas, such as smoke, fog and shadows, which need more than eight bits.
//!
//! The soft edge of a solid shape does not count as a faint area. It is too thin for many to pile up on one pixel
//! without a solid part among them, and nearly every image has one.

use super::page::Page;
use super::picture;

/// From this alpha on, eight-bit storage and blending together stay within three levels at any depth.
const SOLID: u8 = 128;
/// A translucent texel with a solid one no further away than this is part of a soft edge.
pub const EDGE_WIDTH: u32 = 2;

/// An image of up to this many texels has no soft edge if most of what shows is faint: it is a spark with a halo.
const SMALL_IMAGE: u64 = 32 * 32;

/// The precision that an image's faint areas need. Each variant includes the needs of the earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Faintness {
    /// The image has no faint area.
    #[default]
    None,
    /// Passes must blend in a working image.
    FineBlending,
    /// Premultiplying to eight bits would also change the areas' colour, so the device must store half floats.
    FineStorage,
}

impl Faintness {
    /// The faintness of the image that is stored at `rect`, which is a left, top, width and height.
    pub fn of_image(page: &Page, rect: [u32; 4]) -> Self {
        Self::of_part(page, rect, rect, Self::FineStorage)
    }

    /// The faintness of those texels of the image at `rect` that also lie in `part`. The search may stop once it has
    /// found `enough`. A small image is judged as a whole if `part` touches it.
    pub fn of_part(page: &Page, rect @ [left, top, width, height]: [u32; 4], part: [u32; 4], enough: Self) -> Self {
        let Some(level) = page.levels.first() else { return Self::None };
        let row = |y: u32| &level.as_chunks::<4>().0[y as usize * level.width() as usize..][..level.width() as usize];
        let is_edge = |x: u32, y: u32| {
            let near = |at: u32, first: u32, len: u32| {
                at.saturating_sub(EDGE_WIDTH).max(first)..(at + EDGE_WIDTH + 1).min(first + len)
            };
            near(y, top, height).any(|y| near(x, left, width).any(|x| row(y)[x as usize][3] >= SOLID))
        };
        let within = |part: [u32; 4]| {
            let overlap = |axis: usize| {
                rect[axis].max(part[axis])..(rect[axis] + rect[axis + 2]).min(part[axis] + part[axis + 2])
            };
            [overlap(0), overlap(1)]
        };
        if within(part).iter().any(|range| range.is_empty()) {
            return Self::None;
        }
        let is_small = u64::from(width) * u64::from(height) <= SMALL_IMAGE;
        let [columns, rows] = within(if is_small { rect } else { part });
        let texels_of = |y: u32| &row(y)[columns.start as usize..columns.end as usize];
        let is_faint = |texel: &[u8; 4]| (1..SOLID).contains(&texel[3]);
        let count =
            |test: &dyn Fn(&[u8; 4]) -> bool| rows.clone().flat_map(texels_of).filter(|texel| test(texel)).count();
        let is_halo = is_small && count(&is_faint) > count(&|texel| texel[3] >= SOLID);
        let most = if page.premultiplied || page.is_srgb { Self::FineBlending } else { Self::FineStorage };

        let mut found = Self::None;
        for y in rows.clone() {
            for (x, &texel) in columns.clone().zip(texels_of(y)).filter(|(_, texel)| is_faint(texel)) {
                let need = if loses_color(texel) { most } else { Self::FineBlending };
                if need > found && (is_halo || !is_edge(x, y)) {
                    found = need;
                }
            }
            if found >= most.min(enough) {
                break;
            }
        }
        found
    }
}

/// Whether a deep stack of this straight-alpha texel would be over a level off, once premultiplied to eight bits.
fn loses_color(texel @ [.., alpha]: [u8; 4]) -> bool {
    let (stored, alpha) = (picture::premultiplied_texel(texel), u32::from(alpha));
    (0..3).any(|channel| (u32::from(stored[channel]) * 255).abs_diff(u32::from(texel[channel]) * alpha) > alpha)
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::RgbaImage;

    fn faintness(texel: impl Fn(u32) -> [u8; 4]) -> Faintness {
        Faintness::of_image(&Page::straight(RgbaImage::from_fn(16, 4, |x, _| texel(x).into())), [0, 0, 16, 4])
    }

    #[test]
    fn a_soft_edge_needs_nothing_a_shadow_fine_blending_and_grey_smoke_fine_storage() {
        let beside_a_solid = |width: u32, faint: [u8; 4]| {
            faintness(|x| {
                if x < 4 {
                    [200; 4]
                } else if x < 4 + width {
                    faint
                } else {
                    [9, 9, 9, 0]
                }
            })
        };
        assert_eq!(beside_a_solid(EDGE_WIDTH, [96, 96, 96, 2]), Faintness::None);
        assert_eq!(beside_a_solid(EDGE_WIDTH + 1, [0, 0, 0, 20]), Faintness::FineBlending);
        assert_eq!(beside_a_solid(EDGE_WIDTH + 1, [255, 255, 255, 1]), Faintness::FineBlending);
        assert_eq!(beside_a_solid(EDGE_WIDTH + 1, [96, 96, 96, 2]), Faintness::FineStorage);
    }

    #[test]
    fn a_halo_that_outweighs_its_core_is_no_soft_edge() {
        assert_eq!(faintness(|x| [96, 96, 96, if x % 5 == 2 { 255 } else { 2 }]), Faintness::FineStorage);
    }

    #[test]
    fn a_solid_neighbour_in_the_page_is_no_edge_of_the_image() {
        let page = Page::straight(RgbaImage::from_fn(2, 1, |x, _| [96, 96, 96, [255, 1][x as usize]].into()));
        assert_eq!(Faintness::of_image(&page, [0, 0, 2, 1]), Faintness::None);
        assert_eq!(Faintness::of_image(&page, [1, 0, 1, 1]), Faintness::FineStorage);
    }
}
