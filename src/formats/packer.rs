//! Packs image files into a TexturePacker-style JSON atlas.

use super::atlas::folder;
use super::loader::Loader;
use crate::atlas::{pack, picture};
use crate::{Error, Result};
use image::RgbaImage;
use serde_json::{Map, json};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// How images are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packer {
    /// The most that a page is wide or high. More pages follow when one is full.
    pub max_side: u32,
    /// Pixels around each image that repeat its edge, for renderers that sample past it.
    pub padding: u32,
    /// Leaves out clear margins.
    pub trim: bool,
}

impl Default for Packer {
    fn default() -> Self {
        Self { max_side: pack::PAGE, padding: 1, trim: true }
    }
}

/// One page of a packed atlas, to be saved as two files.
#[non_exhaustive]
pub struct Packed {
    /// Where the JSON goes. The picture goes beside it, with the extension `png`.
    pub path: PathBuf,
    /// The page's JSON descriptor, which also names the descriptors of the other pages.
    pub json: String,
    /// The page's picture, with straight alpha.
    pub picture: RgbaImage,
}

impl std::fmt::Debug for Packed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Packed").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Packer {
    /// Names image files by their file names, and those under a folder by their paths from it.
    pub fn gather(loader: &Loader, inputs: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
        let named = |path: &PathBuf| {
            if path.is_dir() {
                folder::list(&loader.context, path)
            } else {
                Ok(vec![(path.file_name().unwrap_or_default().to_string_lossy().into(), path.clone())])
            }
        };
        Ok(inputs.iter().map(named).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Where a page's descriptor goes, if the first is at `path`. Further ones get `-1`, `-2` and so on after its stem.
    pub fn page_path(path: &Path, page: usize) -> PathBuf {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if page == 0 { path.to_owned() } else { path.with_file_name(format!("{stem}-{page}.json")) }
    }

    /// Packs named image files for a descriptor at `path`.
    pub fn pack(&self, loader: &Loader, images: &[(String, PathBuf)], path: &Path) -> Result<Vec<Packed>> {
        let Self { max_side, padding, trim } = *self;
        if !(1..=16_384).contains(&max_side) || padding > 64 {
            return Err(Error::Value("a page's side must be 1 to 16,384, and the padding at most 64".into()));
        }
        if images.is_empty() {
            return Err(Error::file(path, "there is no image to pack into it"));
        }
        let mut names = HashMap::new();
        for (name, path) in images {
            if let Some(other) = names.insert(name, path) {
                let advice = "give a folder above both, so that their paths name them";
                return Err(Error::file(path, format!("{} has the name {name:?} too: {advice}", other.display())));
            }
        }
        let pictures = folder::pictures(&loader.context, images)?;
        let kept = |picture: &RgbaImage| {
            if trim { picture::content(picture) } else { [0, 0, picture.width(), picture.height()] }
        };
        let rects: Vec<_> = pictures.iter().map(kept).collect();
        let sizes: Vec<_> = rects.iter().map(|rect| [rect[2], rect[3]].map(|side| side + 2 * padding)).collect();
        if let Some(([width, height], (_, path))) =
            sizes.iter().zip(images).find(|(size, _)| size[0].max(size[1]) > max_side)
        {
            return Err(Error::file(
                path,
                format!("with its padding it is {width}x{height}, and a page is at most {max_side} a side"),
            ));
        }

        let pack::Packing { page_sizes, placements } = pack::pack(&sizes, max_side);
        let mut pages: Vec<_> =
            page_sizes.iter().map(|&[width, height]| (RgbaImage::new(width, height), Map::new())).collect();
        for (index, pack::Placement { page, corner: [left, top] }) in placements.into_iter().enumerate() {
            let from = &pictures[index];
            let [x, y, w, h] = rects[index];
            let (to, frames) = &mut pages[page];
            // The padding is clear along a trimmed side, and repeats the image's edge along any other.
            let source = |at: u32, start: u32, side: u32| (start + at).saturating_sub(padding).min(side - 1);
            for (across, down) in
                (0..sizes[index][1]).flat_map(|down| (0..sizes[index][0]).map(move |across| (across, down)))
            {
                to[(left + across, top + down)] =
                    from[(source(across, x, from.width()), source(down, y, from.height()))];
            }
            let frame = json!({
                "frame": { "x": left + padding, "y": top + padding, "w": w, "h": h },
                "rotated": false,
                "trimmed": (w, h) != from.dimensions(),
                "spriteSourceSize": { "x": x, "y": y, "w": w, "h": h },
                "sourceSize": { "w": from.width(), "h": from.height() },
            });
            frames.insert(images[index].0.clone(), frame);
        }

        let path_of = |page| Self::page_path(path, page);
        let name = |path: PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let described = |(page, (picture, frames)): (usize, (RgbaImage, _))| {
            let mut meta = json!({
                "app": "throng",
                "version": "1",
                "image": name(path_of(page).with_extension("png")),
                "format": "RGBA8888",
                "size": { "w": picture.width(), "h": picture.height() },
                "scale": "1",
            });
            if page_sizes.len() > 1 {
                meta["related_multi_packs"] =
                    (0..page_sizes.len()).filter(|&other| other != page).map(path_of).map(name).collect();
            }
            Packed { path: path_of(page), json: format!("{:#}\n", json!({ "frames": frames, "meta": meta })), picture }
        };
        Ok(pages.into_iter().enumerate().map(described).collect())
    }
}
