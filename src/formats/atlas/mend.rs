//! Keeps what can be kept of an image whose record does not add up.

use crate::Result;
use crate::atlas::cut::{Cut, Stored};
use crate::formats::causes::into_error;
use crate::formats::file::Place;
use glam::UVec2;

/// Changes a cut so that it makes sense in a page of this size, with a warning for each change. Fails if it cannot.
pub fn mended(mut cut: Cut, page_size: [u32; 2], place: Place<'_>) -> Result<Cut> {
    let name = cut.name.clone();
    let UVec2 { x: width, y: height } = cut.size;
    let borders = cut.slices;
    for (axis, sides) in ["left and right", "top and bottom"].into_iter().enumerate() {
        if borders[axis].saturating_add(borders[axis + 2]) > cut.size[axis] {
            place.warn(format!(
                "{name:?}: the borders {borders:?} overlap in a {width}x{height} image; the {sides} ones are ignored"
            ));
            cut.slices[axis] = 0;
            cut.slices[axis + 2] = 0;
        }
    }
    let past_the_page = trim_to_page(&mut cut, page_size.into());
    cut.check(page_size).map_err(|error| place.error(into_error(error).at(format!("{name:?}"))))?;
    if past_the_page {
        place.warn(format!("{name:?} reaches past its {}x{} page, and is clear there", page_size[0], page_size[1]));
    }
    let stored = cut.stored.size;
    let cut = cut.clipped();
    if cut.stored.size != stored && stored.min_element() > 0 {
        place.warn(format!("{name:?} reaches past its own {width}x{height} frame, and is cut to it"));
    }
    Ok(cut)
}

/// If a cut starts within its page and ends past it, makes the rest a clear margin and returns `true`.
fn trim_to_page(cut: &mut Cut, page_size: UVec2) -> bool {
    let Stored { corner, size, turns, .. } = cut.stored;
    let turned = |size: UVec2| if turns % 2 == 1 { UVec2::new(size.y, size.x) } else { size };
    let excess = turned(corner.saturating_add(turned(size)).saturating_sub(page_size));
    if excess == UVec2::ZERO || corner.cmpge(page_size).any() {
        return false;
    }
    cut.stored.size -= excess;
    // Turning may have brought the image's left or top to the page's right or bottom.
    let loses_its_start = [matches!(turns, 2 | 3), matches!(turns, 1 | 2)];
    cut.offset += UVec2::select(loses_its_start.into(), excess, UVec2::ZERO).as_i64vec2();
    true
}
