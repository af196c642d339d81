//! Eight-bit sRGB colours, their conversions, and their text form.

use crate::Error;
use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// An sRGB colour with straight alpha. It parses from `#rrggbb` and `#rrggbbaa`.
#[repr(C, align(4))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color {
    /// The red channel.
    pub r: u8,
    /// The green channel.
    pub g: u8,
    /// The blue channel.
    pub b: u8,
    /// The opacity, where 255 is opaque.
    pub a: u8,
}

impl Color {
    /// Opaque white, the tint that changes nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Fully transparent black.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with straight alpha.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// The same colour at another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// Red, green and blue times alpha, and alpha, each from 0 to 1.
    pub fn premultiplied(self) -> [f32; 4] {
        [self.r, self.g, self.b, 255].map(|channel| f32::from(channel) * f32::from(self.a) / (255.0 * 255.0))
    }

    /// Red, green and blue in linear light times alpha, and alpha, each from 0 to 1.
    pub fn premultiplied_linear(self) -> [f32; 4] {
        let [r, g, b, a] = Vec4::from(self).to_array();
        let [r, g, b] = [r, g, b].map(|channel| to_linear(channel) * a);
        [r, g, b, a]
    }

    /// The colour that is `t` of the way to another, as a tint's tween shows it. The encoded values are mixed as if both
    /// were premultiplied, so that a transparent end lends the mix no hue. `t` may overshoot.
    ///
    /// ```
    /// # use throng::Color;
    /// assert_eq!(Color::BLACK.lerp(Color::WHITE, 0.2), Color::rgb(51, 51, 51));
    /// assert_eq!(Color::WHITE.lerp(Color::TRANSPARENT, 0.8), Color::WHITE.with_alpha(51));
    /// ```
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        // `mix_colors` in `motion.glsl` is the device's side of this.
        let from = Vec4::from(self);
        let to = Vec4::from(other);
        let alpha = from.w + (to.w - from.w) * t;
        if alpha <= 0.0 {
            return if self.a > other.a { self } else { other }.with_alpha(0);
        }
        Self::nearest(from.lerp(to, t * to.w / alpha).with_w(alpha))
    }

    /// The colour nearest to red, green, blue and straight alpha, each of which is clamped to between 0 and 1.
    pub(crate) fn nearest(channels: Vec4) -> Self {
        let [r, g, b, a] = channels.to_array().map(|channel| (channel * 255.0).round() as u8);
        Self { r, g, b, a }
    }
}

/// Converts an sRGB channel, from 0 to 1, to linear light.
pub fn to_linear(srgb: f32) -> f32 {
    if srgb < 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Converts a channel in linear light, from 0 to 1, to sRGB.
pub fn to_srgb(linear: f32) -> f32 {
    if linear < 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Red, green, blue and straight alpha, each from 0 to 1.
impl From<Color> for Vec4 {
    fn from(Color { r, g, b, a }: Color) -> Self {
        Self::from([r, g, b, a].map(f32::from)) / 255.0
    }
}

/// A pixel of an [`RgbaImage`](crate::RgbaImage), for pictures that are made in code.
///
/// ```
/// use throng::{Color, RgbaImage};
///
/// let fade = RgbaImage::from_fn(256, 1, |x, _| Color::rgb(1, 2, 3).with_alpha(x as u8).into());
/// assert_eq!(fade[(40, 0)].0, [1, 2, 3, 40]);
/// ```
impl From<Color> for image::Rgba<u8> {
    fn from(Color { r, g, b, a }: Color) -> Self {
        Self([r, g, b, a])
    }
}

impl std::str::FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let [r, g, b, a] = match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => (rgb << 8 | 255).to_be_bytes(),
            Some((8, Ok(rgba))) => rgba.to_be_bytes(),
            _ => return Err(Error::Value(format!("{text:?} is not a colour: write #rrggbb or #rrggbbaa"))),
        };
        Ok(Self { r, g, b, a })
    }
}

/// Writes the colour as `#rrggbbaa`.
impl From<Color> for String {
    fn from(Color { r, g, b, a }: Color) -> Self {
        format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
    }
}

impl TryFrom<String> for Color {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}
