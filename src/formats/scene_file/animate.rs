//! The `animate` and `parent` keys, which sprites, texts and nodes share.

use super::loaded::{SceneFile, find};
use super::values::{Numbers, Pair, Whole};
use super::warnings::ObjectReview;
use crate::{BatchId, Color, Ease, Error, FlipbookId, Handle, NodeId, Parent, Play, Result, SpriteId, Tween, Vec2};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tween")]
pub struct TweenEntry<T> {
    pub to: T,
    seconds: f32,
    #[serde(default)]
    delay: f32,
    #[serde(default)]
    ease: Ease,
    #[serde(default)]
    repeat: Whole<u32>,
    #[serde(default)]
    forever: bool,
    #[serde(default)]
    yoyo: bool,
}

impl<T> TweenEntry<T> {
    pub fn tween(&self) -> Tween {
        let Self { seconds, delay, ease, repeat, forever, yoyo, .. } = *self;
        Tween { seconds, delay, ease, repeat: (!forever).then_some(repeat.0), yoyo }
    }

    pub fn review(&self, tween: &mut ObjectReview<'_>) {
        if self.forever && self.repeat.0 > 0 {
            tween.warn_of("repeat", "it is ignored, because the tween runs `forever`");
        }
        if self.yoyo && !self.forever && self.repeat.0 == 0 {
            tween.warn_of("yoyo", "the tween has no second leg to run backwards: give it `repeat` or `forever`");
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a parent, such as {\"node\": \"ship\"}")]
pub struct ParentEntry {
    node: String,
    bone: Option<Whole<u16>>,
    #[serde(default)]
    position_only: bool,
    #[serde(default)]
    sorted_with: bool,
}

impl ParentEntry {
    pub fn attach(&self, file: &mut SceneFile, child: impl Into<Handle>) -> Result<()> {
        let parent = Parent::new(find(&file.nodes, "node", &self.node)?)
            .position_only(self.position_only)
            .sorted_with(self.sorted_with);
        file.scene.attach(child, self.bone.map_or(parent, |bone| parent.bone(bone.0)))
    }
}

/// How a sprite or node moves by itself.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an animation")]
pub struct AnimateEntry {
    pub play: Option<String>,
    speed: Option<f32>,
    phase: f32,
    once: Option<bool>,
    position: Option<TweenEntry<Vec2>>,
    scale: Option<TweenEntry<Pair>>,
    rotation: Option<TweenEntry<f32>>,
    tint: Option<TweenEntry<Color>>,
    /// A sprite starts this with its `material`, which tells the places that it is for.
    pub data: Option<TweenEntry<Numbers>>,
    velocity: Vec2,
    gravity: Vec2,
    lifetime: Option<f32>,
}

/// What a shape adds to its sprite's keys. A tween's goal gets the same, so that it means what the still key does.
#[derive(Clone, Copy)]
pub struct ShapePose {
    /// The offset from a line's start to its middle. It is zero for other shapes.
    pub offset: Vec2,
    pub scale: Vec2,
    pub rotation: f32,
}

impl ShapePose {
    /// The pose of a text or node, which changes nothing.
    const NONE: Self = Self { offset: Vec2::ZERO, scale: Vec2::ONE, rotation: 0.0 };
}

/// Starts the tweens and flight of a `SpriteMut`, `NodeMut` or `TextMut`.
macro_rules! start {
    ($entry:ident, $edit:expr, $shape:expr) => {{
        let mut edit = $edit;
        let ShapePose { offset, scale, rotation } = $shape;
        if let Some(entry) = &$entry.position {
            edit.tween_position(entry.to + offset, entry.tween())?;
        }
        if let Some(entry) = &$entry.scale {
            edit.tween_scale(Vec2::from(entry.to) * scale, entry.tween())?;
        }
        if let Some(entry) = &$entry.rotation {
            edit.tween_rotation(entry.to + rotation, entry.tween())?;
        }
        if let Some(entry) = &$entry.tint {
            edit.tween_tint(entry.to, entry.tween())?;
        }
        if [$entry.velocity, $entry.gravity] != [Vec2::ZERO; 2] {
            edit.launch($entry.velocity, $entry.gravity);
        }
        edit
    }};
}

impl AnimateEntry {
    pub fn playing<T>(&self, clip: T) -> Play<T> {
        let play = Play::new(clip).speed(self.speed.unwrap_or(1.0)).phase(self.phase);
        self.once.into_iter().fold(play, Play::once)
    }

    /// Warns of keys that have no effect.
    pub fn review(&self, animate: &mut ObjectReview<'_>) {
        for (key, given) in
            [("speed", self.speed.is_some()), ("phase", self.phase != 0.0), ("once", self.once.is_some())]
        {
            if given && self.play.is_none() {
                animate.warn_of(key, "it is ignored, because it applies only to what `play` names");
            }
        }
        if let Some(tween) = &self.position {
            animate.within(".position", |object| tween.review(object));
        }
        if let Some(tween) = &self.scale {
            animate.within(".scale", |object| tween.review(object));
        }
        if let Some(tween) = &self.rotation {
            animate.within(".rotation", |object| tween.review(object));
        }
        if let Some(tween) = &self.tint {
            animate.within(".tint", |object| tween.review(object));
        }
        if let Some(tween) = &self.data {
            animate.within(".data", |object| tween.review(object));
        }
    }

    /// Starts a sprite's animations. `flipbook` is the one that `play` names.
    pub fn start_sprite(
        &self,
        file: &mut SceneFile,
        id: SpriteId,
        flipbook: Option<FlipbookId>,
        shape: ShapePose,
    ) -> Result<()> {
        let mut edit = start!(self, file.scene.edit(id)?, shape);
        if let Some(flipbook) = flipbook {
            edit.play(self.playing(flipbook))?;
        }
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }

    pub fn start_text(&self, file: &mut SceneFile, id: BatchId) -> Result<()> {
        start!(self, file.scene.edit_text(id)?, ShapePose::NONE);
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }

    pub fn start_node(&self, file: &mut SceneFile, id: NodeId) -> Result<()> {
        if self.data.is_some() {
            return Err(Error::Keys("a node has no `data` to tween".into()));
        }
        let mut edit = start!(self, file.scene.edit_node(id)?, ShapePose::NONE);
        if let Some(name) = &self.play {
            edit.play(self.playing(find(&file.rigs, "rig", name)?))?;
        }
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }
}
