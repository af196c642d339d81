//! Lights, what they light, and their shadows.

mod sources;

use super::Rig;
