//! A group's entries in the device's tables.

use super::spans;
use crate::scene::columns::STREAMS;
use crate::scene::groups::Entry;
use crate::scene::motion::MOTION_STREAMS;
use crate::{Order, abi};

/// The columns that the device derives for an animated group: five live ones, and three for the hierarchy.
pub const DERIVED: usize = 8;

/// The words that each of those needs.
pub fn derived_words(entry: &Entry, holds_nodes: bool) -> [u64; DERIVED] {
    let Some(motions) = &entry.columns.motions else { return [0; DERIVED] };
    let (links, world) =
        (abi::when(motions.links.exists() && !holds_nodes, 4), size_of::<abi::WorldRecord>() as u32 / 4);
    let slots = entry.columns.len().max(entry.columns.reserved) as u64;
    [2, 4, 1, 1, 1, links, links, abi::when(holds_nodes, world)].map(|width| u64::from(width) * slots)
}

/// The addresses of an animated group's further columns.
#[derive(Clone, Copy)]
pub struct Animated {
    pub motions: [u64; MOTION_STREAMS],
    pub derived: [u64; DERIVED],
}

pub fn group(
    Entry { group, columns, .. }: &Entry,
    mut own: [u64; STREAMS],
    animated: Option<Animated>,
) -> abi::GroupRecord {
    // The stages read an animated group's live columns in place of its own.
    animated.inspect(|animated| own[..5].copy_from_slice(&animated.derived[..5]));
    let [positions, poses, images, tints, states, depths, pivots, crops, extents, corners, data, _] = own;
    let [.., linears, sort_places, _] = animated.map_or([0; DERIVED], |animated| animated.derived);
    let key = match group.order {
        Order::Creation => 0,
        Order::Depth => abi::GROUP_SORTED,
        Order::Y => abi::GROUP_SORTED | abi::GROUP_KEY_Y,
        Order::Iso => abi::GROUP_SORTED | abi::GROUP_KEY_X | abi::GROUP_KEY_Y,
        Order::View => abi::GROUP_SORTED | abi::GROUP_KEY_VIEW,
        Order::Distance => abi::GROUP_SORTED | abi::GROUP_KEY_DISTANCE,
    };
    // An edge at infinity works, and one that is not a number leaves nothing.
    let clip = group.clip.filter(|clip| !clip.iter().any(|edge| edge.is_nan())).unwrap_or_default();
    abi::GroupRecord {
        linear: group.transform.matrix2.to_cols_array(),
        clip: clip.map(|edge| edge.clamp(-1e18, 1e18)),
        translation: group.transform.translation.into(),
        tint: bytemuck::cast(group.tint),
        flags: key
            | abi::when(columns.depths.exists(), abi::GROUP_DEPTHS)
            | abi::when(columns.data.exists(), abi::GROUP_DATA)
            | abi::when(spans::is_anchored(group), abi::GROUP_ANCHORED)
            | abi::when(group.screen.is_some(), abi::GROUP_SCREEN)
            | abi::when(group.clip.is_some(), abi::GROUP_CLIP)
            | abi::when(columns.motions.as_ref().is_some_and(|motions| motions.links.exists()), abi::GROUP_LINKS),
        positions: positions.into(),
        poses: poses.into(),
        images: images.into(),
        tints: tints.into(),
        states: states.into(),
        depths: depths.into(),
        pivots: pivots.into(),
        crops: crops.into(),
        extents: extents.into(),
        corners: corners.into(),
        data: data.into(),
        linears: linears.into(),
        sort_places: sort_places.into(),
        len: columns.len() as u32,
        pad: 0,
    }
}

pub fn source(entry: &mut Entry, own: [u64; STREAMS], Animated { motions, derived }: Animated) -> abi::SourceRecord {
    let streams = entry.columns.motions().streams();
    let flags = (0..).zip(streams).map(|(bit, stream)| u32::from(stream.is_some()) << bit).sum::<u32>();
    // The record is these addresses in this order, and then two words.
    let mut words = [0; size_of::<abi::SourceRecord>() / 8];
    words.iter_mut().zip(own[..5].iter().chain(&motions).chain(&derived)).for_each(|(word, &address)| *word = address);
    abi::SourceRecord { len: entry.columns.len() as u32, flags, ..bytemuck::cast(words) }
}
