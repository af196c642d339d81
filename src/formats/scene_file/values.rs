//! Values that a scene file spells in its own way.

use crate::{Color, Vec2, Vec4};
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, IntoDeserializer, SeqAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

/// A list, or one value that stands for it: `2` for `[2, 2]`, and `"hud"` for `["hud"]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneOr<L>(pub L);

/// Two numbers, which may be given as one.
pub type Pair = OneOr<[f32; 2]>;

impl From<Pair> for Vec2 {
    fn from(pair: Pair) -> Self {
        pair.0.into()
    }
}

/// A list that one value can stand for.
pub trait FromOne: de::DeserializeOwned {
    type Item: de::DeserializeOwned;

    fn of_one(item: Self::Item) -> Self;
}

impl<T: Copy + de::DeserializeOwned, const N: usize> FromOne for [T; N]
where
    Self: de::DeserializeOwned,
{
    type Item = T;

    fn of_one(item: T) -> Self {
        [item; N]
    }
}

impl<T: de::DeserializeOwned> FromOne for Vec<T> {
    type Item = T;

    fn of_one(item: T) -> Self {
        vec![item]
    }
}

struct OneOrVisitor<L>(PhantomData<L>);

/// Defines a visitor's methods for values that are not lists.
macro_rules! visit_one {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E: de::Error>(self, value: $type) -> Result<L, E> {
            L::Item::deserialize(value.into_deserializer()).map(L::of_one)
        })*
    };
}

impl<'de, L: FromOne> Visitor<'de> for OneOrVisitor<L> {
    type Value = L;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list, or one of its values")
    }

    visit_one!(visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<L, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list))
    }
}

impl<'de, L: FromOne> Deserialize<'de> for OneOr<L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrVisitor(PhantomData)).map(Self)
    }
}

/// An integer, which programs that write JSON also spell `3.0`.
#[derive(Clone, Copy, Default)]
pub struct Whole<T>(pub T);

impl<'de, T: TryFrom<i128>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let spelled_with_point = || number.as_f64().filter(|value| value.fract() == 0.0).map(|value| value as i128);
        let whole = number.as_i128().or_else(spelled_with_point);
        let whole = whole.ok_or_else(|| de::Error::custom(format_args!("{number} is not a whole number")))?;
        T::try_from(whole).map(Self).map_err(|_| de::Error::custom(format_args!("{number} is out of range")))
    }
}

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

/// The left, top, right and bottom of a part of an image, as fractions from 0 to 1.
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

/// Four numbers for a shader, written as one number, a list of up to four, or a colour. Missing ones are zero.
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
