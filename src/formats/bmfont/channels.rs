//! What the channels of a font's pages hold.

use image::RgbaImage;

/// How a page holds its glyphs.
#[derive(Clone, Copy, PartialEq)]
pub enum Channels {
    Colors,
    /// Coverage or distance, in this channel.
    Channel(usize),
    /// In this channel, the lower half of the values is a black outline, and the upper half the glyph over it.
    Encoded(usize),
    /// The glyph in one channel, and its black outline in another.
    Outlined {
        glyph: usize,
        outline: usize,
    },
}

impl Channels {
    /// Interprets what the font declares of red, green, blue and alpha: each holds the glyph (0), its outline (1), both
    /// (2), zero (3) or one (4). Returns `None` if the page can be used as a picture as it is.
    pub fn declared(channels @ [red, green, blue, alpha]: [u8; 4]) -> Option<Self> {
        let with = |what| channels.iter().position(|&holds| holds == what);
        match (with(0), with(1), with(2)) {
            _ if alpha < 2 || alpha != 3 && [red, green, blue] == [0; 3] => None,
            (_, _, Some(both)) => Some(Self::Encoded(both)),
            (Some(glyph), Some(outline), _) => Some(Self::Outlined { glyph, outline }),
            (glyph, outline, _) => glyph.or(outline).map(Self::Channel),
        }
    }

    /// Guesses from a page's pixels. `distances` is the type of the font's distance field, if it has one.
    pub fn of(page: &RgbaImage, distances: Option<&str>) -> Self {
        let opaque = page.pixels().all(|pixel| pixel[3] == 255);
        match distances {
            Some("msdf" | "mtsdf") => Self::Colors,
            Some(_) if !opaque => Self::Channel(3),
            // Eight-bit pages load as grey.
            _ if opaque && page.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]) => Self::Channel(0),
            _ => Self::Colors,
        }
    }

    /// Converts a page's pixel to a straight-alpha colour, or in a distance-field font, to three distances.
    pub fn decode(self, pixel: [u8; 4], distances: bool) -> [u8; 4] {
        match self {
            Self::Colors if distances => [pixel[0], pixel[1], pixel[2], 255],
            Self::Colors => pixel,
            Self::Channel(c) if distances => [pixel[c], pixel[c], pixel[c], 255],
            Self::Encoded(c) => {
                let grey = (2 * u16::from(pixel[c])).saturating_sub(255) as u8;
                [grey, grey, grey, pixel[c].saturating_mul(2)]
            }
            Self::Outlined { glyph: c, outline } => [pixel[c], pixel[c], pixel[c], pixel[c].max(pixel[outline])],
            Self::Channel(c) => [255, 255, 255, pixel[c]],
        }
    }
}
