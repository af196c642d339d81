//! Values that a scene file spells in its own way.

use crate::{Color, Vec4};
use serde::Deserialize;

/// A count of pixels, which programs that write JSON also spell `320.0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Pixels(pub u32);

impl TryFrom<f64> for Pixels {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(Self(number as u32)).filter(|whole| f64::from(whole.0) == number);
        whole.ok_or_else(|| format!("{number} is not a whole number of pixels from 0 to {}", u32::MAX))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "[f32; 4]")]
pub struct Crop(pub [f32; 4]);

impl TryFrom<[f32; 4]> for Crop {
    type Error = String;

    fn try_from(edges @ [left, top, right, bottom]: [f32; 4]) -> Result<Self, String> {
        let sound = [0.0, left, right, 1.0].is_sorted() && [0.0, top, bottom, 1.0].is_sorted();
        sound
            .then_some(Self(edges))
            .ok_or_else(|| format!("crop {edges:?} is not left, top, right and bottom, from 0 to 1"))
    }
}

/// Four numbers for a material.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Numbers(pub Vec4);

impl TryFrom<serde_json::Value> for Numbers {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        if let Some(text) = value.as_str() {
            return text.parse::<Color>().map(|color| Self(color.into())).map_err(|error| error.to_string());
        }
        let list = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let part = |index: usize| list.get(index).map_or(Some(0.0), serde_json::Value::as_f64);
        match [0, 1, 2, 3].map(part) {
            [Some(x), Some(y), Some(z), Some(w)] if list.len() <= 4 => {
                Ok(Self([x, y, z, w].map(|part| part as f32).into()))
            }
            _ => Err(format!("{value} is not a number, a list of up to four, or a colour")),
        }
    }
}
