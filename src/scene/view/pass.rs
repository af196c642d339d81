//! A pass as plain data, and whether a scene's passes carry a picture from frame to frame.

use super::pass_handles::CarriedId;
use crate::scene::{Camera, Color, Effect, GroupId, ImageId, PassLighting, Scene};
use crate::{Error, Result};
use glam::Vec2;

/// A rectangle of a target: left, top, width and height. What lies outside the target is cut off.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Area {
    /// The rectangle is given in pixels.
    Pixels([u32; 4]),
    /// The rectangle is given in fractions of the target's size, from 0 to 1. Areas that share an edge meet exactly.
    Fraction([f32; 4]),
    /// The rectangle is given in pixels from an anchor that follows the target's size, as a HUD
    /// [group](crate::Group::screen)'s positions are. Where it would start left of or above the target, it is moved to
    /// that edge.
    Anchored {
        /// The anchor, in fractions of the target's size, from 0 to 1.
        anchor: [f32; 2],
        /// The rectangle's left and top relative to the anchor, and its width and height.
        rect: [i32; 4],
    },
}

impl Area {
    /// The whole target.
    pub const ALL: Self = Self::Fraction([0.0, 0.0, 1.0, 1.0]);

    /// The area's left, top, width and height in pixels, in a target of this size.
    pub fn pixels(self, target: [u32; 2]) -> [u32; 4] {
        // The nudge makes edges that differ only by rounding fall on the same side of a half.
        let edge = |at: f32, axis: usize| (f64::from(at) * f64::from(target[axis]) + 0.51) as u32;
        match self {
            Self::Pixels(rect) => rect,
            Self::Anchored { anchor, rect } => {
                let start = |axis: usize| edge(anchor[axis], axis).saturating_add_signed(rect[axis]);
                [start(0), start(1), rect[2].max(0) as u32, rect[3].max(0) as u32]
            }
            Self::Fraction([x, y, width, height]) => {
                let left = edge(x, 0);
                let top = edge(y, 1);
                [left, top, edge(x + width, 0).saturating_sub(left), edge(y + height, 1).saturating_sub(top)]
            }
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        let fractions: &[f32] = match &self {
            Self::Pixels(_) => &[],
            Self::Fraction(rect) => rect,
            Self::Anchored { anchor, .. } => anchor,
        };
        if !fractions.iter().all(|part| (0.0..=1.0).contains(part)) {
            return Err(Error::Value(format!("the fractions {fractions:?} are not all from 0 to 1")));
        }
        Ok(())
    }
}

/// Which groups a pass draws. They are drawn in the scene's order, whatever the order of the list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Every group.
    #[default]
    All,
    /// Only the listed groups.
    Only(Vec<GroupId>),
    /// Every group but the listed ones.
    Except(Vec<GroupId>),
}

impl Selection {
    pub(crate) fn listed(&self) -> &[GroupId] {
        match self {
            Self::All => &[],
            Self::Only(groups) | Self::Except(groups) => groups,
        }
    }
}

/// What a pass clears its area to before it draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clear {
    /// The scene's [background](Scene::background).
    #[default]
    Background,
    /// The given colour.
    Color(Color),
    /// Nothing is cleared. The screen starts each frame as the background, and a texture as the last frame left it.
    Keep,
}

/// The rasteriser, which turns sprites into pixels. `docs/performance.md` tells when each one is faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Raster {
    /// The hardware rasteriser draws back to front, in one indirect draw call.
    #[default]
    Indirect,
    /// Compute shaders draw tile by tile from the front, and stop at each pixel once nothing behind it can show.
    Tiled,
    /// The renderer times both on its device, and keeps the faster for all passes that have this choice. It tries the
    /// other again only when the load has changed much.
    ///
    /// Each frame has the exact bytes of one of the two, but which one depends on timing. Name a rasteriser where
    /// pictures must be repeatable.
    Auto,
}

impl Raster {
    /// The rasteriser's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Indirect => "indirect",
            Self::Tiled => "tiled",
            Self::Auto => "auto",
        }
    }
}

/// One drawing of some groups, through one camera, into part of one target. A frame draws each of [`Scene::passes`] in
/// turn.
///
/// ```
/// # use throng::{Area, Camera, Color, Clear, Group, Pass, Scene};
/// # let mut scene = Scene::new();
/// let (land, hud) = (scene.add_group(Group::new()), scene.add_group(Group::new().screen([0.0, 0.0])));
/// let minimap = Pass::new().camera(Camera::new([160, 90]).zoom(0.05)).only([land]);
/// scene.passes = vec![Pass::new(), minimap.viewport(Area::Pixels([8, 8, 160, 90])).clear(Clear::Color(Color::BLACK))];
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pass {
    /// The pass's own camera. `None` takes the camera that the frame is drawn with. The viewport's size replaces the
    /// camera's.
    pub camera: Option<Camera>,
    /// The groups that the pass draws. A group that is removed from the scene leaves the list.
    pub groups: Selection,
    /// An image of an [`Atlas::target`](crate::Atlas::target) to draw into. `None` is the screen. None of the pass's
    /// sprites or their materials may sample that atlas.
    pub target: Option<ImageId>,
    /// The area of the target that the camera's picture fills.
    pub viewport: Area,
    /// The area of the target outside which nothing is drawn or cleared.
    pub scissor: Area,
    /// What the area is cleared to first.
    pub clear: Clear,
    /// Whether sprites write red, green, blue and alpha. Clearing writes all four.
    pub channels: [bool; 4],
    /// The pass's own rasteriser. `None` takes the one in the renderer's settings.
    pub raster: Option<Raster>,
    /// The pass's own post effects, which are applied after its last group that is not a HUD. `None` takes
    /// [`Scene::effects`], unless the pass draws into a texture, or only lays HUD groups over what it keeps.
    pub effects: Option<Vec<Effect>>,
    /// For a pass that [keeps](Clear::Keep) a texture: the seconds of the scene's clock in which an opaque pixel of the
    /// earlier frames fades to nothing.
    pub trail: Option<f32>,
    /// Whether the pass takes the scene's lighting, has its own, or has none. Its lights are those of its `groups`.
    pub lighting: PassLighting,
    pub(super) id: CarriedId,
}

impl Pass {
    /// A pass that draws every group, through the frame's camera, onto the whole screen.
    pub const fn new() -> Self {
        Self {
            camera: None,
            groups: Selection::All,
            target: None,
            viewport: Area::ALL,
            scissor: Area::ALL,
            clear: Clear::Background,
            channels: [true; 4],
            raster: None,
            effects: None,
            trail: None,
            lighting: PassLighting::Scene,
            id: CarriedId(None),
        }
    }

    builders! {
        /// Gives the pass a camera of its own.
        camera(camera: Camera) => camera = Some(camera);
        /// Draws only these groups.
        only(groups: impl IntoIterator<Item = GroupId>) => groups = Selection::Only(groups.into_iter().collect());
        /// Draws all but these groups.
        except(groups: impl IntoIterator<Item = GroupId>) => groups = Selection::Except(groups.into_iter().collect());
        /// Draws into an image of an [`Atlas::target`](crate::Atlas::target) instead of the screen.
        target(image: ImageId) => target = Some(image);
        /// Sets the area of the target that the camera's picture fills.
        viewport(area: Area) => viewport = area;
        /// Sets the area of the target outside which nothing is drawn or cleared.
        scissor(area: Area) => scissor = area;
        /// Sets what the area is cleared to first.
        clear(clear: Clear) => clear = clear;
        /// Sets whether sprites write red, green, blue and alpha.
        channels(channels: [bool; 4]) => channels = channels;
        /// Gives the pass a rasteriser of its own.
        raster(raster: Raster) => raster = Some(raster);
        /// Gives the pass a [`Lighting`](crate::Lighting) of its own, or with [`PassLighting::Unlit`] none.
        lighting(lighting: impl Into<PassLighting>) => lighting = lighting.into();
        /// Gives the pass post effects of its own. With an empty list it has none.
        effects(effects: impl IntoIterator<Item = Effect>) => effects = Some(effects.into_iter().collect());
    }

    /// Keeps what earlier frames drew into the pass's target, and fades it to nothing in this many seconds.
    #[must_use]
    pub fn trail(self, seconds: f32) -> Self {
        Self { clear: Clear::Keep, trail: Some(seconds), ..self }
    }

    pub(super) fn check_trail(&self) -> Result<()> {
        let Some(seconds) = self.trail else { return Ok(()) };
        if !(seconds > 0.0 && seconds.is_finite()) {
            return Err(Error::Value(format!("a trail must last more than 0 seconds, not {seconds}")));
        }
        if self.target.is_none() || self.clear != Clear::Keep {
            return Err(Error::WrongKind("a trail needs a target to stay in, which the pass must not clear".into()));
        }
        Ok(())
    }

    /// Returns the camera that the pass draws through, at the viewport's size, and the viewport's top left corner.
    /// `frame` is the frame's camera, whose `size` must be that of the target.
    pub fn view(&self, frame: &Camera) -> (Camera, Vec2) {
        let [x, y, width, height] = self.viewport.pixels(frame.size);
        (Camera { size: [width, height], ..self.camera.unwrap_or(*frame) }, Vec2::new(x as f32, y as f32))
    }

    /// The point on the ground that the pass shows at a pixel position of the target, or `None` if it shows none there.
    /// `frame` is as in [`Self::view`].
    pub fn screen_to_world(&self, frame: &Camera, pixel: impl Into<Vec2>) -> Option<Vec2> {
        let pixel = pixel.into();
        let (camera, corner) = self.view(frame);
        let holds = |area: Area| {
            let [x, y, width, height] = area.pixels(frame.size).map(|value| value as f32);
            (x..x + width).contains(&pixel.x) && (y..y + height).contains(&pixel.y)
        };
        camera.screen_to_ground(pixel - corner, 0.0).filter(|_| holds(self.viewport) && holds(self.scissor))
    }

    /// The pixel position in the target at which the pass shows a point on the ground. `frame` is as in [`Self::view`].
    pub fn world_to_screen(&self, frame: &Camera, point: impl Into<Vec2>) -> Vec2 {
        let (camera, corner) = self.view(frame);
        camera.world_to_screen(point) + corner
    }

    /// Whether this pass clears every pixel that `other` may draw to, whatever the size of their target.
    fn clears_all_of(&self, other: &Self) -> bool {
        let covers = |own: Area, others: Area| own == Area::ALL || own == others;
        self.clear != Clear::Keep
            && self.target == other.target
            && covers(self.viewport, other.viewport)
            && covers(self.scissor, other.scissor)
    }
}

impl Default for Pass {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// Whether a frame's picture may depend on the frames before it, as a trail's does. A program that wants a later
    /// frame of such a scene must draw all the earlier ones too.
    ///
    /// That is so when a pass samples a target that still holds something from the last frame: one that is drawn into
    /// with [`Clear::Keep`], or only later in the frame. Compute steps do not count, since they catch up by themselves.
    pub fn has_history(&mut self) -> bool {
        if self.groups.link_masks().is_err() {
            return false;
        }
        let passes = self.passes.clone();
        passes.iter().any(|writer| {
            let Some(Ok(target)) = writer.target.map(|image| self.images.record(image)) else { return false };
            let texture = target.texture_index();
            // What `writer` drew in the last frame is still there for these passes.
            let mut before_clearing = passes.iter().take_while(|pass| !pass.clears_all_of(writer));
            before_clearing.any(|reader| self.sampling_by(reader, texture).is_some())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Atlas, Format, Group, Sprite};

    #[test]
    fn a_scene_has_history_when_a_pass_samples_what_the_last_frame_drew() {
        let mut scene = Scene::new();
        let target = scene.add_image(Atlas::screen_target(Format::Rgba8)).unwrap();
        let [world, shown] = [(); 2].map(|()| scene.add_group(Group::new()));
        scene.add(shown, Sprite::new(target)).unwrap();
        let draw = || Pass::new().only([world]).target(target);
        let keep = || draw().clear(Clear::Keep);
        let show = || Pass::new().only([shown]);
        let [left, right] = [0.0, 0.5].map(|x| Area::Fraction([x, 0.0, 0.5, 1.0]));
        for (case, passes, wanted) in [
            ("no passes", vec![], false),
            ("a post effect", vec![draw(), show()], false),
            ("a trail", vec![keep(), show()], true),
            ("sampled before it is drawn", vec![show(), draw()], true),
            ("layers on a cleared target", vec![draw(), keep(), show()], false),
            ("drawn on again after it is sampled", vec![draw(), show(), keep()], false),
            ("cleared only after it is sampled", vec![keep(), show(), draw()], true),
            ("kept and never sampled", vec![keep(), Pass::new().except([shown])], false),
            ("a kept screen", vec![Pass::new().clear(Clear::Keep)], false),
            ("two cleared halves", vec![draw().viewport(left), draw().viewport(right), show()], false),
            ("one half sampled early", vec![draw().viewport(left), show(), draw().viewport(right)], true),
            ("kept outside a scissor", vec![draw().scissor(left), keep(), show()], true),
        ] {
            scene.passes = passes;
            assert_eq!(scene.has_history(), wanted, "{case}");
        }
    }
}
