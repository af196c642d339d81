//! The options that vary a scene.

use clap::Args;
use std::path::PathBuf;
use throng::formats::{Art, Loader};
use throng::{Result, demos};

/// Reads `500000`, `500k`, `1.5M` or `2G`.
pub fn amount(text: &str) -> Result<usize, String> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let scale = match &text[digits.len()..] {
        "" => Some(1.0),
        "k" | "K" => Some(1e3),
        "m" | "M" => Some(1e6),
        "g" | "G" => Some(1e9),
        _ => None,
    };
    let number = digits.replace('_', "").parse::<f64>().ok().zip(scale).map(|(number, scale)| number * scale);
    let whole = number.filter(|number| *number >= 0.0 && (number - number.round()).abs() < 1e-3);
    whole
        .map(|number| number.round() as usize)
        .ok_or_else(|| "expected a whole number, such as 2000, 500k or 1.5M".into())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides
        .filter(|sides| !sides.contains(&0))
        .ok_or_else(|| "expected a width and height above 0, such as 1920x1080".into())
}

#[derive(Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// Sprites in a built-in scene, such as 2000, 500k or 10M
    #[arg(long, value_name = "N", value_parser = amount)]
    sprites: Option<usize>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Picks a built-in scene's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Draw a standard scene with an atlas, an image file or a folder of images; or parade or muster with a skeleton
    #[arg(long, value_name = "FILE")]
    pub art: Option<PathBuf>,
    /// Show only this level or world of an LDtk project, or this map of a Tiled world
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
}

impl SceneOptions {
    pub fn load(&self, loader: &Loader) -> Result<demos::Options> {
        let mut options =
            demos::Options { sprites: self.sprites, size: self.size, seed: self.seed, ..Default::default() };
        if let Some(path) = &self.art {
            let name = path.display().to_string();
            match loader.art(path)? {
                Art::Atlas(atlas) => options.art = Some((name, atlas)),
                Art::Skeleton(file) => options.skeleton = Some((name, file.into())),
            }
        }
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn amounts_take_suffixes_and_must_be_whole() {
        assert_eq!(
            ["0", "500k", "1.1M", "1_000", "1e6"].map(super::amount),
            [0, 500_000, 1_100_000, 1000, 1_000_000].map(Ok)
        );
        for wrong in ["", "k", "-1", "1.5", "3x", "inf", "nan", "1e999", "5é"] {
            assert!(super::amount(wrong).is_err(), "{wrong}");
        }
    }
}
