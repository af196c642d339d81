//! Tiled's objects, and the templates that they start from.

use super::Reader;
use super::tilesets::Numbering;
use super::values;
use crate::formats::file::File;
use crate::formats::map::data::{Layer, Object, Piece, Shape};
use crate::formats::map::lattice::{self, Orientation};
use crate::formats::map::tileset::{self, Tileset};
use crate::formats::tree::{self, Node};
use crate::{Align, Color, Font, FontId, Result, Text, Vec2};
use std::collections::HashMap;

/// An object with what only drawing it needs.
#[derive(Clone, Default)]
pub struct Draft {
    object: Object,
    opacity: Option<f64>,
    /// Whether it is bold, italic and wrapped; its box's point that it keeps to; and itself.
    text: Option<([bool; 3], Vec2, Text<'static>)>,
    /// The error for a file that it needs, and that is missing or damaged.
    lack: Option<String>,
}

pub type Templates = HashMap<String, Draft>;

pub fn gid(node: &Node<'_>) -> Result<Option<u32>> {
    node.value("gid", "a tile's number", |text| text.parse().ok())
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
        self.text = Some(([is("bold")?, is("italic")?, is("wrap")?], pivot, text.align(align).pivot(pivot)));
        self.object.shape = Shape::Text(string);
        Ok(())
    }

    /// Takes what a node says over what it has.
    fn read(mut self, node: &Node<'_>, numbering: &Numbering, tilesets: &[Tileset]) -> Result<Self> {
        let object = &mut self.object;
        (object.id, object.position) = (node.string("id"), node.pair(["x", "y"], 0.0)?.as_vec2());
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
                node.place.warn(format!("no tileset has tile {}, so the object is not drawn", gid & 0x0fff_ffff));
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

impl Reader {
    fn template(&mut self, node: &Node<'_>) -> Draft {
        let Some(name) = node.text("template") else { return Draft::default() };
        if !self.templates.contains_key(&*name) {
            let read = |root: &Node<'_>| {
                let numbering = self.tilesets.add(root.child("tileset")?.as_slice())?;
                Draft::default().read(
                    &root.child("object")?.ok_or_else(|| root.missing("object"))?,
                    &numbering,
                    &self.tilesets.all,
                )
            };
            let path = node.place.file.beside(&name);
            let draft = File::read(node.place.file.loader, &path).and_then(|file| file.with_root(read));
            let draft = draft.unwrap_or_else(|error| Draft { lack: Some(error.to_string()), ..Draft::default() });
            self.templates.insert(name.to_string(), draft);
        }
        self.templates[&*name].clone()
    }

    /// Puts an object where it is drawn, and gives what draws it.
    fn finish(&self, Draft { object, opacity, text, .. }: &mut Draft) -> Result<Option<Piece>> {
        let position = self.lattice.project(object.position.as_dvec2()).as_vec2();
        let (turn, opacity) = (Vec2::from_angle(object.rotation), opacity.unwrap_or(1.0));
        let faded = |tint: Color| tint.with_alpha((f64::from(tint.a) * opacity).round() as u8);
        object.position = position;
        match (&mut object.shape, text.take()) {
            (&mut Shape::Tile(tile), _) => {
                let (tileset, look) = tileset::find(&self.tilesets.all, tile)?;
                if let Some(data) = tileset.tiles.get(&tile.id) {
                    object.class = Some(&object.class).filter(|class| !class.is_empty()).unwrap_or(&data.class).clone();
                    object.properties = data.properties.clone().into_iter().chain(object.properties.clone()).collect();
                }
                let isometric = matches!(self.lattice.orientation, Orientation::Isometric { .. });
                object.pivot = tileset.alignment.unwrap_or(Vec2::new(if isometric { 0.5 } else { 0.0 }, 1.0));
                object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), look.size, object.size);
                let corner = -object.pivot * object.size;
                let placed = (position + corner).as_dvec2();
                let corner = corner + (lattice::round_halves_up(placed) - placed).as_vec2();
                let sprite = tileset.sprite(tile, look, [corner, object.size], self.lattice.is_hexagonal());
                // Its pivot goes to the object's position, about which it turns.
                let mirror = Vec2::select([sprite.flip_x, sprite.flip_y].into(), -Vec2::ONE, Vec2::ONE);
                let pivot = 0.5
                    - Vec2::from_angle(-sprite.rotation).rotate(sprite.position) / (sprite.scale * mirror * look.size);
                let sprite = sprite.pivot(pivot).at(position).rotation(sprite.rotation + object.rotation);
                Ok(Some(Piece::Tile(tile, sprite.tint(faded(Color::WHITE)).hidden(object.hidden))))
            }
            (Shape::Text(_), Some(([bold, italic, wraps], pivot, text))) => {
                let text = if wraps && object.size.x > 0.0 { text.wrap(object.size.x) } else { text };
                let text = text.at((position + turn.rotate(pivot * object.size)).round());
                let text =
                    text.look(|look| look.rotation(object.rotation).tint(faded(look.tint)).hidden(object.hidden));
                Ok(Some(Piece::Text([bold, italic], text.into())))
            }
            (Shape::Polygon(points) | Shape::Polyline(points), _) => {
                points.iter_mut().for_each(|point| *point = self.lattice.projection().as_mat2() * *point);
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn objects(&mut self, group: &Node<'_>, layer: &mut Layer) -> Result<()> {
        let file = group.place.file;
        for node in file.or_leave_out("it", group.list(&["object"], "objects")).unwrap_or_default() {
            let draft = self.template(&node).read(&node, &self.numbering, &self.tilesets.all);
            let Some(mut draft) = file.or_leave_out("the object", draft) else { continue };
            let visible = layer.settings[0].visible && !draft.object.hidden;
            draft.lack.iter().try_for_each(|lack| values::do_without(&node, "object", lack, visible))?;
            let piece = self.finish(&mut draft)?;
            if let (Some(Piece::Text(style @ [bold, italic], text)), true) = (&piece, visible) {
                let font = self.fonts.entry(*style).or_insert_with(|| Font::sans(*bold, *italic));
                let (size, room) = (text.size_in(font).map_err(|error| node.error(error))?.round(), draft.object.size);
                if size.cmpgt(room + 1.0).any() {
                    node.place.warn(format!(
                        "the text is {}x{}, and is not clipped to its {}x{} box",
                        size.x, size.y, room.x, room.y
                    ));
                }
            }
            match piece {
                Some(piece) => layer.pieces.push((Some(layer.objects.len()), piece)),
                None => self.shapes += usize::from(visible),
            }
            layer.objects.push(draft.object);
        }
        if group.or_ignore(group.choice("draworder", &[("topdown", true), ("index", false)])) != Some(false) {
            let y = |object: Option<usize>| object.map_or(0.0, |index| layer.objects[index].stored_position.y + 0.0);
            layer.pieces.sort_by(|a, b| y(a.0).total_cmp(&y(b.0)));
        }
        Ok(())
    }
}
