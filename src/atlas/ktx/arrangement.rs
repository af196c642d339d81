//! A file's swizzle and orientation, which are applied to its texels as it is read.

use super::{Reader, Result};
use image::{RgbaImage, imageops};

/// What a letter of a swizzle may be: one of a texel's channels, or a constant.
const SOURCES: &str = "rgba01";

#[derive(Clone, Copy, PartialEq)]
pub struct Arrangement {
    /// For red, green, blue and alpha, the index in [`SOURCES`] of what it shows.
    swizzle: [usize; 4],
    runs_left: bool,
    runs_up: bool,
}

impl Arrangement {
    /// The arrangement of a file that is drawn as it is stored.
    pub const AS_STORED: Self = Self { swizzle: [0, 1, 2, 3], runs_left: false, runs_up: false };

    pub fn of(reader: &Reader<'_>) -> Result<Self> {
        let mut arrangement = Self::AS_STORED;
        for (key, value) in reader.key_value_data() {
            let value = String::from_utf8_lossy(value);
            let value = value.trim_end_matches('\0');
            match (key, value.as_bytes()) {
                (_, []) => {}
                ("KTXswizzle", _) => {
                    let sources: Option<Vec<_>> = value.chars().map(|letter| SOURCES.find(letter)).collect();
                    let wrong = || format!("{key} is {value:?}, not four letters of {SOURCES:?}");
                    arrangement.swizzle = sources.and_then(|sources| sources.try_into().ok()).ok_or_else(wrong)?;
                }
                ("KTXorientation", [across @ (b'r' | b'l'), rest @ ..]) if matches!(rest, [] | [b'd' | b'u', ..]) => {
                    arrangement.runs_left = *across == b'l';
                    arrangement.runs_up = rest.starts_with(b"u");
                }
                ("KTXorientation", _) => return Err(format!("{key} is {value:?}, not r or l and then d or u").into()),
                _ => {}
            }
        }
        Ok(arrangement)
    }

    pub fn apply(self, picture: &mut RgbaImage) {
        if self.swizzle != Self::AS_STORED.swizzle {
            for texel in picture.pixels_mut() {
                let [red, green, blue, alpha] = texel.0;
                texel.0 = self.swizzle.map(|source| [red, green, blue, alpha, 0, 255][source]);
            }
        }
        if self.runs_left {
            imageops::flip_horizontal_in_place(picture);
        }
        if self.runs_up {
            imageops::flip_vertical_in_place(picture);
        }
    }
}
