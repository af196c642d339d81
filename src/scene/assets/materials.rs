//! The scene's materials, and the tables that the device reads them through.

use super::images::Images;
use super::material::{Material, MaterialMap, Source};
use super::material_stack::stack_record;
use crate::abi::{self, MaterialRecord};
use crate::scene::Scene;
use crate::scene::store::column::{AnyColumn, Column};
use crate::{Error, Filter, ImageId, Result, Shader, Wrap, limits};
use glam::Vec4;
use std::num::NonZeroU16;

/// A material in a scene. A sprite is skipped and counted as invalid if its material has been removed, or one of that
/// material's textures or members has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MaterialId(NonZeroU16);

impl MaterialId {
    /// The high byte is a tag that tells a stale id from a live one. It skips zero, which stands for no material.
    fn new(index: usize, tag: u32) -> Self {
        Self(NonZeroU16::new(index as u16 | ((tag % 255 + 1) as u16) << 8).unwrap_or(NonZeroU16::MAX))
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0.get() % 256)
    }

    /// The id as the material stream holds it.
    #[inline]
    pub(in crate::scene) fn to_word(self) -> u32 {
        self.0.get().into()
    }

    /// The id that a word of the material stream holds. A sprite without a material has zero.
    #[inline]
    pub(in crate::scene) fn from_word(word: u32) -> Option<Self> {
        NonZeroU16::new(word as u16).map(Self)
    }
}

struct MaterialEntry {
    /// The material's id. In an empty entry, it is the id that the next material there will get.
    id: MaterialId,
    material: Option<Material>,
}

#[derive(Default)]
pub struct Materials {
    entries: Vec<MaterialEntry>,
    first_tag: u32,
    pub records: Column<MaterialRecord>,
    pub params: Column<Vec4>,
    /// Lists of image indices.
    pub maps: Column<u32>,
    /// The materials' distinct shaders. They are sorted, so that their order does not depend on how the scene came to be.
    pub shaders: Vec<Shader>,
    /// Whether any material is a stack.
    pub has_stacks: bool,
    /// The revision of the images that the tables were made for, unless a material has changed since.
    made_for: Option<u64>,
}

/// The branch of `run_material` that a material takes while the pipelines are those of earlier shaders.
#[derive(Clone, Copy)]
pub enum Branch {
    /// A branch that holds the material's shader.
    Own(u32),
    /// A branch that holds another shader, or none at all.
    StandIn(u32),
}

impl MaterialMap {
    fn images<'a>(&'a self, images: &'a Images) -> Result<&'a [ImageId]> {
        match &self.source {
            Source::Image(image) => images.record(*image).map(|_| std::slice::from_ref(image)),
            Source::Atlas(atlas) => Ok(&images.entry(*atlas)?.images),
        }
    }
}

impl Material {
    pub(in crate::scene) fn has_matching_map(&self) -> bool {
        self.maps.iter().flatten().any(|map| matches!(map.source, Source::Atlas(_)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        Error::check_limit("parameters in a material", self.params.len(), limits::PARAMS)?;
        Error::check_limit("materials in a stack", self.members.len(), limits::STACK)?;
        if self.members.is_empty() && self.shader == Shader::built_in(abi::BRANCH_STACK) {
            return Err(Error::Value("a stack of materials needs at least one".into()));
        }
        match self.params.iter().position(|param| !param.is_finite()) {
            Some(index) => Err(Error::Value(format!("parameter {index} of a material is not finite"))),
            None if (0.0..=65_536.0).contains(&self.margin) => Ok(()),
            None => Err(Error::Value(format!("a material's margin must be from 0 to 65,536, not {}", self.margin))),
        }
    }
}

impl Materials {
    pub fn new(salt: u32) -> Self {
        Self { first_tag: salt, ..Self::default() }
    }

    pub fn get(&self, id: MaterialId) -> Result<&Material> {
        let entry = self.entries.get(id.index()).filter(|entry| entry.id == id);
        entry.and_then(|entry| entry.material.as_ref()).ok_or_else(|| Error::Stale("material"))
    }

    /// The materials that sample a texture, themselves or through a member.
    pub fn sampling<'a>(&'a self, texture: usize, images: &'a Images) -> impl Iterator<Item = MaterialId> + 'a {
        // A target has one page.
        let samples = move |map: &MaterialMap| {
            map.images(images).is_ok_and(|ids| images.records[ids[0].index()].texture_index() == texture)
        };
        let found = self.entries.iter().filter(move |entry| {
            let members = entry.material.iter().flat_map(|material| &material.members);
            let applied = entry.material.iter().chain(members.filter_map(|&member| self.get(member).ok()));
            applied.flat_map(|material| &material.maps).flatten().any(samples)
        });
        found.map(|entry| entry.id)
    }

    pub fn shaders_by_id(&self) -> impl Iterator<Item = (MaterialId, &Shader)> {
        self.entries.iter().filter_map(|entry| Some((entry.id, &entry.material.as_ref()?.shader)))
    }

    /// Gives each material's record the branch that `choose` names, until the next [`Self::refresh`].
    pub fn redirect(&mut self, choose: impl Fn(MaterialId, &Shader) -> Branch) {
        for MaterialEntry { id, material } in &self.entries {
            let Some(material) = material else { continue };
            let record = self.records[id.index()];
            let redirected = match choose(*id, &material.shader) {
                Branch::Own(branch) => MaterialRecord { branch, ..record },
                // What the material promises about alpha is not known to hold for another shader. A stack has no
                // branch of its own, so it comes here too, as it must if one of its members does.
                Branch::StandIn(branch) => MaterialRecord { branch, flags: 0, ..record },
            };
            self.records.put(id.index(), redirected);
        }
        self.made_for = None;
    }

    /// Makes the tables agree with the materials and images. Only what differs is uploaded.
    pub fn refresh(&mut self, images: &Images) -> Result<()> {
        if self.made_for == Some(images.revision) {
            return Ok(());
        }
        let live = || self.entries.iter().filter_map(|entry| entry.material.as_ref());
        live().try_for_each(Material::check)?;
        self.shaders.clear();
        self.has_stacks = live().any(Material::is_stack);
        for material in live().filter(|material| !material.is_stack()) {
            if let Err(place) = self.shaders.binary_search(&material.shader) {
                self.shaders.insert(place, material.shader.clone());
            }
        }

        let (mut params, mut maps) = (0, 0);
        for (index, MaterialEntry { id, material }) in self.entries.iter().enumerate() {
            let Some(material) = material else {
                self.records.put(index, MaterialRecord::default());
                continue;
            };
            if material.is_stack() {
                continue;
            }
            let mut record = MaterialRecord {
                id: id.0.get().into(),
                branch: material.shader.branch_among(&self.shaders),
                first_param: params as u32,
                param_count: material.params.len() as u32,
                ..material.lone_record(index)
            };
            (params..).zip(&material.params).for_each(|(at, &param)| self.params.put(at, param));
            params += material.params.len();
            for (slot, map) in material.maps.iter().enumerate().filter_map(|(slot, map)| Some((slot, map.as_ref()?))) {
                let Ok(ids) = map.images(images) else {
                    record.id = 0;
                    continue;
                };
                let own = images.records[ids[0].index()].texture & abi::TEXTURE_NEAREST != 0;
                let nearest = map.filter.map_or(own, |filter| filter == Filter::Nearest);
                record.samplers[slot] = Wrap::to_bits(map.wrap)
                    | abi::when(matches!(map.source, Source::Atlas(_)), abi::MAP_MATCHING)
                    | abi::when(nearest, abi::TEXTURE_NEAREST);
                (record.map_starts[slot], record.map_counts[slot]) = (maps as u32, ids.len() as u32);
                (maps..).zip(ids).for_each(|(at, id)| self.maps.put(at, id.index() as u32));
                maps += ids.len();
                // A texture that lists several images must have one at each image's ordinal. A list of one serves all.
                if ids.len() > 1 {
                    record.matched_ordinals = record.matched_ordinals.min(ids.len() as u32);
                }
            }
            self.records.put(index, record);
        }
        self.refresh_stacks();
        self.params.truncate(params);
        self.maps.truncate(maps);
        self.made_for = Some(images.revision);
        Ok(())
    }

    /// Makes the records of the stacks, from those of the other materials.
    fn refresh_stacks(&mut self) {
        for MaterialEntry { id, material } in &self.entries {
            let Some(stack) = material.as_ref().filter(|material| material.is_stack()) else { continue };
            let record_of = |&member: &MaterialId| match self.get(member) {
                Ok(material) if !material.is_stack() => self.records[member.index()],
                _ => MaterialRecord::default(),
            };
            let record = stack_record(*id, stack.members.iter().map(record_of));
            self.records.put(id.index(), record);
        }
    }
}

impl Scene {
    /// Adds a material. If its shader is new, the pipelines that hold materials are made again: in the background by a
    /// window, and by other renderers in the next frame that needs them.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        material.check()?;
        material.maps.iter().flatten().try_for_each(|map| map.images(&self.images).map(drop))?;
        material.members.iter().try_for_each(|&member| self.materials.get(member)?.check_member())?;
        let Materials { entries, first_tag, made_for, .. } = &mut self.materials;
        let index = entries.iter().position(|entry| entry.material.is_none()).unwrap_or(entries.len());
        Error::check_limit("materials", index + 1, limits::MATERIALS)?;
        if index == entries.len() {
            entries.push(MaterialEntry { id: MaterialId::new(index, *first_tag), material: None });
        }
        entries[index].material = Some(material);
        *made_for = None;
        Ok(entries[index].id)
    }

    /// All its materials.
    pub fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.materials.entries.iter().filter(|entry| entry.material.is_some()).map(|entry| entry.id)
    }

    /// A material as it is now.
    pub fn material(&self, id: MaterialId) -> Result<&Material> {
        self.materials.get(id)
    }

    /// A material to edit. To load its file again, assign `Shader::load`'s result to `shader`: when that fails,
    /// the last good version is still there.
    pub fn edit_material(&mut self, id: MaterialId) -> Result<&mut Material> {
        self.materials.get(id)?;
        self.materials.made_for = None;
        self.materials.entries[id.index()].material.as_mut().ok_or(Error::Stale("material"))
    }

    /// Removes a material and returns it.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<Material> {
        self.edit_material(id)?;
        let next = MaterialEntry { id: MaterialId::new(id.index(), u32::from(id.0.get() / 256)), material: None };
        std::mem::replace(&mut self.materials.entries[id.index()], next).material.ok_or(Error::Stale("material"))
    }
}
