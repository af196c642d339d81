//! A scene's skeletons, and the *figures* that show them.
//!
//! A figure is a sprite whose mesh stands for one skin of one skeleton. What it plays is in three streams of its own,
//! which the stages read with the clock, so figures alone do not make a group animated.

mod bounds;
mod check;
mod edit;
mod figure;
mod info;
mod overrides;
mod posed;
pub mod posing;
mod skins;
pub mod sockets;
mod tables;
mod words;

pub use figure::{ClipNow, Figure};
pub use info::{ClipId, ClipInfo, SkeletonId, SkeletonInfo, SkinId, SkinInfo};
pub use overrides::BoneOverride;
pub use posed::{PosedFigure, PosedPart};

use crate::abi::SkinClip;
use crate::scene::assets::meshes::Meshes;
use crate::scene::skeleton::Skeleton;
use crate::scene::store::column::Column;
use crate::scene::{ImageId, MeshId, Scene};
use crate::{Error, Result, profile};
use overrides::OverrideRooms;
use std::collections::BTreeMap;
use tables::SkeletonEntry;
use words::Words;

/// Each skin has tables for each clip. More entries than this would take many seconds to make.
const MOST_SKIN_ENTRIES: usize = 50_000_000;

/// All skeletons of a scene.
#[derive(Default)]
pub struct Skeletons {
    /// By their numbers, none of which is used twice.
    entries: BTreeMap<u32, SkeletonEntry>,
    last_number: u32,
    words: Words,
    overrides: OverrideRooms,
    /// Scratch memory for finding a figure's reach.
    radii: Vec<Option<f32>>,
}

/// The skin that a sprite shows.
#[derive(Clone, Copy)]
struct Worn {
    mesh: MeshId,
    /// As in `MeshRecord`.
    skin: u32,
    skeleton: SkeletonId,
}

impl Skeletons {
    pub fn new(salt: u32) -> Self {
        // Half of all numbers lie ahead, so they never come round to zero.
        Self { last_number: salt / 2, ..Self::default() }
    }

    /// The table that the device has a copy of.
    pub fn table(&mut self) -> &mut Column<u32> {
        &mut self.words.0.table
    }

    fn entry(&self, id: SkeletonId) -> Result<&SkeletonEntry> {
        self.entries.get(&id.0).ok_or(Error::Stale("skeleton"))
    }

    /// The skin that a sprite with this mesh shows.
    fn worn(&self, meshes: &Meshes, mesh: Option<MeshId>) -> Result<Worn> {
        let not_a_figure = || Error::WrongKind("the sprite is not a figure".into());
        let mesh = mesh.ok_or_else(not_a_figure)?;
        let skin = Some(meshes.record(mesh)?.skin).filter(|&skin| skin != 0).ok_or_else(not_a_figure)?;
        Ok(Worn { mesh, skin, skeleton: SkeletonId(self.words.get::<SkinClip>(skin).skeleton) })
    }

    /// Gives back all that an entry has taken.
    fn release(&mut self, meshes: &mut Meshes, entry: SkeletonEntry) -> Result<()> {
        entry.arena.release(&mut self.words);
        let skins = entry.skins.values().map(|skin| skin.mesh);
        entry.attachments.iter().map(|attachment| attachment.mesh).chain(skins).try_for_each(|id| meshes.remove(id))
    }
}

impl SkeletonEntry {
    /// The skin that is made of these own skins, which is added if it is new.
    fn combined(&mut self, words: &mut Words, meshes: &mut Meshes, own_skins: Vec<usize>) -> Result<SkinId> {
        if let Some(&known) = self.skins.get(&own_skins) {
            return Ok(known);
        }
        let skin = self.add_skin(words, meshes, &own_skins).map(|mesh| self.skin_id(mesh))?;
        self.skins.insert(own_skins, skin);
        Ok(skin)
    }

    fn skin_id(&self, mesh: MeshId) -> SkinId {
        SkinId { skeleton: SkeletonId(self.number), mesh, image: self.image }
    }

    fn add_own_skins(&mut self, words: &mut Words, meshes: &mut Meshes, skeleton: &Skeleton) -> Result<()> {
        let of_clips: usize = self.clips.iter().map(|clip| 1 + clip.tracks.len() + clip.variants.len()).sum();
        let per_skin = of_clips + self.rows.len() * self.slots.len() + self.skin_entries[0].len();
        let entries = self.skin_entries.len().saturating_mul(per_skin);
        Error::check_limit("skins times the bones and slots of all clips", entries, MOST_SKIN_ENTRIES)?;
        for index in 0..self.skin_entries.len() {
            let name = skeleton.skins.get(index).map_or("default", |skin| &skin.name);
            let id = check::within("skin", index, name, self.combined(words, meshes, vec![index]))?;
            self.info.skins.push(SkinInfo { name: name.into(), id });
        }
        Ok(())
    }
}

impl Scene {
    /// Adds a skeleton, which any number of [figures](crate::Sprite::figure) can show. Its attachments index `images`,
    /// which may be of any atlases.
    ///
    /// # Errors
    /// An error that names the place, for an index that is out of range, a list of the wrong length, times that are out
    /// of order or a number that is not finite. [`Error::WrongKind`] for an image that is a target, and [`Error::Limit`].
    pub fn add_skeleton(&mut self, skeleton: &Skeleton, images: &[ImageId]) -> Result<SkeletonId> {
        let _zone = profile::zone("add skeleton");
        check::check(skeleton, images.len())?;
        for &image in images {
            if self.images.record(image)?.is_target() {
                return Err(Error::WrongKind("a skeleton cannot show a target".into()));
            }
        }
        let image = images.first().copied().map_or_else(|| self.shapes().map(|shapes| shapes.solid), Ok)?;
        let Self { skeletons, meshes, .. } = self;
        skeletons.last_number += 1;
        let id = SkeletonId(skeletons.last_number);
        let mut entry = SkeletonEntry::new(SkeletonInfo::of(id, skeleton), id.0, image);
        let words = &mut skeletons.words;
        let filled = entry.fill(words, meshes, skeleton, images);
        match filled.and_then(|()| entry.add_own_skins(words, meshes, skeleton)) {
            Ok(()) => _ = skeletons.entries.insert(id.0, entry),
            Err(error) => return skeletons.release(meshes, entry).and(Err(error)),
        }
        Ok(id)
    }

    /// Removes a skeleton with all its skins. Figures that still show it are skipped, and counted as invalid.
    pub fn remove_skeleton(&mut self, id: SkeletonId) -> Result<()> {
        let entry = self.skeletons.entries.remove(&id.0).ok_or(Error::Stale("skeleton"))?;
        self.skeletons.release(&mut self.meshes, entry)
    }

    /// The names and handles of a skeleton's skins, clips, bones and morphs.
    pub fn skeleton(&self, id: SkeletonId) -> Result<&SkeletonInfo> {
        self.skeletons.entry(id).map(|entry| &entry.info)
    }

    /// All skeletons, in the order in which they were added.
    pub fn skeletons(&self) -> impl Iterator<Item = &SkeletonInfo> {
        self.skeletons.entries.values().map(|entry| &entry.info)
    }

    /// A skin that shows all that these skins of one skeleton do, such as a body, a hat and a pair of boots. Where
    /// several have an attachment for the same key of a slot, the last counts. The same list gives the same skin again,
    /// and it lasts as long as the skeleton.
    pub fn combine_skins(&mut self, skins: &[SkinId]) -> Result<SkinId> {
        let skeleton = skins.first().ok_or_else(|| Error::Value("there are no skins to combine".into()))?.skeleton;
        let Skeletons { entries, words, .. } = &mut self.skeletons;
        let entry = entries.get_mut(&skeleton.0).ok_or(Error::Stale("skeleton"))?;
        let mut own_skins = Vec::<usize>::new();
        for skin in skins {
            let found = entry.skins.iter().find(|&(_, known)| known == skin).map(|(own, _)| own);
            let found = found.ok_or_else(|| Error::WrongKind("the skins are of different skeletons".into()))?;
            // Only a skin's last place counts, so putting one on again and again makes no endless list of new skins.
            own_skins.retain(|own| !found.contains(own));
            own_skins.extend(found);
        }
        entry.combined(words, &mut self.meshes, own_skins)
    }

    /// Left, top, right and bottom of a box around all that a figure in this skin shows during a clip, in the
    /// skeleton's units. It may be somewhat too large.
    pub fn clip_bounds(&self, skin: SkinId, clip: ClipId) -> Result<[f32; 4]> {
        let worn = self.skeletons.worn(&self.meshes, Some(skin.mesh))?;
        Ok(self.skeletons.words.get::<SkinClip>(worn.skin + clip.index_in(worn.skeleton)?).bounds)
    }
}
