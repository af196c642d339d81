//! What a user can choose about how frames are drawn.

use super::Budgets;
use crate::Raster;

/// Which sprites are dropped before drawing. The picture is the same, to the byte, with each. The tiled
/// rasteriser passes over hidden sprites by itself, so for it the first three are alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Culling {
    /// Those out of view, and those hidden behind others for as long as looking for them pays.
    #[default]
    Auto,
    /// Those out of view, and in every frame those hidden behind others.
    Occlusion,
    /// Those out of view.
    View,
    /// None.
    Off,
}

/// A renderer's settings. They may change between any two frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Which sprites are dropped before drawing.
    pub culling: Culling,
    /// The rasteriser of passes that name none.
    pub raster: Raster,
    /// Limits whose crossing is reported.
    pub budgets: Budgets,
}
