//! Stacks, which are materials that apply several others in turn, and what the device needs to know of their members.

use super::material::Material;
use crate::abi::{self, MaterialRecord};
use crate::{Error, MaterialId, Result, Shader, limits};

const _: () = assert!(limits::STACK == abi::STACK_PLACES as usize);

impl Material {
    /// Applies one to four other materials in order, still in the one draw call. Each gets the result of the one before
    /// as its colour, and has data of its own: that of its *place* in the stack, counted from 0. Editing a member edits
    /// it in all its stacks.
    ///
    /// ```
    /// # use throng::{Color, Group, Material, Scene};
    /// # let mut scene = Scene::new();
    /// # let (group, soldier) = (scene.add_group(Group::new()), scene.shapes()?.disc(4.0));
    /// let picked = scene.add_material(Material::selection(Color::WHITE, 1.0))?;
    /// let hit = scene.add_material(Material::flash())?;
    /// let look = scene.add_material(Material::stack([picked, hit]))?;
    /// let unit = scene.add(group, soldier.material(look))?;
    /// scene.edit(unit)?.selected(true).data_at(1, Color::WHITE)?.tween_data_at(1, Color::WHITE.with_alpha(0), 0.2)?;
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn stack(members: impl IntoIterator<Item = MaterialId>) -> Self {
        Self { members: members.into_iter().collect(), ..Self::built_in(abi::BRANCH_STACK).keeps_alpha(true) }
    }

    pub(super) fn is_stack(&self) -> bool {
        !self.members.is_empty()
    }

    /// Fails unless it can be a member of a stack.
    pub(super) fn check_member(&self) -> Result<()> {
        if self.is_stack() {
            return Err(Error::WrongKind("a stack cannot hold another stack: list that one's members instead".into()));
        }
        Ok(())
    }

    /// The record of a material that is no stack, with only the fields that tell where it applies and what it may do to
    /// a sprite's shape. `index` is its own in the table.
    pub(super) fn lone_record(&self, index: usize) -> MaterialRecord {
        let is_selection = self.shader == Shader::built_in(abi::BRANCH_OUTLINE)
            && self.params.get(1).is_some_and(|width_and_flag| width_and_flag.y != 0.0);
        MaterialRecord {
            flags: abi::when(self.keeps_alpha, abi::MATERIAL_KEEPS_ALPHA)
                | abi::when(self.keeps_alpha || is_selection, abi::MATERIAL_KEEPS_UNSELECTED_ALPHA),
            matched_ordinals: u32::MAX,
            margins: [if is_selection { 0.0 } else { self.margin }, self.margin],
            places: [(!is_selection).into(), 1],
            members: index as u32,
            flashes: (self.shader == Shader::built_in(abi::BRANCH_FLASH)).into(),
            ..MaterialRecord::default()
        }
    }
}

/// The record of a stack, from its id and its members' records. It is valid only if they all are.
pub fn stack_record(id: MaterialId, members: impl Iterator<Item = MaterialRecord>) -> MaterialRecord {
    let mut stack = MaterialRecord {
        id: id.to_word(),
        branch: abi::BRANCH_STACK,
        flags: abi::MATERIAL_KEEPS_ALPHA | abi::MATERIAL_KEEPS_UNSELECTED_ALPHA,
        matched_ordinals: u32::MAX,
        ..MaterialRecord::default()
    };
    for (place, member) in members.enumerate() {
        stack.id = abi::when(member.id != 0, stack.id);
        stack.flags &= member.flags;
        stack.matched_ordinals = stack.matched_ordinals.min(member.matched_ordinals);
        stack.margins = [0, 1].map(|selected| stack.margins[selected].max(member.margins[selected]));
        stack.places = [0, 1].map(|selected| stack.places[selected] | member.places[selected] << place);
        stack.members |= member.members << (8 * place);
        stack.flashes |= member.flashes << place;
    }
    stack
}

/// Fails unless a stack can have this place.
pub fn check_place(place: usize) -> Result<()> {
    if place >= limits::STACK {
        let last = limits::STACK - 1;
        return Err(Error::OutOfBounds(format!("a stack of materials has the places 0 to {last}, and not {place}")));
    }
    Ok(())
}
