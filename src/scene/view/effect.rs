//! Post effects as plain data, and which groups of a pass they cover.

use super::lut::Lut;
use crate::scene::store::groups::GroupEntry;
use crate::scene::{Clear, MaterialId, Pass, Scene, Selection};
use crate::{Error, Result, limits};
use glam::Vec4;

/// A change to the picture of the world, which is made before the HUD is drawn over it. Effects are listed in
/// [`Scene::effects`] or [`Pass::effects`], and applied in order.
///
/// ```
/// use throng::{Bloom, Effect, Lut, Scene, Vec3};
///
/// let dusk = Lut::from_fn(17, |color| color * Vec3::new(1.0, 0.85, 0.9))?;
/// let mut scene = Scene::new();
/// scene.effects = vec![Bloom::new().threshold(0.8).into(), Effect::blur(2.0), Effect::grade(dusk)];
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Bright pixels glow.
    Bloom(Bloom),
    /// A Gaussian blur.
    Blur {
        /// The standard deviation in pixels, as in CSS, from 0 to 4,096.
        radius: f32,
    },
    /// Each colour is looked up in a table.
    Grade {
        /// The table.
        lut: Lut,
        /// How far colours move towards the table's, from 0 to 1.
        strength: f32,
    },
    /// A material colours the picture, as it would a sprite that fills the viewport and shows that picture.
    Material {
        /// The material.
        material: MaterialId,
        /// What the material gets as the sprite's data.
        data: Vec4,
    },
}

/// The settings of [`Effect::Bloom`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a bloom, such as {\"threshold\": 0.8}")]
#[non_exhaustive]
pub struct Bloom {
    /// A pixel glows if its brightest channel is above this. The value is encoded as sRGB, so 1 is white.
    pub threshold: f32,
    /// How far above the threshold a pixel must be to glow fully. A wide knee keeps moving edges from flickering.
    pub knee: f32,
    /// How much of a glowing pixel's light is added around it.
    pub intensity: f32,
    /// About how far the glow reaches, in pixels, from 0 to 4,096.
    pub radius: f32,
}

impl Bloom {
    /// A wide glow around what is nearly white or fully saturated.
    pub const fn new() -> Self {
        Self { threshold: 0.6, knee: 0.4, intensity: 0.6, radius: 128.0 }
    }

    builders! {
        /// Sets the brightness above which a pixel glows.
        threshold(threshold: f32) => threshold = threshold;
        /// Sets how far above the threshold a pixel must be to glow fully.
        knee(knee: f32) => knee = knee;
        /// Sets how much of a glowing pixel's light is added around it.
        intensity(intensity: f32) => intensity = intensity;
        /// Sets about how far the glow reaches, in pixels.
        radius(pixels: f32) => radius = pixels;
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Bloom> for Effect {
    fn from(bloom: Bloom) -> Self {
        Self::Bloom(bloom)
    }
}

impl Effect {
    /// A bloom with the default settings.
    pub const fn bloom() -> Self {
        Self::Bloom(Bloom::new())
    }

    /// A Gaussian blur with this standard deviation in pixels.
    pub const fn blur(radius: f32) -> Self {
        Self::Blur { radius }
    }

    /// A colour grade at full strength.
    pub const fn grade(lut: Lut) -> Self {
        Self::Grade { lut, strength: 1.0 }
    }

    /// A material whose data is zero.
    pub const fn material(material: MaterialId) -> Self {
        Self::Material { material, data: Vec4::ZERO }
    }

    /// Whether its settings are known to change nothing. A frame leaves such an effect out.
    pub(crate) fn is_neutral(&self) -> bool {
        match self {
            Self::Bloom(bloom) => bloom.intensity == 0.0 || bloom.radius == 0.0,
            Self::Blur { radius } => *radius == 0.0,
            Self::Grade { lut, strength } => *strength == 0.0 || lut.is_identity(),
            Self::Material { .. } => false,
        }
    }

    pub(super) fn material_id(&self) -> Option<MaterialId> {
        if let Self::Material { material, .. } = self { Some(*material) } else { None }
    }
}

/// The greatest radius of a blur or bloom, in pixels.
const WIDEST: f32 = 4096.0;
/// The greatest of a bloom's other settings. Light that is multiplied by it stays far from overflowing a float.
pub(super) const STRONGEST: f32 = 1000.0;

pub(super) fn check_range(what: &str, value: f32, most: f32) -> Result<()> {
    if (0.0..=most).contains(&value) {
        return Ok(());
    }
    Err(Error::Value(format!("{what} must be from 0 to {most}, not {value}")))
}

/// Where the effects of a pass come among its groups.
#[derive(Clone, Copy, Default)]
pub struct WorldEnd {
    /// The place in the drawing order of the last visible group that is not a HUD, if there is one.
    pub last_group: Option<(i32, u64)>,
    /// Whether any sprite is drawn after that group.
    pub has_hud: bool,
}

impl Scene {
    /// Fails if a list of effects is too long, or one of them has a wrong value or material.
    pub(in crate::scene) fn check_effects(&self, effects: &[Effect]) -> Result<()> {
        Error::check_limit("effects in a list", effects.len(), limits::EFFECTS)?;
        let check = |(index, effect)| self.check_effect(effect).map_err(|error| error.at(format!("effects[{index}]")));
        effects.iter().enumerate().try_for_each(check)
    }

    pub(crate) fn check_effect(&self, effect: &Effect) -> Result<()> {
        match *effect {
            Effect::Bloom(Bloom { threshold, knee, intensity, radius }) => {
                check_range("a bloom's threshold", threshold, STRONGEST)?;
                check_range("a bloom's knee", knee, STRONGEST)?;
                check_range("a bloom's intensity", intensity, STRONGEST)?;
                check_range("a bloom's radius", radius, WIDEST)
            }
            Effect::Blur { radius } => check_range("a blur's radius", radius, WIDEST),
            Effect::Grade { strength, .. } => check_range("a grade's strength", strength, 1.0),
            Effect::Material { data, .. } if !data.is_finite() => {
                Err(Error::Value(format!("an effect's data must be finite, not {data}")))
            }
            Effect::Material { material, .. } if self.materials.get(material)?.has_matching_map() => {
                Err(Error::WrongKind("an effect has no image of an atlas, so its material cannot match one".into()))
            }
            Effect::Material { material, .. } if !self.materials.get(material)?.members.is_empty() => {
                Err(Error::WrongKind("a stack of materials is no effect: list each of its members as one".into()))
            }
            Effect::Material { .. } => Ok(()),
        }
    }

    /// The effects that a pass lists, or else those that it takes from the scene.
    pub(in crate::scene) fn effects_of<'a>(&'a self, pass: &'a Pass) -> &'a [Effect] {
        // A pass that only lays a HUD over the screen would apply the effects to the earlier passes a second time.
        let is_overlay = || pass.clear == Clear::Keep && self.world_end(&pass.groups).last_group.is_none();
        match &pass.effects {
            Some(own) => own,
            None if self.effects.is_empty() || pass.target.is_some() || is_overlay() => &[],
            None => &self.effects,
        }
    }

    pub(in crate::scene) fn world_end(&self, selection: &Selection) -> WorldEnd {
        let nodes = self.nodes.group.map(|group| group.index());
        let (mut last_group, mut last_hud) = (None, None);
        for index in selection.indices(self.groups.slab.extent() as u32).filter(|&index| Some(index) != nodes) {
            let entry @ GroupEntry { group, serial, columns, mask_links, .. } = &self.groups.slab[index];
            // The entry of a removed group has a serial of zero.
            let is_drawn = *serial != 0 && group.visible && !mask_links.is_mask;
            if is_drawn && (group.screen.is_none() || columns.live() > 0) {
                let last = if group.screen.is_none() { &mut last_group } else { &mut last_hud };
                *last = Some(entry.draw_order()).max(*last);
            }
        }
        WorldEnd { last_group, has_hud: last_hud > last_group }
    }
}
