//! Starling's XML atlases, which Kenney's packs also use.

use super::sheet::{self, PageFile, Sheet};
use crate::atlas::cut::{Cut, Stored};
use crate::formats::pictures::Alpha;
use crate::formats::tree::Node;
use crate::{Atlas, Result};
use glam::UVec2;

fn cut(node: &Node<'_>) -> Result<Cut> {
    let name = node.text("name").ok_or_else(|| node.missing("name"))?;
    let [x, y, width, height] = node.counts(["x", "y", "width", "height"])?;
    let turned = node.flag("rotated")? == Some(true);
    let upright = if turned { [x, y, height, width] } else { [x, y, width, height] };
    let stored = Stored { turns: turned.into(), ..Stored::upright(0, upright) };
    let frame = node.pair(["frameWidth", "frameHeight"], 0.0)?.as_uvec2();
    let size = UVec2::select(frame.cmpgt(UVec2::ZERO), frame, stored.size);
    let has_pivot = node.text("pivotX").or(node.text("pivotY")).is_some();
    let pivot = node.or_ignore(has_pivot.then(|| node.pair(["pivotX", "pivotY"], 0.0)).transpose());
    let pivot = pivot.map(|pivot| pivot.as_vec2() / size.max(UVec2::ONE).as_vec2());
    let offset = -node.pair(["frameX", "frameY"], 0.0)?.as_i64vec2();
    Ok(Cut { offset, size, pivot, ..Cut::new(name, stored) })
}

pub fn read(root: &Node<'_>) -> Result<Atlas> {
    if let Some(sprite) = root.elements(&["sprite"]).next() {
        return Err(sprite.error("it is TexturePacker's generic XML: export it as Starling XML, or as JSON"));
    }
    let file = root.place.file;
    let mut sheet = Sheet::default();
    let path = root.place.only_page(&root.string("imagePath"));
    let size = root.or_ignore(root.count("width")).zip(root.or_ignore(root.count("height")));
    sheet.pages.push(PageFile { path, place: root.place, alpha: Alpha::Straight, size: size.map(Into::into) });
    let scale = sheet::scale(root);
    for node in root.elements(&["SubTexture"]) {
        if let Some(cut) = file.or_leave_out("the image", cut(&node)) {
            sheet.add(Cut { scale, ..cut }, node.place);
        }
    }
    sheet.load(file)
}
