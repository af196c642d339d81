//! What a Spine export holds, in one form for all versions. Names have become indices, which are all in range.

use super::track::{Steps, Track};
use super::transform::{Inherit, Local};
use crate::Blend;
use glam::{Vec2, Vec3, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A whole export.
#[derive(Default)]
pub struct Model {
    /// Each bone comes after its parent.
    pub bones: Vec<Bone>,
    /// The slots in the setup pose's draw order.
    pub slots: Vec<Slot>,
    /// The constraints in the order in which they apply.
    pub constraints: Vec<Constraint>,
    pub attachments: Vec<Attachment>,
    /// The first is the default skin, on which the others fall back. It may be empty.
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    /// The folder of the loose images, as the editor knew it.
    pub images_folder: String,
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub length: f32,
    pub setup: Local,
    /// Whether it is active only in the skins that list it.
    pub needs_skin: bool,
}

pub struct Slot {
    pub name: String,
    pub bone: usize,
    pub tint: Tint,
    pub has_dark: bool,
    pub blend: Blend,
    /// The placeholder that shows in the setup pose.
    pub shown: Option<usize>,
    /// The index of each *placeholder*: a name under which skins put attachments in this slot.
    pub placeholders: BTreeMap<String, usize>,
}

/// The colours that a slot gives to the white and the black of its image.
#[derive(Clone, Copy)]
pub struct Tint {
    pub light: Vec4,
    pub dark: Vec3,
}

#[derive(Default)]
pub struct Skin {
    pub name: String,
    /// The attachment for each slot and placeholder.
    pub attachments: BTreeMap<Placeholder, usize>,
    pub bones: Vec<usize>,
    pub constraints: Vec<usize>,
}

/// A slot, and one of its [placeholders](Slot::placeholders).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placeholder {
    pub slot: usize,
    pub index: usize,
}

pub struct Attachment {
    pub name: String,
    pub slot: usize,
    pub kind: AttachmentKind,
    /// Linked meshes share their parent's geometry.
    pub geometry: Arc<Geometry>,
    /// The attachment whose deform and sequence keys this one follows. Most follow their own.
    pub keyed_as: usize,
}

impl Attachment {
    /// Whether it has a part in drawing.
    pub fn is_baked(&self) -> bool {
        matches!(self.kind, AttachmentKind::Picture(_) | AttachmentKind::Clipping { .. })
    }
}

pub enum AttachmentKind {
    /// A region or a mesh.
    Picture(Picture),
    /// A polygon that clips the slots after its own, up to and including this one, or else to the last.
    Clipping {
        end: Option<usize>,
    },
    Path(Path),
    /// A point or a bounding box.
    Marker,
}

pub struct Picture {
    /// The names of its images in the atlas. Only a sequence has more than one.
    pub images: Vec<String>,
    /// The image that shows in the setup pose.
    pub setup_image: usize,
    pub color: Vec4,
}

/// Its vertices come in threes: the handle before a knot, the knot, and the handle after it.
pub struct Path {
    pub is_closed: bool,
    /// The distance to the end of each curve in the setup pose. A path of constant speed is measured anew instead.
    pub fixed_lengths: Option<Vec<f32>>,
}

#[derive(Default)]
pub struct Geometry {
    /// The influences of all vertices, one vertex after the other. A deform key has an offset for each.
    pub influences: Vec<Influence>,
    /// Where each vertex's influences end.
    pub vertex_ends: Vec<usize>,
    /// Fractions of the untrimmed image, from its top left.
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

impl Geometry {
    /// The range of each vertex's influences.
    pub fn vertices(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.vertex_ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }
}

/// Where one bone would have a vertex.
#[derive(Clone, Copy)]
pub struct Influence {
    /// Without one, it is the bone of the slot.
    pub bone: Option<usize>,
    pub position: Vec2,
    pub weight: f32,
}

pub struct Constraint {
    pub name: String,
    /// An IK constraint has one bone, or a bone and its child.
    pub bones: Vec<usize>,
    pub kind: ConstraintKind,
    pub setup: Controls,
    /// Whether it is active only in the skins that list it.
    pub needs_skin: bool,
}

pub enum ConstraintKind {
    Ik { target: usize, is_uniform: bool },
    Transform(TransformConstraint),
    Path(PathConstraint),
}

pub struct TransformConstraint {
    pub target: usize,
    /// What is added to the target's transform.
    pub offset: Local,
    pub is_local: bool,
    pub is_relative: bool,
}

pub struct PathConstraint {
    /// The slot that shows the path.
    pub slot: usize,
    /// Whether the position is a fraction of the path's length, and not a distance.
    pub is_position_fraction: bool,
    pub spacing: Spacing,
    pub turning: Turning,
    /// Degrees that are added to each bone's rotation.
    pub rotation: f32,
}

/// What a path constraint's spacing means.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// A distance that is added to each bone's length.
    Length,
    /// The distance from each bone to the next.
    Fixed,
    /// That distance as a fraction of the path.
    Percent,
    /// The fraction of the path that the bones share out by their lengths.
    Proportional,
}

/// Where a path constraint points its bones.
#[derive(Clone, Copy, PartialEq)]
pub enum Turning {
    Tangent,
    /// At the next bone's place on the path. That bone then starts at this one's tip.
    Chain,
    /// At the next bone's place on the path, and scaled to reach it.
    ChainScale,
}

/// All that keys can change in a constraint. Each kind reads its own part.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// This is also an IK constraint's only mix.
    pub mix_rotation: f32,
    pub mix_position: Vec2,
    pub mix_scale: Vec2,
    pub mix_shear: f32,
    pub softness: f32,
    pub position: f32,
    pub spacing: f32,
    pub switches: IkSwitches,
}

#[derive(Clone, Copy, Default)]
pub struct IkSwitches {
    pub bends_anticlockwise: bool,
    pub compresses: bool,
    pub stretches: bool,
}

/// Picks one number of a bone, a slot or a constraint.
pub type Field<T> = fn(&mut T) -> &mut f32;

/// The keys of one number. Its values include the setup pose.
pub struct Channel<T> {
    /// The index of the bone, slot or constraint.
    pub target: usize,
    pub field: Field<T>,
    pub track: Track,
}

#[derive(Default)]
pub struct Animation {
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
    pub bones: Vec<Channel<Local>>,
    pub tints: Vec<Channel<Tint>>,
    pub controls: Vec<Channel<Controls>>,
    /// By bone.
    pub inherits: BTreeMap<usize, Steps<Inherit>>,
    /// By constraint.
    pub switches: BTreeMap<usize, Steps<IkSwitches>>,
    /// The placeholder that shows, by slot.
    pub shown: BTreeMap<usize, Steps<Option<usize>>>,
    /// By attachment.
    pub deforms: BTreeMap<usize, Deform>,
    /// By attachment.
    pub sequences: BTreeMap<usize, Steps<Playback>>,
    /// All slots, from the back.
    pub draw_orders: Steps<Vec<usize>>,
    pub events: Steps<Event>,
}

/// The deform keys of one attachment.
pub struct Deform {
    /// Each has an offset for every influence, or none at all if it is the setup pose.
    pub keys: Steps<Vec<Vec2>>,
    /// How far the shape has got from the key that holds towards the next.
    pub progress: Track,
}

impl Deform {
    /// The keys that make the shape at a time, each with its weight.
    pub fn weights(&self, time: f32) -> impl Iterator<Item = (usize, f32)> {
        let progress = self.progress.at(time).unwrap_or(0.0);
        let pair = self.keys.index_at(time).map(|key| [(key, 1.0 - progress), (key + 1, progress)]);
        pair.into_iter().flatten().filter(|&(key, _)| key < self.keys.0.len())
    }
}

/// How a sequence runs from a key on.
#[derive(Clone, Copy)]
pub struct Playback {
    pub repeat: Repeat,
    pub is_reversed: bool,
    /// How many frames into its run it starts.
    pub first: usize,
    /// The seconds that each frame lasts.
    pub delay: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Hold,
    Once,
    Loop,
    PingPong,
}

impl Playback {
    /// Which of `count` images shows when this many frames have passed.
    pub fn image(&self, passed: usize, count: usize) -> usize {
        let last = count - 1;
        let frame = self.first.saturating_add(passed);
        let forward = match self.repeat {
            Repeat::Hold => self.first.min(last),
            Repeat::Once => frame.min(last),
            Repeat::Loop => frame % count,
            Repeat::PingPong => last - (frame % (2 * last).max(1)).abs_diff(last),
        };
        if self.is_reversed { last - forward } else { forward }
    }

    /// How many frames pass in this many seconds.
    pub fn frames_in(&self, seconds: f32) -> usize {
        // Files round their times, and a frame that is due at a key's time must not come late.
        if self.delay > 0.0 { (seconds / self.delay + 1e-3) as usize } else { 0 }
    }
}

#[derive(Clone, Default)]
pub struct Event {
    pub name: String,
    pub int: i32,
    pub float: f32,
    pub string: String,
}
