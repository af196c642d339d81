//! What every atlas format says, gathered before the pages are decoded.

use crate::atlas::cut::Cut;
use crate::atlas::page::Page;
use crate::formats::file::{File, Place};
use crate::{Animation, Atlas, Direction, Error, Filter, Result, limits};
use glam::UVec2;
use std::collections::HashMap;
use std::path::PathBuf;

/// How long a frame lasts in a format that does not say.
pub const FRAME_SECONDS: f32 = 0.1;

pub struct PageFile<'a> {
    pub path: PathBuf,
    pub place: Place<'a>,
    pub premultiplied: bool,
    /// What the atlas says that it is.
    pub size: Option<[u32; 2]>,
}

/// Names that are in use, each with its index and how often it was asked for.
#[derive(Default)]
struct Names(HashMap<String, (usize, u32)>);

impl Names {
    /// A name that is taken gets `#2`, `#3` and so on.
    fn claim(&mut self, name: &mut String, index: usize, place: Place<'_>) {
        let asked = name.clone();
        while self.0.contains_key(name) {
            let uses = self.0.get_mut(&asked).map_or(0, |(_, uses)| std::mem::replace(uses, *uses + 1));
            *name = format!("{asked}#{}", uses + 1);
        }
        if *name != asked {
            place.warn(format!("{asked:?} is defined again, and this one is named {name:?}"));
        }
        self.0.insert(name.clone(), (index, 1));
    }
}

#[derive(Default)]
pub struct Sheet<'a> {
    pub pages: Vec<PageFile<'a>>,
    pub cuts: Vec<Cut>,
    places: Vec<Place<'a>>,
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

    pub fn find(&self, name: &str) -> Option<usize> {
        self.images.0.get(name).map(|entry| entry.0)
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

    /// Decodes its pages, and makes the atlas.
    pub fn load(self, file: &File<'_>) -> Result<Atlas> {
        // Headers tell at once what decoding would find only when the budget is spent.
        let sizes = self.pages.iter().filter_map(|page| image::image_dimensions(&page.path).ok());
        let bytes = sizes.map(|(width, height)| 4.0 * f64::from(width) * f64::from(height)).sum::<f64>();
        Error::check_limit("decoded bytes in its pages", bytes as usize, limits::DECODED_BYTES)
            .map_err(|error| file.error(error))?;
        let pages = file.loader.each(&self.pages, |PageFile { path, place, premultiplied, size }| {
            let page = file.loader.page(path, *premultiplied).map_err(|error| place.error(error))?;
            if let (Some([width, height]), [across, down]) =
                (size.filter(|size| *size != page.size && size[0] > 0), page.size)
            {
                place.warn(format!("{} is {across}x{down}, and the atlas is for {width}x{height}", path.display()));
            }
            Ok(page)
        })?;
        self.finish(file, pages)
    }

    pub fn finish(mut self, file: &File<'_>, pages: Vec<Page>) -> Result<Atlas> {
        for (cut, place) in self.cuts.iter_mut().zip(self.places) {
            cut.check(pages[cut.stored.page].size).map_err(|error| place.error(format!("{:?}: {error}", cut.name)))?;
            let stored = cut.stored.size;
            *cut = cut.clone().clipped();
            if cut.stored.size != stored && stored.min_element() > 0 {
                place.warn(format!(
                    "{:?} reaches past its own {}x{} frame, and is cut to it",
                    cut.name, cut.size.x, cut.size.y
                ));
            }
        }
        let compressed = pages.iter().any(|page| !matches!(page.content, crate::atlas::page::Content::Plain));
        let mut atlas = Atlas::from_cuts(pages, &self.cuts).map_err(|error| file.error(error))?.filter(self.filter);
        if compressed && atlas.moved {
            let advice = "export it with no trimming or rotation";
            file.warn(format!(
                "its images are repacked, without the compression and mip levels of its pages: {advice}"
            ));
        }
        atlas.premultiplied_elsewhere = compressed || self.pages.iter().any(|page| page.premultiplied);
        atlas.animations = self.animations;
        Ok(atlas)
    }
}
