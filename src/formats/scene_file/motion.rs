//! A scene file's flipbooks, rigs, nodes, emitters and compute steps.

use super::groups::SpriteEntry;
use super::values::{Numbers, OneOr, Pair, Whole};
use super::warnings::Subject;
use super::{SceneFile, find, noted};
use crate::formats::file::File;
use crate::{
    BatchId, Bone, Color, Compute, Direction, Ease, Emitter, Error, Field, Flipbook, FlipbookId, GroupId, Handle, Key,
    NodeId, Parent, Play, Result, Rig, Spawn, SpriteId, StepShader, Tween, Vec2,
};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a flipbook")]
pub struct FlipbookEntry {
    frames: Vec<String>,
    fps: Option<f32>,
    seconds: Option<Vec<f32>>,
    #[serde(default)]
    direction: Direction,
    #[serde(default)]
    once: bool,
}

impl FlipbookEntry {
    pub fn build(self, file: &SceneFile) -> Result<Flipbook> {
        let images = self.frames.iter().map(|name| file.image(name)).collect::<Result<Vec<_>>>()?;
        let flipbook = match (self.fps, self.seconds) {
            (Some(fps), None) => Flipbook::at_rate(&images, fps),
            (None, Some(seconds)) if seconds.len() == images.len() => Flipbook::new(images.into_iter().zip(seconds)),
            _ => return Err(Error::Keys("a flipbook needs either `fps`, or `seconds` for each frame".into())),
        };
        Ok(flipbook.direction(self.direction).once(self.once))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rig")]
pub struct RigEntry<'a> {
    seconds: f32,
    #[serde(default)]
    once: bool,
    bones: Vec<BoneEntry>,
    #[serde(default, borrow)]
    parts: Vec<PartEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a bone")]
struct BoneEntry {
    parent: Option<Whole<u16>>,
    keys: Vec<KeyEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a key")]
struct KeyEntry {
    time: f32,
    position: Vec2,
    rotation: f32,
    scale: Option<Pair>,
    ease: Ease,
}

impl BoneEntry {
    fn build(self) -> Bone {
        let key = |KeyEntry { time, position, rotation, scale, ease }| Key {
            time,
            position,
            rotation,
            scale: scale.map_or(Vec2::ONE, Vec2::from),
            ease,
        };
        Bone { parent: self.parent.map(|parent| parent.0), keys: self.keys.into_iter().map(key).collect() }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part")]
struct PartEntry<'a> {
    bone: Whole<u16>,
    #[serde(borrow)]
    sprite: SpriteEntry<'a>,
}

impl RigEntry<'_> {
    /// Warns of parts that will not show. `has_figure` tells whether any node makes a figure of it.
    pub fn review(&self, rig: &mut Subject<'_>, has_figure: bool) {
        if !self.parts.is_empty() && !has_figure {
            rig.warn_of("parts", "they are not drawn, because no node that plays the rig has a `figure`");
        }
        for (index, part) in self.parts.iter().enumerate() {
            rig.within(format_args!(".parts[{index}].sprite"), |subject| part.sprite.review(subject));
        }
    }

    pub fn build(self, file: &mut SceneFile) -> Result<Rig> {
        let parts = self
            .parts
            .iter()
            .map(|part| Ok((part.bone.0, part.sprite.build_still(&mut file.resolver(), None)?)))
            .collect::<Result<_>>()?;
        let bones = self.bones.into_iter().map(BoneEntry::build).collect();
        Ok(Rig { seconds: self.seconds, once: self.once, bones, parts })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tween")]
struct TweenEntry<T> {
    to: T,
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
    fn tween(&self) -> Tween {
        let Self { seconds, delay, ease, repeat, forever, yoyo, .. } = *self;
        Tween { seconds, delay, ease, repeat: (!forever).then_some(repeat.0), yoyo }
    }

    fn review(&self, tween: &mut Subject<'_>) {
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
    position: Option<TweenEntry<Vec2>>,
    scale: Option<TweenEntry<Pair>>,
    rotation: Option<TweenEntry<f32>>,
    tint: Option<TweenEntry<Color>>,
    velocity: Vec2,
    gravity: Vec2,
    lifetime: Option<f32>,
}

/// What a shape adds to its sprite's keys. A tween's goal gets the same, so that it means what the still key does.
#[derive(Clone, Copy)]
pub struct ShapePose {
    /// From a line's start to its middle.
    pub offset: Vec2,
    pub scale: Vec2,
    pub rotation: f32,
}

impl ShapePose {
    /// That of anything but a shape.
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
    fn playing<T>(&self, clip: T) -> Play<T> {
        Play::new(clip).speed(self.speed.unwrap_or(1.0)).phase(self.phase)
    }

    /// Warns of keys that have no effect.
    pub fn review(&self, animate: &mut Subject<'_>) {
        for (key, given) in [("speed", self.speed.is_some()), ("phase", self.phase != 0.0)] {
            if given && self.play.is_none() {
                animate.warn_of(key, "it is ignored, because it applies only to what `play` names");
            }
        }
        self.position.iter().for_each(|tween| animate.within(".position", |subject| tween.review(subject)));
        self.scale.iter().for_each(|tween| animate.within(".scale", |subject| tween.review(subject)));
        self.rotation.iter().for_each(|tween| animate.within(".rotation", |subject| tween.review(subject)));
        self.tint.iter().for_each(|tween| animate.within(".tint", |subject| tween.review(subject)));
    }

    /// `flipbook` is the one that `play` names.
    pub fn start_sprite(
        &self,
        file: &mut SceneFile,
        id: SpriteId,
        flipbook: Option<FlipbookId>,
        shape: ShapePose,
    ) -> Result<()> {
        let mut edit = start!(self, file.scene.edit(id)?, shape);
        flipbook.map(|flipbook| edit.play(self.playing(flipbook))).transpose()?;
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }

    pub fn start_text(&self, file: &mut SceneFile, id: BatchId) -> Result<()> {
        start!(self, file.scene.edit_text(id)?, ShapePose::NONE);
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }

    fn start_node(&self, file: &mut SceneFile, id: NodeId) -> Result<()> {
        let mut edit = start!(self, file.scene.edit_node(id)?, ShapePose::NONE);
        if let Some(name) = &self.play {
            edit.play(self.playing(find(&file.rigs, "rig", name)?))?;
        }
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a node")]
pub struct NodeEntry {
    position: Vec2,
    height: f32,
    scale: Option<Pair>,
    rotation: f32,
    flip_x: bool,
    flip_y: bool,
    tint: Option<Color>,
    hidden: bool,
    parent: Option<ParentEntry>,
    pub animate: AnimateEntry,
    /// The name of the groups that get the parts of the rig that it plays.
    figure: Option<String>,
}

impl NodeEntry {
    /// The name of the rig that it makes a figure of.
    pub fn figure_rig(&self) -> Option<&str> {
        self.figure.as_ref().and(self.animate.play.as_deref())
    }

    /// Once all nodes are there.
    pub fn fill_in(&self, file: &mut SceneFile, id: NodeId) -> Result<()> {
        let mut node = file.scene.edit_node(id)?;
        node.at(self.position)
            .height(self.height)
            .scale_xy(self.scale.map_or(Vec2::ONE, Vec2::from))
            .rotation(self.rotation);
        node.flip_x(self.flip_x).flip_y(self.flip_y).tint(self.tint.unwrap_or(Color::WHITE)).hidden(self.hidden);
        self.animate.start_node(file, id)?;
        self.parent.as_ref().map_or(Ok(()), |parent| parent.attach(file, id))?;
        let Some(group) = &self.figure else { return Ok(()) };
        let rig = self.animate.play.as_ref().ok_or_else(|| Error::Keys("a figure needs a rig to `play`".into()))?;
        let play = self.animate.playing(find(&file.rigs, "rig", rig)?);
        let groups = file.groups_named(group)?.to_vec();
        groups.into_iter().try_for_each(|group| file.scene.add_figure(group, id, play).map(drop))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an emitter")]
pub struct EmitterEntry<'a> {
    #[serde(borrow)]
    sprite: SpriteEntry<'a>,
    rate: Option<f32>,
    burst: Option<Whole<u32>>,
    releases: Option<Whole<u32>>,
    delay: Option<f32>,
    seed: Option<Whole<u32>>,
    spawn: Option<Spawn>,
    life: Option<Pair>,
    speed: Option<Pair>,
    direction: Option<Pair>,
    gravity: Option<Vec2>,
    rotation: Option<Pair>,
    spin: Option<Pair>,
    scale: Option<Pair>,
    sizes: Option<OneOr<Vec<f32>>>,
    colors: Option<OneOr<Vec<Color>>>,
    flipbook: Option<String>,
    parent: Option<ParentEntry>,
}

impl EmitterEntry<'_> {
    /// Warns of ranges that run backwards.
    pub fn review(&self, emitter: &mut Subject<'_>) {
        let ring = if let Some(Spawn::Ring(inner, outer)) = self.spawn { Some(OneOr([inner, outer])) } else { None };
        let ranges = [
            ("life", self.life),
            ("speed", self.speed),
            ("direction", self.direction),
            ("rotation", self.rotation),
            ("spin", self.spin),
            ("scale", self.scale),
            ("spawn", ring),
        ];
        for (key, range) in ranges {
            if let Some(OneOr([least, most])) = range.filter(|OneOr([least, most])| least > most) {
                let cause =
                    format_args!("the range [{least}, {most}] runs backwards, and is taken as {most} to {least}");
                emitter.warn_of(key, cause);
            }
        }
        emitter.within(".sprite", |subject| self.sprite.review(subject));
    }

    pub fn add_to(self, file: &mut SceneFile, group: GroupId) -> Result<()> {
        let flipbook = self.flipbook.map(|name| file.flipbook(&name)).transpose()?;
        let mut emitter = match (self.sprite.build_still(&mut file.resolver(), flipbook)?, self.rate, self.burst) {
            (sprite, Some(rate), _) => Emitter::stream(sprite, rate),
            (sprite, None, Some(Whole(count))) => Emitter::burst(sprite, count),
            _ => return Err(Error::Keys("an emitter needs a `rate`, a `burst` or both".into())),
        };
        macro_rules! given {
            ($($field:ident),*) => { $(emitter.$field = self.$field.map_or(emitter.$field, |given| given.0);)* };
        }
        given!(burst, seed, life, speed, direction, rotation, spin, scale, sizes, colors);
        emitter.delay = self.delay.unwrap_or(emitter.delay);
        emitter.spawn = self.spawn.unwrap_or(emitter.spawn);
        emitter.gravity = self.gravity.unwrap_or(emitter.gravity);
        emitter.releases = self.releases.map(|count| count.0).or(emitter.releases);
        emitter.flipbook = flipbook;
        let batch = file.scene.add_emitter(group, &emitter)?;
        self.parent.map_or(Ok(()), |parent| parent.attach(file, batch))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a compute step")]
pub struct ComputeEntry<'a> {
    path: String,
    owns: Vec<Field>,
    #[serde(borrow)]
    pub sprite: SpriteEntry<'a>,
    count: Whole<usize>,
    #[serde(default)]
    params: Vec<Numbers>,
    #[serde(default)]
    sums: Whole<usize>,
    rate: Option<f32>,
}

impl ComputeEntry<'_> {
    pub fn add_to(&self, file: &mut SceneFile, group: GroupId, source: &File<'_>) -> Result<BatchId> {
        let compute = Compute::new(StepShader::load(noted(source, &self.path))?, self.owns.iter().copied());
        let compute = compute.params(self.params.iter().map(|numbers| numbers.0)).sums(self.sums.0);
        let sprite = self.sprite.build_still(&mut file.resolver(), None)?;
        let batch = file.scene.add_batch(group, std::iter::repeat_n(sprite, self.count.0))?;
        let compute = Compute { rate: self.rate.unwrap_or(compute.rate), ..compute };
        file.scene.start_compute(batch, compute, |_| Default::default()).map(|()| batch)
    }
}
