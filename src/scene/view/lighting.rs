//! The light that falls on everything: ambient and directional.

use super::effect::{STRONGEST, check_range};
use crate::scene::store::groups::GroupEntry;
use crate::scene::{Color, LightCounts, Pass, Scene};
use crate::{Error, Result, abi};
use glam::{Vec2, Vec3, Vec4};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// Turns lights on, as [`Scene::lighting`], and holds those that have no position.
///
/// ```
/// # use throng::{Color, DirectionalLight, Lighting, Scene};
/// # let mut scene = Scene::new();
/// let moon = DirectionalLight::new([1.0, 0.5]).color(Color::rgb(40, 50, 80));
/// scene.lighting = Some(Lighting::new(Color::rgb(32, 32, 48)).directional(moon));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// Multiplies the colours that no other light reaches, as a tint does. Its alpha dims it.
    pub ambient: Color,
    /// The lights that are infinitely far away.
    pub directional: Vec<DirectionalLight>,
}

/// A light that is the same everywhere, as the sun's or the moon's is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DirectionalLight {
    /// Its colour, whose alpha dims it. It is white at first.
    pub color: Color,
    /// Multiplies the colour. It is 1 at first, and may be up to 1,000.
    pub strength: f32,
    /// The way in which it travels along the ground, of any length. Zero is a light straight above.
    pub direction: Vec2,
    /// Its angle above the horizon, from 0 to π/2 radians. It is π/4 at first.
    pub elevation: f32,
    /// Whether the sprites that [stand in it](field@crate::Group::sun_shadows) cast shadows on the ground. It is false at
    /// first, and may be true for one of a [`Lighting`]'s lights only.
    pub shadows: bool,
}

/// Which lighting a pass has.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum PassLighting {
    /// That of the [scene](Scene::lighting).
    #[default]
    Scene,
    /// None: its sprites have their own colours, and its lights do nothing.
    Unlit,
    /// Its own, whether or not the scene has any.
    Own(Lighting),
}

impl From<Lighting> for PassLighting {
    fn from(lighting: Lighting) -> Self {
        Self::Own(lighting)
    }
}

impl DirectionalLight {
    /// A white light that travels this way along the ground.
    pub fn new(direction: impl Into<Vec2>) -> Self {
        Self { color: Color::WHITE, strength: 1.0, direction: direction.into(), elevation: FRAC_PI_4, shadows: false }
    }

    builders! {
        /// Sets the colour.
        color(color: Color) => color = color;
        /// Sets the factor of the colour.
        strength(strength: f32) => strength = strength;
        /// Sets the angle above the horizon, in radians.
        elevation(radians: f32) => elevation = radians;
        /// Sets whether it casts [shadows](field@Self::shadows).
        shadows(casts: bool) => shadows = casts;
    }

    /// Whether it adds any light.
    pub(crate) fn shines(&self) -> bool {
        self.strength > 0.0 && self.color.premultiplied()[..3] != [0.0; 3]
    }

    /// The unit vector towards it, as x, y and height.
    fn toward(&self) -> Vec3 {
        let (sin, cos) = self.elevation.sin_cos();
        self.direction.try_normalize().map_or(Vec3::Z, |level| (-level * cos).extend(sin))
    }

    /// Adds it to a colour and a direction of an [`abi::LightingRecord`].
    fn add_to(&self, color: &mut [f32; 4], direction: &mut [f32; 4]) {
        let own = Vec4::from(self.color.premultiplied()).with_w(0.0) * self.strength;
        *color = (Vec4::from(*color) + own).into();
        *direction = (Vec4::from(*direction) + self.toward().extend(1.0) * (own.element_sum() / 3.0)).into();
    }

    pub(crate) fn check(&self) -> Result<()> {
        if !self.direction.is_finite() {
            return Err(Error::Value(format!("a light's direction must be finite, not {}", self.direction)));
        }
        check_range("a light's strength", self.strength, STRONGEST)?;
        check_range("a light's elevation in radians", self.elevation, FRAC_PI_2)
    }
}

impl Lighting {
    /// Lighting with this ambient colour, and no directional light.
    pub const fn new(ambient: Color) -> Self {
        Self { ambient, directional: Vec::new() }
    }

    /// Adds a directional light.
    #[must_use]
    pub fn directional(mut self, light: DirectionalLight) -> Self {
        self.directional.push(light);
        self
    }

    /// The directional light that casts shadows.
    pub(crate) fn sun(&self) -> Option<&DirectionalLight> {
        self.directional.iter().find(|light| light.shadows)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let mut casting = (0..self.directional.len()).filter(|&index| self.directional[index].shadows);
        if let (Some(first), Some(second)) = (casting.next(), casting.next()) {
            let cause = format!("only one directional light can cast shadows, and the one at index {first} does");
            return Err(Error::Value(cause).at(format!("lighting.directional[{second}]")));
        }
        let mut lights = self.directional.iter().enumerate();
        lights.try_for_each(|(index, light)| {
            light.check().map_err(|error| error.at(format!("lighting.directional[{index}]")))
        })
    }

    /// What shaders see of it, without a light map.
    pub(crate) fn record(&self) -> abi::LightingRecord {
        let mut record = abi::LightingRecord { ambient: self.ambient.premultiplied(), ..Default::default() };
        for light in &self.directional {
            if light.shadows {
                light.add_to(&mut record.sun_color, &mut record.sun_direction);
            } else {
                light.add_to(&mut record.distant_color, &mut record.distant_direction);
            }
        }
        record
    }
}

/// What a pass's groups ask of its light map.
#[derive(Clone, Copy, Default)]
pub struct PassLights {
    pub counts: LightCounts,
    /// Whether any group blocks light. Otherwise no light is counted as casting shadows.
    pub has_blockers: bool,
    /// Whether any lit group has sprites that stand, whatever the camera.
    pub has_standing: bool,
}

impl GroupEntry {
    /// Whether it has any sprite that is not a light.
    pub(in crate::scene) fn has_drawn_sprites(&self) -> bool {
        self.columns.live() > self.columns.feature_counts.lights().all as usize
    }
}

impl Scene {
    /// The groups that a pass draws, and if `with_hidden`, those that it would draw if they were visible.
    pub(in crate::scene) fn groups_drawn_by(
        &self,
        pass: &Pass,
        with_hidden: bool,
    ) -> impl Iterator<Item = &GroupEntry> {
        let groups = pass.groups.indices(self.groups.slab.extent() as u32).map(|index| &self.groups.slab[index]);
        groups.filter(move |entry| (entry.group.visible || with_hidden) && !entry.mask_links.is_mask)
    }

    /// Sums up those groups.
    pub(in crate::scene) fn lights_of(&self, pass: &Pass, with_hidden: bool) -> PassLights {
        let mut lights = PassLights::default();
        for entry in self.groups_drawn_by(pass, with_hidden) {
            let (group, counts) = (&entry.group, &entry.columns.feature_counts);
            lights.counts = lights.counts.and(counts.lights());
            lights.has_blockers |= group.casts_shadows() && (with_hidden || entry.has_drawn_sprites());
            lights.has_standing |= group.lit && group.screen.is_none() && counts.has_standing();
        }
        if !lights.has_blockers {
            lights.counts.with_shadows = 0;
        }
        lights
    }

    /// A pass's own lighting, or else the one that it takes from the scene.
    pub(in crate::scene) fn lighting_of<'a>(&'a self, pass: &'a Pass) -> Option<&'a Lighting> {
        match &pass.lighting {
            PassLighting::Scene => self.lighting.as_ref(),
            PassLighting::Unlit => None,
            PassLighting::Own(lighting) => Some(lighting),
        }
    }
}
