//! Skeletons as plain data, which any animation tool can fill without a scene.
//!
//! Bones, slots, attachments, skins, morphs and clips refer to each other by their indices in a [`Skeleton`]'s lists.
//! As elsewhere, y is down and angles are radians, clockwise.

mod attachment;
mod clip;

pub use attachment::{Attachment, MorphTarget, Vertex, Weight};
pub use clip::{Clip, Event, Sample, Variant};

use crate::scene::{Blend, Color};
use glam::{Affine2, Vec2};
use std::collections::BTreeSet;

/// Bones, the pictures that they move, and their animations.
///
/// ```
/// use throng::skeleton::{Attachment, BonePose, Clip, Sample, Skeleton, Slot};
///
/// let mut skeleton = Skeleton::default();
/// let arm = skeleton.add_bone("arm", None, BonePose::default());
/// skeleton.add_part(Slot::new("arm"), Attachment::rectangle(0, arm, [0.0, -4.0], [30.0, 4.0]));
/// let turned = |time, angle| Sample::new(time).bones([BonePose::default().rotation(angle)]);
/// skeleton.clips.push(Clip::new("wave", [turned(0.0, 0.0), turned(0.5, -1.0), turned(1.0, 0.0)]));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skeleton {
    /// The bones, with each parent before its children.
    pub bones: Vec<Bone>,
    /// The slots, from back to front. A clip may draw them in another order.
    pub slots: Vec<Slot>,
    /// All that any skin shows.
    pub attachments: Vec<Attachment>,
    /// The skins. The first is the default skin, on which the others fall back.
    pub skins: Vec<Skin>,
    /// The names of the morphs. A morph has one weight at a time, and a [target](MorphTarget) in any number of
    /// attachments. At rest every weight is zero.
    pub morphs: Vec<String>,
    /// The animations.
    pub clips: Vec<Clip>,
}

impl Skeleton {
    /// Adds a bone, and returns its index.
    pub fn add_bone(&mut self, name: impl Into<String>, parent: Option<usize>, rest: BonePose) -> usize {
        self.bones.push(Bone { name: name.into(), parent, rest });
        self.bones.len() - 1
    }

    /// Adds a slot in front of the others, with the attachment that the default skin shows for its key 0. Returns the
    /// slot's index.
    pub fn add_part(&mut self, slot: Slot, attachment: Attachment) -> usize {
        self.slots.push(slot);
        self.attach(0, self.slots.len() - 1, 0, attachment);
        self.slots.len() - 1
    }

    /// Adds a skin that shows what the default skin does, and returns its index.
    pub fn add_skin(&mut self, name: impl Into<String>) -> usize {
        self.ensure_skin(0);
        self.skins.push(Skin::new(name));
        self.skins.len() - 1
    }

    /// Adds an attachment that a skin shows for a key of a slot, and returns the attachment's index.
    pub fn attach(&mut self, skin: usize, slot: usize, key: usize, attachment: Attachment) -> usize {
        self.ensure_skin(skin);
        self.skins[skin].entries.push(SkinEntry { slot, key, attachment: self.attachments.len() });
        self.attachments.push(attachment);
        self.attachments.len() - 1
    }

    /// Adds a morph, and returns its index.
    pub fn add_morph(&mut self, name: impl Into<String>) -> usize {
        self.morphs.push(name.into());
        self.morphs.len() - 1
    }

    /// A sample of the rest pose with every bone and slot listed, to be edited.
    pub fn rest_sample(&self, time: f32) -> Sample {
        Sample::new(time).bones(self.bones.iter().map(|bone| bone.rest)).slots(self.slots.iter().map(|slot| slot.rest))
    }

    /// The indices of the skins that dress a whole figure, as against those that hold a hat or only what all others
    /// share: they fill at least four fifths as many slots as any skin does. There is always one.
    pub fn whole_skins(&self) -> Vec<usize> {
        let Some(default) = self.skins.first() else { return vec![0] };
        let slots = |skin: &Skin| BTreeSet::from_iter(default.entries.iter().chain(&skin.entries).map(|own| own.slot));
        let filled = Vec::from_iter(self.skins.iter().map(|skin| slots(skin).len()));
        let most = filled.iter().copied().max().unwrap_or(0);
        (0..filled.len()).filter(|&skin| filled[skin] * 5 >= most * 4).collect()
    }

    fn ensure_skin(&mut self, skin: usize) {
        for index in self.skins.len()..=skin {
            self.skins.push(Skin::new(if index == 0 { "default".into() } else { index.to_string() }));
        }
    }
}

/// A bone of a [`Skeleton`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    /// The name by which a program finds it.
    pub name: String,
    /// An earlier bone, or `None` for the figure itself. A bone inherits all of its parent's transform.
    pub parent: Option<usize>,
    /// Its pose while no clip gives it one.
    pub rest: BonePose,
}

/// A bone's transform, relative to its parent. Any affine transform can be written in this way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BonePose {
    /// The position of the joint.
    pub position: Vec2,
    /// The direction of the bone's x axis. Between samples it turns by the whole difference, however large; in a
    /// cross-fade it takes the shorter way.
    pub rotation: f32,
    /// The lengths of the bone's axes, which may be negative or zero.
    pub scale: Vec2,
    /// How much farther than `rotation` the bone's y axis is turned. It is mixed as `rotation` is.
    pub shear: f32,
}

impl Default for BonePose {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl BonePose {
    /// A pose that only moves the joint.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), rotation: 0.0, scale: Vec2::ONE, shear: 0.0 }
    }

    builders! {
        /// Sets the direction of the x axis.
        rotation(radians: f32) => rotation = radians;
        /// Sets the lengths of the axes.
        scale(scale: impl Into<Vec2>) => scale = scale.into();
        /// Sets how much farther the y axis is turned.
        shear(radians: f32) => shear = radians;
    }

    /// The transform from the bone's space to its parent's.
    pub fn affine(self) -> Affine2 {
        let x_axis = Vec2::from_angle(self.rotation) * self.scale.x;
        let y_axis = Vec2::from_angle(self.rotation + self.shear).perp() * self.scale.y;
        Affine2::from_cols(x_axis, y_axis, self.position)
    }
}

/// A place in a skeleton's draw order, which shows one attachment at a time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// The slot's name.
    pub name: String,
    /// How its attachment is blended. With [`Blend::Alpha`] it takes the blend of the figure's sprite.
    pub blend: Blend,
    /// What it shows while no clip says otherwise.
    pub rest: SlotPose,
}

impl Slot {
    /// A slot that shows its key 0, untinted.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    builders! {
        /// Sets the blend.
        blend(blend: Blend) => blend = blend;
        /// Sets the colour at rest.
        color(color: Color) => rest.color = color;
        /// Sets the dark colour at rest.
        dark(dark: Color) => rest.dark = dark;
        /// Sets the key that shows at rest.
        key(key: Option<usize>) => rest.key = key;
    }
}

/// What a slot shows at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotPose {
    /// Multiplies the attachment. Between samples each channel is mixed on its own, with straight alpha.
    pub color: Color,
    /// The colour that the image's black takes, for a two-colour tint. Black changes nothing, and alpha is ignored.
    pub dark: Color,
    /// Which of the slot's attachments shows. Each slot numbers its own keys from 0, and the [`Skin`] says what they
    /// stand for. With `None`, or a key that the skin lacks, nothing shows.
    pub key: Option<usize>,
}

impl Default for SlotPose {
    fn default() -> Self {
        Self { color: Color::WHITE, dark: Color::BLACK, key: Some(0) }
    }
}

/// A set of attachments for a skeleton's slots.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// The name by which a program finds it.
    pub name: String,
    /// What the skin shows. For a key that is not listed, it shows what the default skin does.
    pub entries: Vec<SkinEntry>,
    /// The bones that rest in another pose in this skin. In a clip, a [`Variant`] does the same.
    pub rest: Vec<(usize, BonePose)>,
}

impl Skin {
    /// A skin with no entries.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// The attachment that a [`Skin`] shows for one key of one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkinEntry {
    /// The slot's index.
    pub slot: usize,
    /// The slot's [key](SlotPose::key).
    pub key: usize,
    /// The attachment's index. Any number of entries may share one.
    pub attachment: usize,
}
