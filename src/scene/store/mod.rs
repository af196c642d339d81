//! The sprites: their groups, the columns that hold them, and the handles that find them.
//!
//! Each group stores each *stream* of `abi/streams.rs` as one column, in creation order. A column remembers which of
//! its slots the device lacks.

pub mod batch;
pub mod column;
pub mod columns;
pub mod dirty;
pub mod edit;
pub mod feature_counts;
pub mod fill;
pub mod group;
pub mod groups;
mod growth;
pub mod handles;
pub mod light_source;
pub mod live_mask;
pub mod masks;
pub mod mesh_uses;
mod once;
pub mod optional;
pub mod owner;
#[cfg(feature = "bevy")]
pub mod ranks;
pub mod reserve;
pub mod slab;
pub mod slices;
mod spare;
pub mod sprite;
pub mod streams;
pub mod translucency;
