//! What the Bevy plugin needs in order to put groups in the order of their sprites' depths.

use crate::scene::{Group, GroupId, Scene};
use crate::{Result, abi};

/// The depths of a group's sprites. Those that are not numbers do not count.
#[derive(Clone, Copy)]
pub struct Depths {
    pub lowest: f32,
    pub highest: f32,
    /// The lowest among the sprites that are not hidden. It is infinite if there are none.
    pub lowest_shown: f32,
    /// Whether no sprite has a lower depth than one that was added before it, so that sorting would change nothing.
    pub are_sorted: bool,
}

impl Depths {
    /// Those of a group without sprites.
    pub const NONE: Self =
        Self { lowest: f32::INFINITY, highest: f32::NEG_INFINITY, lowest_shown: f32::INFINITY, are_sorted: true };

    /// Reads the depths and states of some slots, in lanes that do not wait for each other.
    fn of(depths: &[f32], states: &[u32]) -> Self {
        const LANES: usize = 8;
        let [mut lowest, mut lowest_shown, mut negated_highest] = [[f32::INFINITY; LANES]; 3];
        // Unlike `min`, this is one instruction. It keeps `least` if the value is not a number.
        let lower = |least: &mut f32, value: f32, counts: bool| {
            let value = if counts { value } else { f32::INFINITY };
            *least = if value < *least { value } else { *least };
        };
        let mut add = |depths: &[f32], states: &[u32]| {
            for (lane, (&depth, &state)) in (0..LANES).zip(depths.iter().zip(states)) {
                let state = state & (abi::STATE_ALIVE | abi::STATE_HIDDEN);
                lower(&mut lowest[lane], depth, state & abi::STATE_ALIVE != 0);
                lower(&mut negated_highest[lane], -depth, state & abi::STATE_ALIVE != 0);
                lower(&mut lowest_shown[lane], depth, state == abi::STATE_ALIVE);
            }
        };
        let (whole_depths, last_depths) = depths.as_chunks::<LANES>();
        let (whole_states, last_states) = states.as_chunks::<LANES>();
        whole_depths.iter().zip(whole_states).for_each(|(depths, states)| add(depths, states));
        add(last_depths, last_states);
        let least = |lanes: [f32; LANES]| lanes.into_iter().fold(f32::INFINITY, f32::min);
        Self {
            lowest: least(lowest),
            highest: -least(negated_highest),
            lowest_shown: least(lowest_shown),
            are_sorted: depths.is_sorted(),
        }
    }
}

/// A group, as [`Scene::group_listing`] gives it.
pub struct ListedGroup<'a> {
    pub id: GroupId,
    pub settings: &'a Group,
    pub sprites: usize,
    /// Whether it has been [given a place](Scene::place_group).
    pub is_placed: bool,
}

/// The bit of a group's rank that puts it in front of all groups that have not been given a place.
const PLACED: u64 = 1 << 63;

impl Scene {
    /// Puts a group in the layer `depth.floor()`, in front of the groups that were only added to that layer. Placed
    /// groups are ordered by `depth`, then by `in_front`, and then by which was added first.
    pub(crate) fn place_group(&mut self, id: GroupId, depth: f32, in_front: bool) -> Result<()> {
        let entry = self.groups.edit(id)?;
        // Adding zero makes the two zeros one.
        let bits = (depth + 0.0).to_bits();
        let ordered = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
        entry.group.layer = depth.floor() as i32;
        entry.rank = PLACED | (u64::from(ordered) << 31) | (u64::from(in_front) << 30) | (entry.serial % (1 << 30));
        Ok(())
    }

    /// All groups, in no particular order.
    pub(crate) fn group_listing(&self) -> impl Iterator<Item = ListedGroup<'_>> {
        let all = self.groups.slab.iter().map(|(key, entry)| ListedGroup {
            id: GroupId(key),
            settings: &entry.group,
            sprites: entry.columns.live(),
            is_placed: entry.rank & PLACED != 0,
        });
        all.filter(|group| Some(group.id) != self.nodes.group)
    }

    /// The depths of a group's sprites, or `None` if it has no sprites.
    pub(crate) fn depths(&mut self, id: GroupId) -> Result<Option<Depths>> {
        let columns = &mut self.groups.edit(id)?.columns;
        if columns.live() == 0 {
            return Ok(None);
        }
        if !columns.depths.exists() {
            let shows =
                columns.states.iter().any(|&state| state & (abi::STATE_ALIVE | abi::STATE_HIDDEN) == abi::STATE_ALIVE);
            let lowest_shown = if shows { 0.0 } else { f32::INFINITY };
            return Ok(Some(Depths { lowest: 0.0, highest: 0.0, lowest_shown, are_sorted: true }));
        }
        Ok(Some(Depths::of(columns.depths.require(columns.states.len()), &columns.states)))
    }
}
