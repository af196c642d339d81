//! What every atlas format says, gathered before the pages are decoded.

use crate::atlas::cut::{Cut, Stored};
use crate::atlas::page::Page;
use crate::formats::file::{File, Place};
use crate::formats::pictures::{self, Alpha};
use crate::formats::tree::{self, Node};
use crate::{Animation, Atlas, Direction, Error, Filter, Result, limits};
use glam::UVec2;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// How long a frame lasts in a format that does not say.
pub const FRAME_SECONDS: f32 = 0.1;

/// The texels to a world unit that a sheet's `scale` gives, or 1.
pub fn scale(node: &Node<'_>) -> f32 {
    node.or_ignore(node.value("scale", "a number above 0", parse_scale)).unwrap_or(1.0)
}

pub fn parse_scale(text: &str) -> Option<f32> {
    tree::number(text).map(|scale| scale as f32).filter(|scale| scale.is_normal() && *scale > 0.0)
}

/// The picture of a page, as an atlas file names it.
pub struct PageFile<'a> {
    pub path: PathBuf,
    pub place: Place<'a>,
    pub alpha: Alpha,
    /// The size that the atlas file declares, which may differ from the picture's.
    pub size: Option<[u32; 2]>,
}

/// The names that are in use.
#[derive(Default)]
struct Names(HashMap<String, Claim>);

struct Claim {
    /// The index of the image that has the name.
    index: usize,
    /// How often the name was asked for.
    uses: u32,
}

impl Names {
    /// Reserves a name. If it is taken, `#2`, `#3` or the like is added to it, with a warning.
    fn claim(&mut self, name: &mut String, index: usize, place: Place<'_>) {
        let asked = name.clone();
        while self.0.contains_key(name) {
            let uses = self.0.get_mut(&asked).map_or(0, |Claim { uses, .. }| std::mem::replace(uses, *uses + 1));
            *name = format!("{asked}#{}", uses + 1);
        }
        if *name != asked {
            place.warn(format!("{asked:?} is defined again, and this one is named {name:?}"));
        }
        self.0.insert(name.clone(), Claim { index, uses: 1 });
    }
}

/// The pages, images and animations of an atlas file, whatever its format.
#[derive(Default)]
pub struct Sheet<'a> {
    pub pages: Vec<PageFile<'a>>,
    pub cuts: Vec<Cut>,
    places: Vec<Place<'a>>,
    /// The indices of cuts that only hold the place of a wrong record.
    lost: HashSet<usize>,
    images: Names,
    animations: Vec<Animation>,
    animation_names: Names,
    animated_frames: usize,
    pub filter: Filter,
}

impl<'a> Sheet<'a> {
    /// Adds an image, and returns its index.
    pub fn add(&mut self, mut cut: Cut, place: Place<'a>) -> usize {
        self.images.claim(&mut cut.name, self.cuts.len(), place);
        // Packers trim a blank image to nothing.
        self.cuts.push(Cut { size: cut.size.max(UVec2::ONE), ..cut });
        self.places.push(place);
        self.cuts.len() - 1
    }

    /// Holds the place of an image that could not be read, so that tags still count the frames after it rightly.
    pub fn add_lost(&mut self, name: String, place: Place<'a>) -> usize {
        let index = self.add(Cut::new(name, Stored::upright(0, [0; 4])), place);
        self.lost.insert(index);
        index
    }

    pub fn is_lost(&self, image: usize) -> bool {
        self.lost.contains(&image)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.images.0.get(name).map(|claim| claim.index)
    }

    pub fn has_animation(&self, name: &str) -> bool {
        self.animation_names.0.contains_key(name)
    }

    pub fn animate(&mut self, mut animation: Animation, place: Place<'_>) -> Result<()> {
        self.animated_frames += animation.frames.len();
        Error::check_limit("frames of animations", self.animated_frames, limits::KEYS)
            .map_err(|error| place.error(error))?;
        self.animation_names.claim(&mut animation.name, 0, place);
        self.animations.push(animation);
        Ok(())
    }

    /// Adds a loop of these images, for a format that has no durations.
    pub fn add_loop(&mut self, name: &str, images: impl Iterator<Item = usize>, place: Place<'_>) -> Result<()> {
        let frames = images.map(|image| (image, FRAME_SECONDS)).collect();
        self.animate(Animation { name: name.into(), frames, direction: Direction::Forward, plays: None }, place)
    }

    /// Decodes the pages, and makes the atlas.
    pub fn load(self, file: &File<'_>) -> Result<Atlas> {
        // The pictures' headers show at once whether decoding them would go over the budget.
        let sizes = self.pages.iter().filter_map(|page| image::image_dimensions(&page.path).ok());
        let bytes = sizes.map(|(width, height)| 4.0 * f64::from(width) * f64::from(height)).sum::<f64>();
        Error::check_limit("decoded bytes in its pages", bytes as usize, limits::DECODED_BYTES)
            .map_err(|error| file.error(error))?;
        let pages = file.context.read_each(&self.pages, |PageFile { path, place, alpha, size }| {
            let page = pictures::load_page(file.context, path, *alpha).map_err(|error| place.error(error))?;
            if let (Some([width, height]), [across, down]) =
                (size.filter(|size| *size != page.size && size[0] > 0), page.size)
            {
                place.warn(format!("{} is {across}x{down}, and the atlas is for {width}x{height}", path.display()));
            }
            Ok(page)
        })?;
        self.finish(file, pages)
    }

    /// Makes the atlas from decoded pages. Images that do not fit their page are mended or left out.
    pub fn finish(mut self, file: &File<'_>, pages: Vec<Page>) -> Result<Atlas> {
        let mut kept = Vec::new();
        let mut new_indices = vec![None; self.cuts.len()];
        for (index, (cut, place)) in self.cuts.into_iter().zip(self.places).enumerate() {
            if self.lost.contains(&index) {
                continue;
            }
            let page_size = pages[cut.stored.page].size;
            if let Some(cut) = place.file.or_leave_out("the image", super::mend::mended(cut, page_size, place)) {
                new_indices[index] = Some(kept.len());
                kept.push(cut);
            }
        }
        file.check_usable(!kept.is_empty())?;
        self.animations.retain_mut(|animation| {
            animation.frames.retain_mut(|(image, _)| new_indices[*image].map(|new| *image = new).is_some());
            !animation.frames.is_empty()
        });
        let compressed = pages.iter().any(|page| !matches!(page.content, crate::atlas::page::Content::Plain));
        let mut atlas = Atlas::from_cuts(pages, &kept).map_err(|error| file.error(error))?.filter(self.filter);
        if compressed && atlas.moved {
            let advice = "export it as rectangles, with no trimming or rotation";
            file.warn(format!(
                "its images are repacked, without the compression and mip levels of its pages: {advice}"
            ));
        }
        atlas.premultiplied_elsewhere = compressed || self.pages.iter().any(|page| page.alpha == Alpha::Premultiplied);
        atlas.animations = self.animations;
        Ok(atlas)
    }
}
