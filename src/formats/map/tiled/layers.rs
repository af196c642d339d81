//! Tiled's layers, each with what its groups give it.

use super::reader::Reader;
use super::values::{self, DEPTH, ImageElement};
use crate::formats::map::lattice;
use crate::formats::map::layer::{GroupSettings, ImageIndex, Layer, LayerPiece, Piece};
use crate::formats::map::map_atlas::MapAtlas;
use crate::formats::tree::Node;
use crate::{Affine2, Blend, Color, Error, Group, Result, Sprite, Vec2, Vec4, limits};
use bytemuck::Zeroable;
use glam::DVec2;

/// A repeating image reaches this far around its layer's origin, and further by the map's size.
const REPEAT_REACH: f64 = 16_384.0;

/// The settings that a layer has together with the group layers around it.
#[derive(Clone, Copy)]
pub struct Inherited {
    parent: Option<usize>,
    depth: usize,
    offset: DVec2,
    parallax: DVec2,
    tint: Vec4,
    visible: bool,
    blend: Blend,
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            parent: None,
            depth: 0,
            offset: DVec2::ZERO,
            parallax: DVec2::ONE,
            tint: Vec4::ONE,
            visible: true,
            blend: Blend::Alpha,
        }
    }
}

impl Inherited {
    fn with(self, node: &Node<'_>) -> Self {
        let tint = node.or_ignore(values::color(node, "tintcolor")).unwrap_or(Color::WHITE);
        let opacity = node.or_ignore(node.number("opacity")).unwrap_or(1.0);
        Self {
            offset: self.offset + node.optional_pair(["offsetx", "offsety"], 0.0),
            parallax: self.parallax * node.optional_pair(["parallaxx", "parallaxy"], 1.0),
            tint: self.tint * Vec4::from(tint) * Vec4::ONE.with_w(opacity as f32),
            visible: self.visible && node.or_ignore(node.flag("visible")) != Some(false),
            blend: blend(node).unwrap_or(self.blend),
            ..self
        }
    }

    /// The settings of the scene's group for a layer.
    fn groups(&self, parallax_origin: DVec2) -> GroupSettings {
        let [r, g, b, a] = (self.tint * 255.0).round().to_array().map(|channel| channel as u8);
        let around = |origin: DVec2| {
            let transform = Affine2::from_translation((lattice::round_halves_up(self.offset) - origin).as_vec2());
            Group::new().origin(origin).transform(transform).tint(Color { r, g, b, a }).visible(self.visible)
        };
        let still = around(DVec2::ZERO);
        let with_parallax =
            if self.parallax == DVec2::ONE { still } else { around(parallax_origin).parallax(self.parallax.as_vec2()) };
        GroupSettings { still, with_parallax }
    }
}

/// A layer's own blend mode, or `None` if it inherits that of its group layer.
fn blend(node: &Node<'_>) -> Option<Blend> {
    Some(match &*node.string("mode") {
        "" | "normal" => return None,
        "add" => Blend::Additive,
        "multiply" => Blend::Multiply,
        "screen" => Blend::Screen,
        other => {
            node.place.warn(format!("the blend mode {other:?} is drawn as normal"));
            Blend::Alpha
        }
    })
}

impl Reader<'_> {
    pub(super) fn layers_in(&mut self, parent: &Node<'_>, inherited: Inherited) -> Result<()> {
        if inherited.depth > DEPTH {
            return Err(parent.error(format!("groups are nested over {DEPTH} deep")));
        }
        for node in parent.optional_list(&["layer", "objectgroup", "imagelayer", "group"], "layers") {
            Error::check_limit("groups", self.layers.len() + 1, limits::GROUPS).map_err(|error| node.error(error))?;
            let mut own = inherited.with(&node);
            let declared = node.string("type");
            let kind = node.tag().unwrap_or(&declared);
            // Before Tiled 0.15, an image layer had a position and no offset.
            if kind == "imagelayer" && node.text("offsetx").is_none() {
                own.offset += node.optional_pair(["x", "y"], 0.0);
            }
            let mut layer = Layer::new(node.string("name"), own.groups(self.parallax_origin));
            layer.class = node.string("class");
            layer.properties = values::optional_properties(&node);
            layer.parent = own.parent;
            layer.blend = own.blend;
            match kind {
                "layer" | "tilelayer" => {
                    layer.cells = Some(self.cells(&node, own.visible)?);
                    self.offsets.low = self.offsets.low.min(own.offset.floor());
                    self.offsets.high = self.offsets.high.max(own.offset.ceil());
                }
                "objectgroup" => self.objects(&node, &mut layer)?,
                "imagelayer" => {
                    layer.pieces.extend(self.image(&node, own)?.map(|piece| LayerPiece { object: None, piece }))
                }
                "group" => {}
                other => node.place.warn(format!("the layer {:?} is left out: its type is {other:?}", layer.name)),
            }
            self.layers.push(layer);
            if kind == "group" {
                self.layers_in(&node, Inherited { parent: Some(self.layers.len() - 1), depth: own.depth + 1, ..own })?;
            }
        }
        Ok(())
    }

    /// The index of the atlas with an image layer's picture, if it has one.
    fn picture(&mut self, node: &Node<'_>, visible: bool) -> Result<Option<usize>> {
        let Some(image) = ImageElement::of(node) else { return Ok(None) };
        let key = (image.source.clone(), image.key.map(|Color { r, g, b, .. }| [r, g, b]));
        if let Some(&index) = self.pictures.get(&key).filter(|_| !image.source.is_empty()) {
            return Ok(Some(index));
        }
        match node.place.file.context.counted(1, || image.open()?.atlas(None)) {
            Ok(picture) => {
                self.pictures.insert(key, self.tilesets.atlases.len());
                self.tilesets.atlases.push(MapAtlas::new(picture));
                Ok(Some(self.tilesets.atlases.len() - 1))
            }
            Err(lack) => values::do_without(node, "layer", &lack, visible).map(|()| None),
        }
    }

    fn image(&mut self, node: &Node<'_>, Inherited { offset, visible, .. }: Inherited) -> Result<Option<Piece>> {
        let Some(atlas) = self.picture(node, visible)? else { return Ok(None) };
        let size = DVec2::from(self.tilesets.atlases[atlas].images.atlas.pages[0].size.map(f64::from));
        let mut corner = DVec2::ZERO;
        for (axis, key) in ["repeatx", "repeaty"].into_iter().enumerate() {
            if node.or_ignore(node.flag(key)) == Some(true) {
                corner[axis] = -((REPEAT_REACH + self.extent) / size[axis]).ceil() * size[axis];
            } else {
                self.images.low[axis] = self.images.low[axis].min(offset[axis]);
                self.images.high[axis] = self.images.high[axis].max(offset[axis] + size[axis]);
            }
        }
        let sprite = Sprite::new(Zeroable::zeroed()).pivot(Vec2::ZERO).at(corner.as_vec2());
        let wrap = corner.to_array().map(|start| if start < 0.0 { crate::Wrap::Repeat } else { crate::Wrap::Clamp });
        let sprite = if corner == DVec2::ZERO {
            sprite
        } else {
            sprite.tiled(crate::Tiling::new((size - 2.0 * corner).as_vec2()).wrap(wrap))
        };
        Ok(Some(Piece::Images(vec![(ImageIndex { atlas, image: 0 }, sprite)])))
    }
}
