//! The stream table, which declares everything that a group stores for each sprite, and the records that hand those
//! streams to shaders.
//!
//! The table is a macro that passes its rows to another macro. Three of those read it: `records!` below,
//! `scene/store/streams.rs` for the CPU's columns, and `render/mirror/records.rs` to fill the records in.

use super::lights::LightRecord;
use super::motion::*;
use super::skeletons::{FadeRecord, OverrideList};
use super::structs::{Block, Extent};
use super::{Mut, Ref};

/// Passes the stream table to the macro `$reader`.
///
/// A row is `name: CpuType as ShaderType = |sprite| value`. The two types must have the same size, a multiple of four
/// bytes. The CPU's types and the closures are expanded only in `scene/store/streams.rs`, which imports what they name.
macro_rules! stream_table {
    ($reader:ident) => {
        $reader! {
            // Every group has these. An animated group also has a *live* copy of each, which the device rewrites in
            // every frame, and which `GroupRecord` then points to.
            required {
                positions: Vec2 as [f32; 2] = |sprite| sprite.position;
                /// Scale x, scale y, rotation and height.
                poses: Pose as [f32; 4] = |sprite| sprite.pose();
                images: ImageId as u32 = |sprite| sprite.image;
                /// Straight-alpha RGBA8.
                tints: Color as u32 = |sprite| sprite.tint;
                /// `STATE_` bits.
                states: u32 as u32 = |sprite| sprite.state();
            }
            // A group gets one of these with its first sprite whose value is `Some`; its other slots then hold zero.
            // Shaders must not read it unless `GroupRecord::streams` has the bit `HAS_<NAME>`,
            // or the sprite has a state bit that is set only together with the stream. A row without a value is no
            // field of a sprite, and stays when the sprite is replaced.
            optional {
                depths: f32 as f32 = |sprite| (sprite.depth != 0.0).then_some(sprite.depth);
                pivots: Vec2 as [f32; 2] = |sprite| sprite.pivot;
                /// Left, top, right and bottom, as fractions of the image.
                crops: [f32; 4] as [f32; 4] = |sprite| sprite.crop;
                extents: Extent as Extent = |sprite| sprite.fill.extent();
                /// A straight-alpha RGBA8 tint for each corner.
                corners: [Color; 4] as [u32; 4] = |sprite| sprite.corners;
                /// A straight-alpha RGBA8 colour that a glyph has in place of its text's, which then only fades it.
                inks: Color as u32 = |_| None;
                /// The fraction by which each channel of the tint is greater than its eight bits say. Only sprites of
                /// sRGB textures read it.
                tint_gains: Vec4 as [f32; 4];
                /// A material's id: its index in the low byte, and a tag in the next.
                materials: u32 as u32 = |sprite| sprite.material.map(MaterialId::to_word);
                /// A mesh's id.
                meshes: u32 as u32 = |sprite| sprite.mesh.map(MeshId::to_word);
                lights: LightRecord as LightRecord = |sprite| sprite.light.map(LightSource::record);
                /// The clip that a figure plays. Its `clip` counts from the skin's first `SkinClip`.
                figure_plays: PlayRecord as PlayRecord;
                figure_fades: FadeRecord as FadeRecord;
                figure_overrides: OverrideList as OverrideList;
                /// What the sprite's material reads as `f.data`.
                data: Vec4 as [f32; 4] = |sprite| (sprite.data != Vec4::ZERO).then_some(sprite.data);
                /// The same for the later places of a stack.
                data_1: Vec4 as [f32; 4] = |sprite| Some(sprite.stacked_data[0]).filter(|&data| data != Vec4::ZERO);
                data_2: Vec4 as [f32; 4] = |sprite| Some(sprite.stacked_data[1]).filter(|&data| data != Vec4::ZERO);
                data_3: Vec4 as [f32; 4] = |sprite| Some(sprite.stacked_data[2]).filter(|&data| data != Vec4::ZERO);
            }
            // These are optional too, and never leave the CPU.
            cpu_only {
                users: u64 = |sprite| (sprite.user != 0).then_some(sprite.user);
            }
            // Only the animation shaders read these, through `SourceRecord`. A slot of zeros does nothing.
            motion {
                /// Tweens of the position.
                moves: TweenRecord;
                /// Tweens of the scale.
                grows: TweenRecord;
                /// Tweens of the rotation.
                turns: TweenRecord;
                /// Tweens of the tint.
                fades: TweenRecord;
                /// Tweens of the data, for each place of a stack.
                data_tweens: DataTweenRecord;
                data_tweens_1: DataTweenRecord;
                data_tweens_2: DataTweenRecord;
                data_tweens_3: DataTweenRecord;
                flights: FlightRecord;
                /// A sprite's flipbook, or a node's rig.
                plays: PlayRecord;
                /// The index of a particle's emitter plus one, and the particle's index in the emitter's batch.
                particles: [u32; 2];
                /// The index of the parent node plus one, and a word of `LINK_` bits.
                links: [u32; 2];
            }
            // The animation shaders write these in every frame, and the CPU has no copy. The closure tells whether an
            // animated group needs the stream.
            derived {
                /// The columns of the matrix that a sprite inherits from its parent, or that a socket has from its bone.
                linears: [f32; 4] = |group| group.has_links && (!group.holds_nodes || group.has_meshes);
                /// The x, y and height by which a sprite with a parent sorts, and the index plus one of the node that
                /// is the foot of its sun shadow, or zero.
                sort_positions: [f32; 4] = |group| group.has_links && !group.holds_nodes;
                /// The live tint again, with 16 bits a channel, since the product of two faint tints needs more than 8.
                fine_tints: [u32; 2] = |group| group.mixes_tints;
                live_data: LiveDataRecord = |group| group.tweens_data;
                /// Each node with all that it inherits.
                worlds: WorldRecord = |group| group.holds_nodes;
            }
        }
    };
}
#[allow(unused_imports, reason = "the shader compiler includes this module without its other readers")]
pub(crate) use stream_table;

/// Defines `Stream`, and the records that hold the streams' addresses.
macro_rules! records {
    (
        required { $($(#[$required_doc:meta])* $required:ident: $_a:ty as $required_type:ty = $_b:expr;)* }
        optional { $($(#[$optional_doc:meta])* $optional:ident: $_c:ty as $optional_type:ty $(= $_d:expr)?;)* }
        cpu_only { $($_e:tt)* }
        motion { $($(#[$motion_doc:meta])* $motion:ident: $motion_type:ty;)* }
        derived { $($(#[$derived_doc:meta])* $derived:ident: $derived_type:ty = $_f:expr;)* }
    ) => {
        /// A stream that a group may lack.
        #[allow(non_camel_case_types, reason = "each has its row's name")]
        #[derive(Clone, Copy)]
        pub enum Stream { $($optional,)* $($motion,)* }

        impl Stream {
            /// Its bit in a record's `streams`, which shaders know as `HAS_<NAME>`.
            pub const fn bit(self) -> u32 {
                const { assert!([$(Self::$optional,)* $(Self::$motion,)*].len() <= u32::BITS as usize) };
                1 << self as u32
            }
        }

        /// The name and GLSL value of each `HAS_` constant.
        #[allow(dead_code, reason = "for the shader compiler")]
        pub fn defines() -> Vec<(String, String)> {
            let define = |name: &str, stream: Stream| (format!("HAS_{}", name.to_uppercase()), format!("{}u", stream.bit()));
            vec![$(define(stringify!($optional), Stream::$optional),)* $(define(stringify!($motion), Stream::$motion),)*]
        }

        const _: () = assert!(size_of::<GroupRecord>().is_multiple_of(16), "std430 needs it padded to 16 bytes");

        super::reflect::shared_structs! {
            /// An entry of the group table.
            struct GroupRecord {
                /// The columns of the group's 2x2 matrix.
                linear: [f32; 4],
                /// Left, top, right and bottom, after the transform.
                clip: [f32; 4],
                translation: [f32; 2],
                /// Straight-alpha RGBA8.
                tint: u32,
                /// `GROUP_` flags.
                flags: u32,
                /// Slots in each stream, holes included.
                len: u32,
                /// The `HAS_` bit of each stream that the group has.
                streams: u32,
                /// The id of its material or zero, and from `GROUP_DATA_SHIFT` on a bit for each place that has data.
                material: u32,
                /// It dims the group's lights. Its other sprites are faded by its `LayerRecord`.
                opacity: f32,
                $($(#[$required_doc])* $required: Ref<$required_type>,)*
                $($(#[$optional_doc])* $optional: Ref<$optional_type>,)*
                $($(#[$derived_doc])* $derived: Ref<$derived_type>,)*
                /// With `GROUP_BLOCKS`, one for each `BLOCK_SLOTS` slots.
                blocks: Mut<Block>,
            }

            /// Where the animation shaders write what an animated group's sprites are in this frame.
            struct LiveRecord {
                $($required: Mut<$required_type>,)*
            }

            /// An animated group: its own streams, those of its animations, and the ones that follow from them.
            struct SourceRecord {
                $($required: Ref<$required_type>,)*
                $($(#[$motion_doc])* $motion: Ref<$motion_type>,)*
                live: LiveRecord,
                $($derived: Mut<$derived_type>,)*
                /// Slots in each stream, holes included.
                len: u32,
                /// The `HAS_` bit of each stream that the group has.
                streams: u32,
            }
        }
    };
}
stream_table!(records);
