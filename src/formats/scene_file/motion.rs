//! A scene file's flipbooks, rigs, nodes, emitters and compute steps.

use super::groups::SpriteEntry;
use super::values::Numbers;
use super::{SceneFile, find, noted};
use crate::formats::file::File;
use crate::{
    BatchId, Bone, Color, Compute, Direction, Ease, Emitter, Error, Field, Flipbook, GroupId, Handle, Key, NodeId,
    Parent, Play, Result, Rig, Spawn, SpriteId, StepShader, Tween, Vec2,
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
            _ => return Err(Error::Invalid("a flipbook needs either `fps`, or `seconds` for each frame".into())),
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
    parent: Option<u16>,
    keys: Vec<Key>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part")]
struct PartEntry<'a> {
    bone: u16,
    #[serde(borrow)]
    sprite: SpriteEntry<'a>,
}

impl RigEntry<'_> {
    pub fn build(self, file: &mut SceneFile) -> Result<Rig> {
        let parts =
            self.parts.iter().map(|part| Ok((part.bone, part.sprite.build_still(file)?))).collect::<Result<_>>()?;
        let bones = self.bones.into_iter().map(|BoneEntry { parent, keys }| Bone { parent, keys }).collect();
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
    repeat: u32,
    #[serde(default)]
    forever: bool,
    #[serde(default)]
    yoyo: bool,
}

impl<T> TweenEntry<T> {
    fn tween(&self) -> Tween {
        let Self { seconds, delay, ease, repeat, forever, yoyo, .. } = *self;
        Tween { seconds, delay, ease, repeat: (!forever).then_some(repeat), yoyo }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a parent, such as {\"node\": \"ship\"}")]
pub struct ParentEntry {
    node: String,
    bone: Option<u16>,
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
        file.scene.attach(child, self.bone.map_or(parent, |bone| parent.bone(bone)))
    }
}

/// How a sprite or node moves by itself.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an animation")]
pub struct AnimateEntry {
    play: Option<String>,
    speed: Option<f32>,
    phase: f32,
    position: Option<TweenEntry<Vec2>>,
    scale: Option<TweenEntry<Vec2>>,
    rotation: Option<TweenEntry<f32>>,
    tint: Option<TweenEntry<Color>>,
    velocity: Vec2,
    gravity: Vec2,
    lifetime: Option<f32>,
}

/// Starts the tweens and flight of a `SpriteMut`, `NodeMut` or `TextMut`.
macro_rules! start {
    ($entry:ident, $edit:expr) => {{
        let mut edit = $edit;
        $entry.position.iter().try_for_each(|entry| edit.tween_position(entry.to, entry.tween()).map(drop))?;
        $entry.scale.iter().try_for_each(|entry| edit.tween_scale(entry.to, entry.tween()).map(drop))?;
        $entry.rotation.iter().try_for_each(|entry| edit.tween_rotation(entry.to, entry.tween()).map(drop))?;
        $entry.tint.iter().try_for_each(|entry| edit.tween_tint(entry.to, entry.tween()).map(drop))?;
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

    pub fn start_sprite(&self, file: &mut SceneFile, id: SpriteId) -> Result<()> {
        let flipbook = self.play.as_ref().map(|name| file.flipbook(name)).transpose()?;
        let mut edit = start!(self, file.scene.edit(id)?);
        flipbook.map(|flipbook| edit.play(self.playing(flipbook))).transpose()?;
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }

    pub fn start_text(&self, file: &mut SceneFile, id: BatchId) -> Result<()> {
        if self.play.is_some() {
            return Err(Error::Invalid("a text cannot `play` a flipbook".into()));
        }
        start!(self, file.scene.edit_text(id)?);
        self.lifetime.map_or(Ok(()), |seconds| file.scene.remove_after(id, seconds))
    }

    fn start_node(&self, file: &mut SceneFile, id: NodeId) -> Result<()> {
        let mut edit = start!(self, file.scene.edit_node(id)?);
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
    scale: Option<Vec2>,
    rotation: f32,
    flip_x: bool,
    flip_y: bool,
    tint: Option<Color>,
    hidden: bool,
    parent: Option<ParentEntry>,
    animate: AnimateEntry,
    /// The group that gets the parts of the rig that it plays.
    figure: Option<String>,
}

impl NodeEntry {
    /// Once all nodes are there.
    pub fn fill_in(&self, file: &mut SceneFile, id: NodeId) -> Result<()> {
        let mut node = file.scene.edit_node(id)?;
        node.at(self.position).height(self.height).scale_xy(self.scale.unwrap_or(Vec2::ONE)).rotation(self.rotation);
        node.flip_x(self.flip_x).flip_y(self.flip_y).tint(self.tint.unwrap_or(Color::WHITE)).hidden(self.hidden);
        self.animate.start_node(file, id)?;
        self.parent.as_ref().map_or(Ok(()), |parent| parent.attach(file, id))?;
        let Some(group) = &self.figure else { return Ok(()) };
        let rig = self.animate.play.as_ref().ok_or_else(|| Error::Invalid("a figure needs a rig to `play`".into()))?;
        file.scene
            .add_figure(find(&file.groups, "group", group)?, id, self.animate.playing(find(&file.rigs, "rig", rig)?))
            .map(drop)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an emitter")]
pub struct EmitterEntry<'a> {
    #[serde(borrow)]
    sprite: SpriteEntry<'a>,
    rate: Option<f32>,
    burst: Option<u32>,
    releases: Option<u32>,
    delay: Option<f32>,
    seed: Option<u32>,
    spawn: Option<Spawn>,
    life: Option<[f32; 2]>,
    speed: Option<[f32; 2]>,
    direction: Option<[f32; 2]>,
    gravity: Option<Vec2>,
    rotation: Option<[f32; 2]>,
    spin: Option<[f32; 2]>,
    scale: Option<[f32; 2]>,
    sizes: Option<Vec<f32>>,
    colors: Option<Vec<Color>>,
    flipbook: Option<String>,
    parent: Option<ParentEntry>,
}

impl EmitterEntry<'_> {
    pub fn add_to(self, file: &mut SceneFile, group: GroupId) -> Result<()> {
        let mut emitter = match (self.sprite.build_still(file)?, self.rate, self.burst) {
            (sprite, Some(rate), _) => Emitter::stream(sprite, rate),
            (sprite, None, Some(count)) => Emitter::burst(sprite, count),
            _ => return Err(Error::Invalid("an emitter needs a `rate`, a `burst` or both".into())),
        };
        macro_rules! given {
            ($($field:ident),*) => { $(emitter.$field = self.$field.unwrap_or(emitter.$field);)* };
        }
        given!(burst, delay, seed, spawn, life, speed, direction, gravity, rotation, spin, scale, sizes, colors);
        emitter.releases = self.releases.or(emitter.releases);
        emitter.flipbook = self.flipbook.map(|name| file.flipbook(&name)).transpose()?;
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
    sprite: SpriteEntry<'a>,
    count: usize,
    #[serde(default)]
    params: Vec<Numbers>,
    #[serde(default)]
    sums: usize,
    rate: Option<f32>,
}

impl ComputeEntry<'_> {
    pub fn add_to(&self, file: &mut SceneFile, group: GroupId, source: &File<'_>) -> Result<BatchId> {
        let compute = Compute::new(StepShader::load(noted(source, &self.path))?, self.owns.iter().copied());
        let compute = compute.params(self.params.iter().map(|numbers| numbers.0)).sums(self.sums);
        let sprite = self.sprite.build_still(file)?;
        let batch = file.scene.add_batch(group, std::iter::repeat_n(sprite, self.count))?;
        let compute = Compute { rate: self.rate.unwrap_or(compute.rate), ..compute };
        file.scene.start_compute(batch, compute, |_| Default::default()).map(|()| batch)
    }
}
