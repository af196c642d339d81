//! A group's entries in the device's tables.

use super::blocks::GroupBlocks;
use super::summaries::is_anchored;
use crate::scene::sync::{ChangedGroup, DerivedStreams, LiveStreams, MotionStreams, OwnStreams};
use crate::{Order, abi};

/// The device addresses of the further streams of an animated group.
#[derive(Clone, Copy)]
pub struct AnimatedAddresses {
    pub motion: MotionStreams<u64>,
    pub live: LiveStreams<u64>,
    pub derived: DerivedStreams<u64>,
}

/// Defines the functions that put each stream's address into the field of its name.
macro_rules! addresses {
    (
        required { $($(#[$_required_doc:meta])* $required:ident: $_a:ty as $_b:ty = $_c:expr;)* }
        optional { $($(#[$_optional_doc:meta])* $optional:ident: $_d:ty as $_e:ty $(= $_f:expr)?;)* }
        cpu_only { $($_g:tt)* }
        motion { $($(#[$_motion_doc:meta])* $motion:ident: $_h:ty;)* }
        derived { $($(#[$_derived_doc:meta])* $derived:ident: $_i:ty = $_j:expr;)* }
    ) => {
        /// A group record with only its addresses. The stages read an animated group's live streams in place of its
        /// own.
        fn group_addresses(own: &OwnStreams<u64>, animated: Option<&AnimatedAddresses>) -> abi::GroupRecord {
            abi::GroupRecord {
                $($required: animated.map_or(own.$required, |animated| animated.live.$required).into(),)*
                $($optional: own.$optional.into(),)*
                $($derived: animated.map_or(0, |animated| animated.derived.$derived).into(),)*
                ..Default::default()
            }
        }

        /// An animated group's entry in the table that the animation shaders read.
        pub fn source(group: &ChangedGroup<'_>, own: &OwnStreams<u64>, animated: &AnimatedAddresses) -> abi::SourceRecord {
            abi::SourceRecord {
                $($required: own.$required.into(),)*
                $($motion: animated.motion.$motion.into(),)*
                live: abi::LiveRecord { $($required: animated.live.$required.into(),)* },
                $($derived: animated.derived.$derived.into(),)*
                len: group.slots() as u32,
                streams: group.stream_bits(),
            }
        }
    };
}
abi::stream_table!(addresses);

/// A group's place in the drawing order, as shaders compare it.
pub fn draw_order_words((layer, serial): (i32, u64)) -> [u32; 2] {
    [layer.abs_diff(i32::MIN), serial as u32]
}

/// A group's entry in the table that all stages read.
pub fn group(
    group: &ChangedGroup<'_>,
    own: &OwnStreams<u64>,
    animated: Option<&AnimatedAddresses>,
    blocks: GroupBlocks,
) -> abi::GroupRecord {
    let settings = group.settings();
    let key = match settings.order {
        Order::Creation => 0,
        Order::Depth => abi::GROUP_SORTED,
        Order::Y => abi::GROUP_SORTED | abi::GROUP_KEY_Y,
        Order::Iso => abi::GROUP_SORTED | abi::GROUP_KEY_X | abi::GROUP_KEY_Y,
        Order::View => abi::GROUP_SORTED | abi::GROUP_KEY_VIEW,
        Order::Distance => abi::GROUP_SORTED | abi::GROUP_KEY_DISTANCE,
    };
    // A clip with an edge at infinity works, and one with an edge that is not a number leaves nothing.
    let clip = settings.clip.filter(|clip| !clip.iter().any(|edge| edge.is_nan())).unwrap_or_default();
    abi::GroupRecord {
        linear: settings.transform.matrix2.to_cols_array(),
        clip: clip.map(|edge| edge.clamp(-1e18, 1e18)),
        translation: settings.transform.translation.into(),
        tint: bytemuck::cast(settings.tint),
        flags: key
            | abi::when(is_anchored(settings), abi::GROUP_ANCHORED)
            | abi::when(group.has_sizes_in_pixels(), abi::GROUP_IN_PIXELS)
            | abi::when(settings.screen.is_some(), abi::GROUP_SCREEN)
            | abi::when(settings.clip.is_some(), abi::GROUP_CLIP)
            | abi::when(animated.is_some(), abi::GROUP_ANIMATED)
            | abi::when(group.is_layer(), abi::GROUP_LAYER)
            | abi::when(settings.lit && settings.screen.is_none() && !group.is_mask(), abi::GROUP_LIT)
            | settings.sun_flags()
            | blocks.flags,
        material: settings.material_word(),
        opacity: settings.clamped_opacity(),
        blocks: blocks.address.into(),
        len: group.slots() as u32,
        streams: group.stream_bits(),
        ..group_addresses(own, animated)
    }
}
