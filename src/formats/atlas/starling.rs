//! Starling's XML atlases, which Kenney's packs also use.

use super::sheet::{PageFile, Sheet};
use crate::atlas::cut::{Cut, Stored};
use crate::formats::tree::Node;
use crate::{Atlas, Result};
use glam::UVec2;

pub fn read(root: &Node<'_>) -> Result<Atlas> {
    if let Some(sprite) = root.elements(&["sprite"]).next() {
        return Err(sprite.error("it is TexturePacker's generic XML: export it as Starling XML, or as JSON"));
    }
    let mut sheet = Sheet::default();
    let (path, size) =
        (root.place.only_page(&root.string("imagePath")), root.count("width")?.zip(root.count("height")?));
    sheet.pages.push(PageFile { path, place: root.place, premultiplied: false, size: size.map(Into::into) });
    let scale = root.number("scale")?.unwrap_or(1.0) as f32;
    for node in root.elements(&["SubTexture"]) {
        let name = node.text("name").ok_or_else(|| node.missing("name"))?;
        let ([x, y, width, height], turned) =
            (node.counts(["x", "y", "width", "height"])?, node.flag("rotated")? == Some(true));
        let upright = if turned { [x, y, height, width] } else { [x, y, width, height] };
        let stored = Stored { turns: turned.into(), ..Stored::upright(0, upright) };
        let frame = node.pair(["frameWidth", "frameHeight"], 0.0)?.as_uvec2();
        let size = UVec2::select(frame.cmpgt(UVec2::ZERO), frame, stored.size);
        let has_pivot = node.text("pivotX").or(node.text("pivotY")).is_some();
        let pivot = node.pair(["pivotX", "pivotY"], 0.0)?.as_vec2() / size.max(UVec2::ONE).as_vec2();
        let offset = -node.pair(["frameX", "frameY"], 0.0)?.as_i64vec2();
        sheet.add(Cut { offset, size, pivot: has_pivot.then_some(pivot), scale, ..Cut::new(name, stored) }, node.place);
    }
    sheet.load(root.place.file)
}
