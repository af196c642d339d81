//! The `material` key of sprites, groups, maps and effects: one material, or several that are applied in order.

use super::animate::TweenEntry;
use super::loaded::find;
use super::resolver::Resolver;
use super::values::Numbers;
use super::warnings::ObjectReview;
use crate::{BatchMut, Effect, Error, Group, Material, MaterialId, Result, SpriteMut, Tween, Vec4, limits};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

/// The value of the key. Most are one name, which is borrowed from the text.
#[derive(Default)]
pub enum MaterialList<'a> {
    #[default]
    None,
    Name(Cow<'a, str>),
    Entries(Vec<MemberEntry>),
}

/// A material with what the file gives to it alone.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemberEntry {
    name: String,
    data: Option<Numbers>,
    tween: Option<TweenEntry<Numbers>>,
}

struct ListVisitor {
    /// Whether the value is an element of a list, and so cannot be a list or null itself.
    is_element: bool,
}

impl<'de> Visitor<'de> for ListVisitor {
    type Value = MaterialList<'de>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one = r#"a material's name, or an entry such as {"name": "hit", "data": 1}"#;
        write!(out, "{one}{}", if self.is_element { "" } else { ", or a list of those" })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        if self.is_element { Err(E::invalid_type(de::Unexpected::Unit, &self)) } else { Ok(MaterialList::None) }
    }

    fn visit_borrowed_str<E: de::Error>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(MaterialList::Name(name.into()))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(MaterialList::Name(name.to_owned().into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        MemberEntry::deserialize(MapAccessDeserializer::new(map)).map(|entry| MaterialList::Entries(vec![entry]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        if self.is_element {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let mut entries = Vec::new();
        while let Some(element) = list.next_element_seed(Self { is_element: true })? {
            match element {
                MaterialList::None => {}
                MaterialList::Name(name) => entries.push(MemberEntry { name: name.into(), ..Default::default() }),
                MaterialList::Entries(entry) => entries.extend(entry),
            }
        }
        Error::check_limit("materials in a stack", entries.len(), limits::STACK).map_err(de::Error::custom)?;
        Ok(if entries.is_empty() { MaterialList::None } else { MaterialList::Entries(entries) })
    }
}

impl<'de> de::DeserializeSeed<'de> for ListVisitor {
    type Value = MaterialList<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for MaterialList<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor { is_element: false })
    }
}

impl MemberEntry {
    /// Reads the key as a list, however it is written.
    pub fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Self>, D::Error> {
        Ok(match MaterialList::deserialize(deserializer)? {
            MaterialList::None => Vec::new(),
            MaterialList::Name(name) => vec![Self { name: name.into(), ..Default::default() }],
            MaterialList::Entries(entries) => entries,
        })
    }

    /// The effect that runs the material on a pass's picture.
    pub fn effect(&self, materials: &HashMap<String, MaterialId>) -> Result<Effect> {
        if self.tween.is_some() {
            return Err(misplaced_tween());
        }
        Ok(Effect::Material {
            material: find(materials, "material", &self.name)?,
            data: self.data.unwrap_or_default().0,
        })
    }
}

fn misplaced_tween() -> Error {
    Error::Keys("only a sprite's `material` can have a `tween`".into())
}

/// The tween of the data for one place of a stack.
pub struct DataTween {
    place: usize,
    to: Vec4,
    tween: Tween,
}

impl DataTween {
    pub fn start(&self, sprite: &mut SpriteMut<'_>) -> Result<()> {
        sprite.tween_data_at(self.place, self.to, self.tween).map(drop)
    }

    pub fn start_all(&self, batch: &mut BatchMut<'_>) -> Result<()> {
        batch.tween_data_at(self.place, self.to, self.tween).map(drop)
    }
}

impl MaterialList<'_> {
    fn entries(&self) -> &[MemberEntry] {
        if let Self::Entries(entries) = self { entries } else { &[] }
    }

    /// The material that the key means. Equal lists share one stack, which is added to the scene on first use.
    pub fn resolve(&self, resolver: &mut Resolver<'_>) -> Result<Option<MaterialId>> {
        let named = |name: &str| find(resolver.materials, "material", name);
        let members: Vec<_> = match self {
            Self::None => return Ok(None),
            Self::Name(name) => return named(name).map(Some),
            Self::Entries(entries) => entries.iter().map(|entry| named(&entry.name)).collect::<Result<_>>()?,
        };
        let scene = &mut *resolver.scene;
        if let [lone] = members[..] {
            return Ok(Some(lone));
        }
        let known = scene.materials().find(|&id| scene.material(id).is_ok_and(|known| known.members == members));
        known.map_or_else(|| scene.add_material(Material::stack(members)), Ok).map(Some)
    }

    /// The data for each place. An entry without its own has `shared`, and so has the first place if there are no entries.
    pub fn data(&self, shared: Option<Numbers>) -> [Option<Vec4>; limits::STACK] {
        std::array::from_fn(|place| {
            let entry = self.entries().get(place);
            let is_used = place == 0 || entry.is_some();
            entry.and_then(|entry| entry.data).or(shared.filter(|_| is_used)).map(|numbers| numbers.0)
        })
    }

    pub fn has_tweens(&self) -> bool {
        self.entries().iter().any(|entry| entry.tween.is_some())
    }

    /// The entries' own tweens, and `shared` for each place that has the sprite's data and no tween.
    pub fn tweens(&self, shared: Option<&TweenEntry<Numbers>>) -> impl Iterator<Item = DataTween> {
        (0..self.entries().len().max(1)).filter_map(move |place| {
            let entry = self.entries().get(place);
            let is_shared = entry.is_none_or(|entry| entry.data.is_none());
            let tween = entry.and_then(|entry| entry.tween.as_ref()).or(shared.filter(|_| is_shared))?;
            Some(DataTween { place, to: tween.to.0, tween: tween.tween() })
        })
    }

    /// Gives a group this material. `shared` is the data of the entries that have none of their own.
    pub fn apply_to(&self, group: Group, shared: Option<Numbers>, resolver: &mut Resolver<'_>) -> Result<Group> {
        if self.has_tweens() {
            return Err(misplaced_tween());
        }
        Ok(Group { material: self.resolve(resolver)?, data: self.data(shared), ..group })
    }

    /// Warns of tweens' keys that have no effect.
    pub fn review(&self, owner: &mut ObjectReview<'_>) {
        for (place, entry) in self.entries().iter().enumerate() {
            if let Some(tween) = &entry.tween {
                owner.within(format_args!(".material[{place}].tween"), |object| tween.review(object));
            }
        }
    }
}
