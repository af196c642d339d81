//! What a user can choose about how frames are drawn.

use super::Budgets;
use crate::{Color, Raster, abi};

/// Which sprites are dropped before drawing. The picture is the same, to the byte, with each. The tiled
/// rasteriser passes over hidden sprites by itself, so for it all but `Off` are alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Culling {
    /// Drops sprites that are out of view, and hidden ones for as long as looking for them pays.
    #[default]
    Auto,
    /// Drops sprites that are out of view, and looks for hidden ones in every frame.
    Occlusion,
    /// Drops only sprites that are out of view.
    View,
    /// Drops no sprite.
    Off,
}

/// How finely the indirect rasteriser blends. The tiled one always blends in 32-bit floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Blends finely enough that any number of faint layers add up. A pass that may have such layers blends in an
    /// image of 16 or 32 bits a channel, which is then rounded into the target once.
    #[default]
    Fine,
    /// Blends in the target's own format. That is faster, but a layer that changes a pixel by under half a level is
    /// lost.
    Target,
}

/// What the lit passes show on the screen, for finding out why they look as they do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightView {
    /// Their pictures.
    #[default]
    Off,
    /// The light that reaches the ground at each pixel, as a white floor would show it.
    LightMap,
    /// The alpha of the groups that [block light](crate::Group::blocks_light), as the shadows see it, in white on black.
    Blockers,
}

/// A renderer's settings. They may change between any two frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Which sprites are dropped before drawing.
    pub culling: Culling,
    /// The rasteriser of passes that name none.
    pub raster: Raster,
    /// How finely the indirect rasteriser blends.
    pub precision: Precision,
    /// Limits whose crossing is reported.
    pub budgets: Budgets,
    /// Shows how many fragments each pixel of the screen takes, in the colours of [`Settings::heat`]. The indirect draw
    /// does the counting, whichever rasteriser is chosen.
    pub overdraw: bool,
    /// Shows the light map or the blockers in place of each lit pass's picture and effects. `overdraw` comes before it.
    pub light_view: LightView,
    /// Draws each pass as if it had no [lighting](crate::Scene::lighting), to see or to time a scene without it.
    pub unlit: bool,
    /// Hatches the sprites that are [selected](crate::Sprite::selected).
    pub highlight: bool,
    /// Draws only the sprites that would be drawn with the frame's camera where it was when this was set, so that you
    /// can move away and see what culling drops. Passes with a camera of their own are not affected.
    pub freeze_culling: bool,
    /// Times each compute dispatch, for [`Headless::dispatch_times`](crate::Headless::dispatch_times), benchmark
    /// records and Tracy. The timestamps slow a frame a little, so leave it off to measure whole frames.
    pub time_dispatches: bool,
}

impl Settings {
    /// The colour that [`Self::overdraw`] gives a pixel of this many fragments: red at 8, yellow at 64, white at 255.
    pub fn heat(fragments: u8) -> Color {
        let levels = [abi::HEAT_RED, abi::HEAT_GREEN, abi::HEAT_BLUE];
        let [red, green, blue] = levels.map(|levels| fragments.saturating_mul(levels as u8));
        Color::rgb(red, green, blue)
    }
}
