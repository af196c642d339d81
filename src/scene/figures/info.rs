//! The handles of skeletons, skins and clips, and finding them by name.

use crate::error::suggest;
use crate::scene::skeleton::{Event, Skeleton};
use crate::scene::{ImageId, MeshId, Sprite};
use crate::{Error, Result};

/// The handle of a skeleton, from [`Scene::add_skeleton`](crate::Scene::add_skeleton).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SkeletonId(pub(super) u32);

impl SkeletonId {
    /// The rest pose as a clip, so that a figure can fade to it.
    pub fn rest(self) -> ClipId {
        ClipId { skeleton: self, index: 0 }
    }
}

/// The handle of a skeleton's skin, from [`SkeletonInfo::skin`] or
/// [`Scene::combine_skins`](crate::Scene::combine_skins).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkinId {
    pub(super) skeleton: SkeletonId,
    pub(super) mesh: MeshId,
    pub(super) image: ImageId,
}

impl SkinId {
    /// The skeleton that it belongs to.
    pub fn skeleton(self) -> SkeletonId {
        self.skeleton
    }
}

impl Sprite {
    /// A *figure*: a sprite that shows a whole skeleton in this skin, with the skeleton's origin at its position. It is
    /// at rest until it [plays a clip](crate::SpriteMut::play_clip).
    pub fn figure(skin: SkinId) -> Self {
        Self { mesh: Some(skin.mesh), ..Self::new(skin.image) }
    }
}

/// The handle of a skeleton's clip, from [`SkeletonInfo::clip`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId {
    pub(super) skeleton: SkeletonId,
    /// The rest pose is 0, and the skeleton's clips follow.
    pub(super) index: u32,
}

impl ClipId {
    /// The skeleton that it belongs to.
    pub fn skeleton(self) -> SkeletonId {
        self.skeleton
    }

    /// Its index, if it is a clip of this skeleton.
    pub(super) fn index_in(self, skeleton: SkeletonId) -> Result<u32> {
        if self.skeleton != skeleton {
            return Err(Error::WrongKind("the clip belongs to another skeleton".into()));
        }
        Ok(self.index)
    }
}

/// One of a skeleton's own skins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinInfo {
    /// Its name.
    pub name: String,
    /// Its handle.
    pub id: SkinId,
}

/// One of a skeleton's clips.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its name.
    pub name: String,
    /// Its handle.
    pub id: ClipId,
    /// Its length.
    pub seconds: f32,
    /// Its events, in order of time.
    pub events: Vec<Event>,
}

/// What a scene's skeleton has, from [`Scene::skeleton`](crate::Scene::skeleton). Each list is in the order of the
/// [`Skeleton`]'s own. Where several entries have one name, a look-up finds the first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkeletonInfo {
    /// The skeleton's handle.
    pub id: SkeletonId,
    /// Its own skins, of which there is at least the default one.
    pub skins: Vec<SkinInfo>,
    /// Its clips.
    pub clips: Vec<ClipInfo>,
    /// The names of its bones.
    pub bones: Vec<String>,
    /// The names of its slots.
    pub slots: Vec<String>,
    /// The names of its morphs.
    pub morphs: Vec<String>,
    /// The index of [`Self::default_skin`].
    default_skin: usize,
}

/// The index of a name in a list. `kind` is what the list holds.
fn find<'a>(kind: &str, names: impl Iterator<Item = &'a String> + Clone, name: &str) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let suggestion = suggest(name, names.clone());
        let some = Vec::from_iter(names.take(20));
        Error::UnknownName(format!("{name:?} names no {kind} of the skeleton, which has {some:?}{suggestion}"))
    })
}

impl SkeletonInfo {
    /// It lacks the skins, which have no handles yet.
    pub(super) fn of(id: SkeletonId, skeleton: &Skeleton) -> Self {
        let clips = (1..).zip(&skeleton.clips).map(|(index, clip)| ClipInfo {
            name: clip.name.clone(),
            id: ClipId { skeleton: id, index },
            seconds: clip.seconds(),
            events: clip.events.clone(),
        });
        let is_bare = skeleton.skins.first().is_some_and(|skin| skin.entries.is_empty());
        Self {
            id,
            default_skin: if is_bare { skeleton.whole_skins()[0] } else { 0 },
            skins: Vec::new(),
            clips: clips.collect(),
            bones: skeleton.bones.iter().map(|bone| bone.name.clone()).collect(),
            slots: skeleton.slots.iter().map(|slot| slot.name.clone()).collect(),
            morphs: skeleton.morphs.clone(),
        }
    }

    /// The skin to show when none is chosen: the first, on which the others fall back, or if that is empty, the first
    /// that [dresses a whole figure](Skeleton::whole_skins).
    pub fn default_skin(&self) -> SkinId {
        self.skins[self.default_skin].id
    }

    /// The skin of this name.
    pub fn skin(&self, name: &str) -> Result<SkinId> {
        find("skin", self.skins.iter().map(|skin| &skin.name), name).map(|index| self.skins[index].id)
    }

    /// The clip of this name.
    pub fn clip(&self, name: &str) -> Result<ClipId> {
        find("animation", self.clips.iter().map(|clip| &clip.name), name).map(|index| self.clips[index].id)
    }

    /// The index of the bone of this name.
    pub fn bone(&self, name: &str) -> Result<usize> {
        find("bone", self.bones.iter(), name)
    }

    /// The index of the morph of this name.
    pub fn morph(&self, name: &str) -> Result<usize> {
        find("morph", self.morphs.iter(), name)
    }
}
