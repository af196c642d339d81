//! How a scene file spells lights and lighting. The library's types read and write that spelling themselves, so that an
//! editor can use it for a scene that has no file.

use crate::{Color, DirectionalLight, Error, LightShape, LightSource, Lighting, PassLighting, Result, Vec2};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::f32::consts::TAU;
use std::fmt;

/// The angle of a spot that names none, in radians.
const SPOT_ANGLE: f32 = 1.0;
/// The angle of a whole turn, as people round it.
const WIDEST_SPOT: f32 = 6.3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShapeName {
    Point,
    Spot,
    Image,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a light, such as {\"radius\": 120}")]
struct LightKeys {
    radius: f32,
    shape: Option<ShapeName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    angle: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    softness: Option<f32>,
    strength: Option<f32>,
    height: Option<f32>,
    size: Option<f32>,
    #[serde(default)]
    shadows: bool,
}

/// Refuses a number that is given and not from 0 to `most`.
fn check(what: &str, value: Option<f32>, most: f32) -> Result<(), String> {
    match value {
        Some(value) if !value.is_finite() => Err(format!("{what} is too large")),
        Some(value) if value < 0.0 => Err(format!("{what} cannot be negative, as {value} is")),
        Some(value) if value > most => Err(format!("{what} must be from 0 to {most}, not {value}")),
        _ => Ok(()),
    }
}

impl LightKeys {
    fn build(&self) -> Result<LightSource, String> {
        check("a light's `radius`", Some(self.radius), f32::MAX)?;
        check("a light's `strength`", self.strength, f32::MAX)?;
        check("a light's `height`", self.height.map(f32::abs), f32::MAX)?;
        check("a light's `size`", self.size, f32::MAX)?;
        check("a spot's `angle`, in radians,", self.angle, WIDEST_SPOT)?;
        check("a spot's `softness`", self.softness, 1.0)?;
        let has_cone = self.angle.is_some() || self.softness.is_some();
        let mut light = match self.shape.unwrap_or(if has_cone { ShapeName::Spot } else { ShapeName::Point }) {
            ShapeName::Spot => LightSource::spot(self.radius, self.angle.unwrap_or(SPOT_ANGLE).min(TAU)),
            _ if has_cone => return Err("only a light whose `shape` is \"spot\" has an `angle` or `softness`".into()),
            ShapeName::Point => LightSource::point(self.radius),
            ShapeName::Image => LightSource::image(self.radius),
        };
        if let LightShape::Spot { softness, .. } = &mut light.shape {
            *softness = self.softness.unwrap_or(*softness);
        }
        Ok(light
            .strength(self.strength.unwrap_or(light.strength))
            .height(self.height.unwrap_or(light.height))
            .size(self.size.unwrap_or(light.size))
            .shadows(self.shadows))
    }
}

/// Reads a scene file's `light`.
impl<'de> Deserialize<'de> for LightSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        LightKeys::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

/// Writes a scene file's `light`, with every key that applies to its shape.
impl Serialize for LightSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { shape, radius, strength, height, size, shadows } = *self;
        let [strength, height, size] = [strength, height, size].map(Some);
        let round = LightKeys { radius, shape: None, angle: None, softness: None, strength, height, size, shadows };
        let keys = match shape {
            LightShape::Point => LightKeys { shape: Some(ShapeName::Point), ..round },
            LightShape::Image => LightKeys { shape: Some(ShapeName::Image), ..round },
            LightShape::Spot { angle, softness } => {
                LightKeys { shape: Some(ShapeName::Spot), angle: Some(angle), softness: Some(softness), ..round }
            }
        };
        keys.serialize(serializer)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a directional light, such as {\"direction\": [1, 0.5]}")]
struct DirectionalKeys {
    direction: Vec2,
    color: Color,
    strength: f32,
    elevation: f32,
    shadows: bool,
}

impl From<DirectionalLight> for DirectionalKeys {
    fn from(DirectionalLight { color, strength, direction, elevation, shadows }: DirectionalLight) -> Self {
        Self { direction, color, strength, elevation, shadows }
    }
}

impl Default for DirectionalKeys {
    fn default() -> Self {
        DirectionalLight::new(Vec2::ZERO).into()
    }
}

/// Reads an entry of a scene file's `lighting.directional`.
impl<'de> Deserialize<'de> for DirectionalLight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let DirectionalKeys { direction, color, strength, elevation, shadows } =
            DirectionalKeys::deserialize(deserializer)?;
        let light = Self { color, strength, direction, elevation, shadows };
        light.check().map(|()| light).map_err(de::Error::custom)
    }
}

/// Writes an entry of a scene file's `lighting.directional`, with every key.
impl Serialize for DirectionalLight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        DirectionalKeys::from(*self).serialize(serializer)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "lighting, such as {\"ambient\": \"#202030\"}")]
struct LightingKeys {
    #[serde(skip_serializing)]
    hour: Option<f32>,
    ambient: Option<Color>,
    directional: Vec<DirectionalLight>,
}

impl LightingKeys {
    fn build(self) -> Result<Lighting> {
        check("the `hour`", self.hour, 24.0).map_err(Error::Value)?;
        if self.hour.is_some() && self.directional.iter().any(|light| light.shadows) {
            let cause = "only one directional light can cast shadows, and the sun or moon of the `hour` does";
            return Err(Error::Keys(cause.into()));
        }
        let outdoors = self.hour.map_or(Lighting::new(Color::BLACK), Lighting::at_hour);
        let directional = [self.directional, outdoors.directional].concat();
        let lighting = Lighting { ambient: self.ambient.unwrap_or(outdoors.ambient), directional };
        lighting.check().map(|()| lighting)
    }
}

/// Reads a scene file's `lighting`.
impl<'de> Deserialize<'de> for Lighting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        LightingKeys::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

/// Writes a scene file's `lighting`.
impl Serialize for Lighting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let directional = self.directional.clone();
        LightingKeys { hour: None, ambient: Some(self.ambient), directional }.serialize(serializer)
    }
}

/// The `lighting` of a file or a pass, which is `false` for none.
#[derive(Clone, Debug)]
pub struct LightingEntry(pub Option<Lighting>);

impl From<LightingEntry> for PassLighting {
    fn from(entry: LightingEntry) -> Self {
        entry.0.map_or(Self::Unlit, Self::Own)
    }
}

struct LightingVisitor;

impl<'de> Visitor<'de> for LightingVisitor {
    type Value = Option<Lighting>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("lighting, such as {\"ambient\": \"#202030\"}, or false")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
        if value { Err(E::invalid_value(de::Unexpected::Bool(true), &self)) } else { Ok(None) }
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
        Lighting::deserialize(MapAccessDeserializer::new(keys)).map(Some)
    }
}

impl<'de> Deserialize<'de> for LightingEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LightingVisitor).map(Self)
    }
}
