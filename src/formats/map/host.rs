//! The group that a layer is merged into, and what a sprite must become to look the same there.

use crate::{Affine2, Color, Error, Group, GroupId, Order, Result, Scene, Sprite, Vec2, Vec4};

/// How far behind its foot a tile sorts, so that a unit on the same line is in front, whichever was added first. Keys
/// can tell this much apart within 65,536 units of their group's origin.
const SETBACK: f32 = 1.0 / 64.0;

/// The group that a layer is merged into.
#[derive(Clone, Copy)]
pub struct Host {
    pub group: GroupId,
    order: Order,
    host_from_layer: Affine2,
    /// The settings of the layer's own group, whose tint, material, visibility and `lit` its sprites take along.
    layer: Group,
}

impl Host {
    pub fn new(scene: &Scene, layer: GroupId, group: GroupId) -> Result<Self> {
        let (layer, host) = (*scene.group(layer)?, scene.group(group)?);
        let shift = Affine2::from_translation((layer.origin - host.origin).as_vec2());
        let host_from_layer = host.transform.inverse() * shift * layer.transform;
        let axes = host_from_layer.matrix2;
        if !host_from_layer.is_finite() || axes.x_axis.perp().distance(axes.y_axis) > axes.x_axis.length() * 1e-4 {
            let cause =
                "a layer cannot be merged into a group that is mirrored, sheared, or scaled unevenly or by zero";
            return Err(Error::Unsupported(cause.into()));
        }
        Ok(Self { group, order: host.order, host_from_layer, layer })
    }

    /// Whether the layer's clip cut a point of it off, as an LDtk level does the tiles that its rules put past its edge.
    pub fn was_clipped(&self, point: Vec2) -> bool {
        let Vec2 { x, y } = self.layer.transform.transform_point2(point);
        self.layer.clip.is_some_and(|[left, top, right, bottom]| x < left || y < top || x > right || y > bottom)
    }

    /// Converts a sprite of the layer, whose foot is this far below its position.
    pub fn adopt(&self, sprite: Sprite, foot_below: f32) -> Sprite {
        let across = self.host_from_layer.matrix2.x_axis;
        let position = self.host_from_layer.transform_point2(sprite.position);
        let to_foot = self.host_from_layer.transform_vector2(Vec2::Y * foot_below).y;
        let depth = to_foot - SETBACK + if self.order == Order::Depth { position.y } else { 0.0 };
        let sprite = match (sprite.material, self.layer.material) {
            (None, Some(material)) => {
                sprite.material(material).stack_data(self.layer.data.map(|data| data.unwrap_or(sprite.data)))
            }
            _ => sprite,
        };
        sprite
            .at(position)
            .scale_xy(sprite.scale * across.length())
            .rotation(sprite.rotation + across.to_angle())
            .depth(depth)
            .tint(Color::nearest(Vec4::from(sprite.tint) * Vec4::from(self.layer.tint)))
            .hidden(sprite.hidden || !self.layer.visible)
            .lit(sprite.lit && self.layer.lit)
    }
}
