//! A group's columns, as the stream table in `abi/streams.rs` declares them.

use super::column::{AnyColumn, Column};
use super::feature_counts::FeatureCounts;
use super::live_mask::LiveMask;
use super::mesh_uses::MeshUses;
use super::optional::OptionalColumn;
use super::owner::Owner;
use crate::abi::{
    self, DataTweenRecord, Extent, FadeRecord, FlightRecord, LightRecord, LiveDataRecord, OverrideList, PlayRecord,
    Stream, TweenRecord, WorldRecord,
};
use crate::named::named_set;
use crate::scene::view::feedback::SampledSources;
use crate::scene::{Color, ImageId, LightSource, MaterialId, MeshId, Pose, Sprite};
use glam::{Vec2, Vec4};

/// A column of any type, or `None` for a stream that the group lacks.
pub type MaybeColumn<'a> = Option<&'a mut dyn AnyColumn>;

/// What decides which derived streams an animated group needs.
#[derive(Clone, Copy)]
pub struct AnimatedGroup {
    /// Whether any of its slots has had a parent.
    pub has_links: bool,
    /// Whether any of its slots has had a mesh. Among nodes, those are the proxies of figures.
    pub has_meshes: bool,
    /// Whether it has any of the streams in [`abi::STREAMS_MIXING_TINTS`].
    pub mixes_tints: bool,
    /// Whether it has any of the streams in [`abi::STREAMS_TWEENING_DATA`].
    pub tweens_data: bool,
    /// Whether it is the hidden group whose slots are the scene's nodes.
    pub holds_nodes: bool,
}

/// Calls a closure from the stream table. Going through this function lets the compiler infer the closure's argument
/// type.
#[inline(always)]
fn apply<A, T>(argument: A, closure: impl FnOnce(A) -> T) -> T {
    closure(argument)
}

const fn words_in<T>() -> u64 {
    size_of::<T>() as u64 / 4
}

/// Defines the columns, and a named set for each kind of stream.
macro_rules! columns {
    (
        required { $($(#[$required_doc:meta])* $required:ident: $required_type:ty as $required_twin:ty = $required_value:expr;)* }
        optional { $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty as $optional_twin:ty $(= $optional_value:expr)?;)* }
        cpu_only { $($(#[$cpu_doc:meta])* $cpu:ident: $cpu_type:ty = $cpu_value:expr;)* }
        motion { $($(#[$motion_doc:meta])* $motion:ident: $motion_type:ty;)* }
        derived { $($(#[$derived_doc:meta])* $derived:ident: $derived_type:ty = $is_needed:expr;)* }
    ) => {
        const _: () = {
            $(assert!(size_of::<$required_type>() == size_of::<$required_twin>());)*
            $(assert!(size_of::<$optional_type>() == size_of::<$optional_twin>());)*
        };

        named_set! {
            /// A value for each stream that holds sprites' own fields on the device.
            pub struct OwnStreams { $($required,)* $($optional,)* }
        }
        named_set! {
            /// A value for each stream of animation records.
            pub struct MotionStreams { $($motion,)* }
        }
        named_set! {
            /// A value for the live copy of each required stream.
            pub struct LiveStreams { $($required,)* }
        }
        named_set! {
            /// A value for each further stream that the animation shaders write.
            pub struct DerivedStreams { $($derived,)* }
        }

        /// The sprites of one group: a column for each stream, all with the same slots.
        #[derive(Default)]
        pub struct Columns {
            $($(#[$required_doc])* pub $required: Column<$required_type>,)*
            $($(#[$optional_doc])* pub $optional: OptionalColumn<$optional_type>,)*
            $($(#[$cpu_doc])* pub $cpu: OptionalColumn<$cpu_type>,)*
            /// The animation columns, which exist once any sprite of the group has had an animation or a parent.
            pub motions: Option<Box<Motions>>,
            /// The handle that points at each slot.
            pub owners: Vec<Owner>,
            /// How many slots removed sprites have left empty.
            pub holes: usize,
            /// How many slots are kept for batches to grow into.
            pub spare: usize,
            /// How many of the sprites last one frame.
            pub once: usize,
            /// How many of the group's batches are texts.
            pub texts: usize,
            /// How many slots the group keeps room for, here and on the device.
            pub reserved: usize,
            pub feature_counts: FeatureCounts,
            /// It exists once any sprite of the group has had a mesh.
            pub mesh_uses: Option<Box<MeshUses>>,
            /// The targets and materials that the sprites may sample.
            pub sampled: SampledSources,
            /// The slot of one sprite with a translucent tint, if there was any when the last frame began.
            pub translucent_slot: Option<usize>,
            /// The defragmentation that the device has yet to repeat on its copy.
            pub defragmented: Option<LiveMask>,
        }

        /// The columns that the device has copies of.
        pub struct DeviceColumns<'a> {
            pub own: OwnStreams<MaybeColumn<'a>>,
            /// All are `None` in a group that is not animated.
            pub motion: MotionStreams<MaybeColumn<'a>>,
            /// The defragmentation that the device has yet to repeat on these columns.
            pub defragmented: Option<&'a LiveMask>,
        }

        impl Columns {
            /// Appends a sprite's values to the columns of its own fields.
            #[inline(always)]
            pub(super) fn push_values(&mut self, sprite: &Sprite) {
                let len = self.len();
                $(self.$required.push(apply(sprite, $required_value));)*
                $(self.$optional.push(len, None $(.or(apply(sprite, $optional_value)))?);)*
                $(self.$cpu.push(len, apply(sprite, $cpu_value));)*
            }

            /// Overwrites a slot with a sprite's values. Those that stay the same are not uploaded again.
            pub(super) fn write_values(&mut self, slot: usize, sprite: &Sprite) {
                let len = self.len();
                $(self.$required.put(slot, apply(sprite, $required_value));)*
                $($(self.$optional.write(len, slot, apply(sprite, $optional_value));)?)*
                $(self.$cpu.write(len, slot, apply(sprite, $cpu_value));)*
            }

            /// Every column that exists, whether the device has a copy of it or not.
            pub(super) fn all(&mut self) -> impl Iterator<Item = &mut dyn AnyColumn> {
                let own: [MaybeColumn<'_>; _] =
                    [$(Some(&mut self.$required),)* $(self.$optional.any(),)* $(self.$cpu.any(),)*];
                own.into_iter().chain(self.motions.iter_mut().flat_map(|motions| motions.columns().values())).flatten()
            }

            pub fn device_columns(&mut self) -> DeviceColumns<'_> {
                DeviceColumns {
                    own: OwnStreams { $($required: Some(&mut self.$required),)* $($optional: self.$optional.any(),)* },
                    motion: self.motions.as_deref_mut().map(Motions::columns).unwrap_or_default(),
                    defragmented: self.defragmented.as_ref(),
                }
            }

            /// The [bit](Stream::bit) of each stream that exists, among those that a group may lack.
            pub fn stream_bits(&self) -> u32 {
                let motions = self.motions.as_deref();
                0 $(| abi::when(self.$optional.exists(), Stream::$optional.bit()))*
                    $(| abi::when(motions.is_some_and(|motions| motions.$motion.exists()), Stream::$motion.bit()))*
            }
        }

        impl LiveStreams<u64> {
            /// How many words a slot takes in each live stream.
            pub const WIDTHS: Self = Self { $($required: words_in::<$required_type>(),)* };
        }

        impl DerivedStreams<u64> {
            /// How many words a slot takes in each derived stream, or zero if the group does not need the stream.
            pub fn widths(group: AnimatedGroup) -> Self {
                Self { $($derived: if apply(group, $is_needed) { words_in::<$derived_type>() } else { 0 },)* }
            }
        }

        /// The columns of a group's animations. A slot that is all zeros has no effect.
        #[derive(Default)]
        pub struct Motions { $($(#[$motion_doc])* pub $motion: OptionalColumn<$motion_type>,)* }

        /// One slot's values in all the columns of [`Motions`].
        #[derive(Default)]
        pub struct Motion { $(pub $motion: $motion_type,)* }

        impl Motions {
            pub fn columns(&mut self) -> MotionStreams<MaybeColumn<'_>> {
                MotionStreams { $($motion: self.$motion.any(),)* }
            }

            pub fn get(&self, slot: usize) -> Motion {
                Motion { $($motion: self.$motion.get(slot),)* }
            }

            /// Writes one slot of a group that has `len` slots.
            pub fn set(&mut self, len: usize, slot: usize, motion: Motion) {
                $(self.$motion.set(len, slot, motion.$motion);)*
            }
        }
    };
}
abi::stream_table!(columns);
