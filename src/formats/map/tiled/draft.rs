//! Reads one of Tiled's objects, over what its template gives it.

use super::numbering::{NUMBER_BITS, Numbering, gid};
use super::values;
use crate::formats::causes::DeferredError;
use crate::formats::map::layer::FontStyle;
use crate::formats::map::object::{Object, Shape};
use crate::formats::map::tileset::Tileset;
use crate::formats::tree::{self, Node};
use crate::{Align, Color, FontId, Result, Text, Vec2};

/// An object as it is read, with the settings that only drawing it needs.
#[derive(Clone, Default)]
pub struct Draft {
    pub object: Object,
    pub opacity: Option<f64>,
    pub text: Option<TextDraft>,
    /// The error for a file that it needs, and that is missing or damaged.
    pub lack: Option<DeferredError>,
}

/// The text of a text object, which has no position yet.
#[derive(Clone)]
pub struct TextDraft {
    pub style: FontStyle,
    pub wraps: bool,
    /// The point of the object's box, as a fraction, to which the text is aligned.
    pub pivot: Vec2,
    pub text: Text<'static>,
}

fn points(node: &Node<'_>, key: &str) -> Result<Option<Vec<Vec2>>> {
    let point = |text: &str| {
        text.split_once(',').and_then(|(x, y)| Some(Vec2::new(tree::number(x)? as f32, tree::number(y)? as f32)))
    };
    match node.elements(&[key]).next() {
        Some(shape) => Ok(shape
            .value("points", "pairs of numbers", |all| all.split_whitespace().map(point).collect())?
            .or(Some(Vec::new()))),
        None if node.raw(key).is_none() => Ok(None),
        None => node.list(&[], key)?.iter().map(|point| Ok(Some(point.pair(["x", "y"], 0.0)?.as_vec2()))).collect(),
    }
}

impl Draft {
    fn read_text(&mut self, node: &Node<'_>) -> Result<()> {
        let string = node.text("text").unwrap_or_else(|| node.content()).into_owned();
        let aligns =
            [("left", Align::Left), ("center", Align::Center), ("right", Align::Right), ("justify", Align::Justify)];
        let align = node.choice("halign", &aligns)?.unwrap_or_default();
        let down = node.choice("valign", &[("top", 0.0), ("center", 0.5), ("bottom", 1.0)])?.unwrap_or(0.0);
        let pivot = Vec2::new([0.0, 0.5, 1.0, 0.0][align as usize], down);
        let text = Text::new(FontId::NONE, string.clone())
            .with_qt_metrics()
            .size(node.count("pixelsize")?.unwrap_or(16).max(1) as f32)
            .kerning(node.flag("kerning")? != Some(false))
            .tint(values::color(node, "color")?.unwrap_or(Color::BLACK));
        let is = |key| Result::<_>::Ok(node.flag(key)? == Some(true));
        if let Some(family) =
            node.text("fontfamily").filter(|family| !["sans-serif", "Sans Serif", "DejaVu Sans"].contains(&&**family))
        {
            node.place.warn(format!("the text is drawn in DejaVu Sans, not in {family:?}"));
        }
        if is("underline")? || is("strikeout")? {
            node.place.warn("the line under or through the text is left out");
        }
        let style = FontStyle { bold: is("bold")?, italic: is("italic")? };
        self.text = Some(TextDraft { style, wraps: is("wrap")?, pivot, text: text.align(align).pivot(pivot) });
        self.object.shape = Shape::Text(string);
        Ok(())
    }

    /// Overrides the draft, which may come from a template, with the values that an object's node has.
    pub fn read(mut self, node: &Node<'_>, numbering: &Numbering, tilesets: &[Tileset]) -> Result<Self> {
        let object = &mut self.object;
        object.id = node.string("id");
        object.position = node.pair(["x", "y"], 0.0)?.as_vec2();
        object.stored_position = object.position;
        object.name = Some(node.string("name")).filter(|name| !name.is_empty()).unwrap_or(object.name.clone());
        object.class = values::class(node).unwrap_or(object.class.clone());
        for (axis, key) in ["width", "height"].into_iter().enumerate() {
            object.size[axis] = node.number(key)?.map_or(object.size[axis], |side| side as f32);
        }
        object.rotation = node.number("rotation")?.map_or(object.rotation, |degrees| degrees.to_radians() as f32);
        object.hidden = node.flag("visible")?.map_or(object.hidden, |visible| !visible);
        object.properties.extend(values::optional_properties(node));
        self.opacity = node.or_ignore(node.number("opacity")).or(self.opacity);

        for (key, shape) in [("ellipse", Shape::Ellipse), ("capsule", Shape::Capsule), ("point", Shape::Point)] {
            if node.elements(&[key]).next().is_some() || node.flag(key)? == Some(true) {
                object.shape = shape;
            }
        }
        let outline = points(node, "polygon")?.map(Shape::Polygon).or(points(node, "polyline")?.map(Shape::Polyline));
        object.shape = outline.unwrap_or(object.shape.clone());
        if let Some(gid) = gid(node)?.filter(|&gid| gid != 0) {
            object.shape = numbering.tile(gid, tilesets).map_or(Shape::Rectangle, Shape::Tile);
            self.lack = numbering.lack(gid, tilesets).cloned().or(self.lack);
            if object.shape == Shape::Rectangle && self.lack.is_none() {
                node.place.warn(format!("no tileset has tile {}, so the object is not drawn", gid & NUMBER_BITS));
            }
        }
        node.child("text")?.map_or(Ok(()), |text| self.read_text(&text))?;
        Ok(self)
    }
}

/// A tile's collision shapes.
pub fn shapes(group: &Node<'_>) -> Result<Vec<Object>> {
    let read = |node: &Node<'_>| Ok(Draft::default().read(node, &Numbering::default(), &[])?.object);
    let nodes = group.list(&["object"], "objects")?;
    Ok(nodes.iter().filter_map(|node| node.place.file.or_leave_out("the shape", read(node))).collect())
}
