//! All that moves by itself: the records of it that the device turns into sprites in each frame.

mod clip_tables;
mod clips;
mod columns;
pub(crate) mod compute;
pub(crate) mod ease;
mod edit;
mod emitter;
mod lifetime;
mod nodes;
mod time;

pub use clip_tables::Clips;
pub use clips::{Bone, Flipbook, FlipbookId, Key, Play, Rig, RigId};
pub use columns::{MOTION_STREAMS, Motions};
pub use compute::{Agent, Compute, ComputeMut, Field, Reading};
pub use ease::{Curve, Ease};
pub use edit::{NodeMut, Tween};
pub use emitter::{Emitter, Emitters, Spawn};
pub use lifetime::Lifetimes;
pub use nodes::{Handle, NodeId, Nodes, Parent};
pub use time::{ticks, words};
