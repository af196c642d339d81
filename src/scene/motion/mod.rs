//! Everything that moves by itself: tweens, emitters, nodes and compute steps. The scene keeps their records, and the
//! device evaluates those in each frame.

pub mod compute;
pub mod ease;
mod edit;
mod emitter;
mod lifetime;
mod nodes;
pub mod now;
pub mod time;

pub use compute::{Agent, Compute, ComputeMut, Field, Reading};
pub use ease::{Curve, Ease};
pub use edit::{NodeMut, Tween};
pub use emitter::{Emitter, Emitters, Spawn};
pub use lifetime::Lifetimes;
pub use nodes::{Handle, NodeId, Nodes, Parent};
