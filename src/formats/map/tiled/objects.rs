//! Tiled's objects, and the templates that they start from.

use super::draft::{Draft, TextDraft};
use super::reader::Reader;
use super::values;
use crate::formats::causes::DeferredError;
use crate::formats::file::File;
use crate::formats::map::lattice::{self, Orientation};
use crate::formats::map::layer::{Layer, LayerPiece, Piece};
use crate::formats::map::object::Shape;
use crate::formats::map::tileset;
use crate::formats::tree::Node;
use crate::{Color, Font, Result, Vec2};

impl Reader<'_> {
    fn template(&mut self, node: &Node<'_>) -> Draft {
        let Some(name) = node.text("template") else { return Draft::default() };
        if !self.templates.contains_key(&*name) {
            let read = |root: &Node<'_>| {
                let numbering = self.tilesets.add(root.child("tileset")?.as_slice())?;
                Draft::default().read(&root.required_child("object")?, &numbering, &self.tilesets.all)
            };
            let path = node.place.file.resolve(&name);
            let draft = File::read(node.place.file.context, &path).and_then(|file| file.with_root(read));
            let draft =
                draft.unwrap_or_else(|error| Draft { lack: Some(DeferredError::new(error)), ..Draft::default() });
            self.templates.insert(name.to_string(), draft);
        }
        self.templates[&*name].clone()
    }

    /// Moves an object to where it is drawn, and returns the piece that draws it, if it is a tile or a text.
    fn finish(&self, Draft { object, opacity, text, .. }: &mut Draft) -> Result<Option<Piece>> {
        let position = self.lattice.project(object.position.as_dvec2()).as_vec2();
        let turn = Vec2::from_angle(object.rotation);
        let opacity = opacity.unwrap_or(1.0);
        let faded = |tint: Color| tint.with_alpha((f64::from(tint.a) * opacity).round() as u8);
        object.position = position;
        match (&mut object.shape, text.take()) {
            (&mut Shape::Tile(tile), _) => {
                let tileset::TileSource { tileset, look } = tileset::find(&self.tilesets.all, tile)?;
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
                let sprite = tileset.sprite(tile, look, corner, object.size, self.lattice.is_hexagonal());
                // Its pivot goes to the object's position, about which it turns.
                let sprite =
                    look.pivot_at(sprite, -sprite.position).at(position).rotation(sprite.rotation + object.rotation);
                Ok(Some(Piece::Tile(tile, sprite.tint(faded(Color::WHITE)).hidden(object.hidden))))
            }
            (Shape::Text(_), Some(TextDraft { style, wraps, pivot, text })) => {
                let text = if wraps && object.size.x > 0.0 { text.wrap(object.size.x) } else { text };
                let text = text.at((position + turn.rotate(pivot * object.size)).round());
                let text =
                    text.look(|look| look.rotation(object.rotation).tint(faded(look.tint)).hidden(object.hidden));
                Ok(Some(Piece::Text(style, text.into())))
            }
            (Shape::Polygon(points) | Shape::Polyline(points), _) => {
                for point in points {
                    *point = self.lattice.projection().as_mat2() * *point;
                }
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn objects(&mut self, group: &Node<'_>, layer: &mut Layer) -> Result<()> {
        let file = group.place.file;
        for node in group.optional_list(&["object"], "objects") {
            let draft = self.template(&node).read(&node, &self.numbering, &self.tilesets.all);
            let Some(mut draft) = file.or_leave_out("the object", draft) else { continue };
            let visible = layer.settings.still.visible && !draft.object.hidden;
            if let Some(lack) = &draft.lack {
                values::do_without(&node, "object", lack, visible)?;
            }
            let piece = self.finish(&mut draft)?;
            if let (Some(Piece::Text(style, text)), true) = (&piece, visible) {
                let font = self.fonts.entry(*style).or_insert_with(|| Font::sans(style.bold, style.italic));
                let size = text.size_in(font).map_err(|error| node.error(error))?.round();
                let room = draft.object.size;
                if size.cmpgt(room + 1.0).any() {
                    node.place.warn(format!(
                        "the text is {}x{}, and is not clipped to its {}x{} box",
                        size.x, size.y, room.x, room.y
                    ));
                }
            }
            match piece {
                Some(piece) => layer.pieces.push(LayerPiece { object: Some(layer.objects.len()), piece }),
                None => self.shapes += usize::from(visible),
            }
            layer.objects.push(draft.object);
        }
        if group.or_ignore(group.choice("draworder", &[("topdown", true), ("index", false)])) != Some(false) {
            let y = |object: Option<usize>| object.map_or(0.0, |index| layer.objects[index].stored_position.y + 0.0);
            layer.pieces.sort_by(|a, b| y(a.object).total_cmp(&y(b.object)));
        }
        Ok(())
    }
}
