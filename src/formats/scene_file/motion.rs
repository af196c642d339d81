//! A scene file's flipbooks, rigs, nodes, emitters and compute steps.

use super::animate::{AnimateEntry, ParentEntry};
use super::loaded::{SceneFile, find};
use super::sprites::SpriteEntry;
use super::values::{Numbers, OneOr, Pair, Whole};
use super::warnings::ObjectReview;
use crate::formats::file::File;
use crate::{
    BatchId, Bone, Color, Compute, Direction, Ease, Emitter, Error, Field, Flipbook, GroupId, Key, NodeId, Result, Rig,
    Spawn, StepShader, Vec2,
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
    /// The path from the rig to its first part that is a light.
    pub fn first_light(&self) -> Option<String> {
        self.parts.iter().position(|part| part.sprite.is_light()).map(|index| format!(".parts[{index}].sprite"))
    }

    /// Warns of parts that will not show. `has_figure` tells whether any node makes a figure of the rig.
    pub fn review(&self, rig: &mut ObjectReview<'_>, has_figure: bool) {
        if !self.parts.is_empty() && !has_figure {
            rig.warn_of("parts", "they are not drawn, because no node that plays the rig has a `figure`");
        }
        for (index, part) in self.parts.iter().enumerate() {
            rig.within(format_args!(".parts[{index}].sprite"), |object| part.sprite.review(object));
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
    /// The name of the groups that get the parts of the rig that the node plays.
    figure: Option<String>,
}

impl NodeEntry {
    /// The name of the rig that the node makes a figure of.
    pub fn figure_rig(&self) -> Option<&str> {
        self.figure.as_ref().and(self.animate.play.as_deref())
    }

    /// Sets up a node that has been added. All nodes must exist by then, since any may be its parent.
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
    pub sprite: SpriteEntry<'a>,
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
    pub fn review(&self, emitter: &mut ObjectReview<'_>) {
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
        emitter.within(".sprite", |object| self.sprite.review(object));
    }

    pub fn add_to(self, file: &mut SceneFile, group: GroupId) -> Result<()> {
        let flipbook = self.flipbook.map(|name| file.flipbook(&name)).transpose()?;
        let mut emitter = match (self.sprite.build_still(&mut file.resolver(), flipbook)?, self.rate, self.burst) {
            (sprite, Some(rate), _) => Emitter::stream(sprite, rate),
            (sprite, None, Some(Whole(count))) => Emitter::burst(sprite, count),
            _ => return Err(Error::Keys("an emitter needs a `rate`, a `burst` or both".into())),
        };
        // Copies each of these keys to the emitter, if the entry has it.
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
        let compute =
            Compute::new(StepShader::from_file(&source.resolve_and_record(&self.path))?, self.owns.iter().copied());
        let compute = compute.params(self.params.iter().map(|numbers| numbers.0)).sums(self.sums.0);
        let sprite = self.sprite.build_still(&mut file.resolver(), None)?;
        let batch = file.scene.add_batch(group, std::iter::repeat_n(sprite, self.count.0))?;
        let compute = Compute { rate: self.rate.unwrap_or(compute.rate), ..compute };
        file.scene.start_compute(batch, compute, |_| Default::default()).map(|()| batch)
    }
}
