//! The work that is done on an atlas before it joins a scene: generating mip levels, and analysing each image's
//! opacity.

use super::faint::Faintness;
use super::field::{self, OpacityField};
use super::page::Content;
use super::region::Region;
use super::{Atlas, mips, picture};
use crate::{Error, Result, limits};
use rayon::prelude::*;
use std::sync::Arc;

/// What the renderer needs to know of an image's texels.
#[derive(Clone)]
pub struct ImageAnalysis {
    pub field: OpacityField,
    pub faintness: Faintness,
}

impl Atlas {
    /// Generates mip levels, if they were asked for and the atlas has none of its own.
    pub(crate) fn finished(mut self) -> Result<Self> {
        if !std::mem::take(&mut self.wants_mips) || self.pages[0].level_count() > 1 {
            return Ok(self);
        }
        let refuse = |what| Err(Error::Unsupported(format!("mip levels cannot be generated for {what}")));
        match self.pages[0].content {
            Content::Compressed { .. } => return refuse("a compressed texture: store them in its file"),
            Content::Target { .. } => return refuse("a target"),
            Content::Plain if self.has_parts() => {
                let texels = |region: &Region| region.size().map(|side| side as usize).into_iter().product::<usize>();
                let bytes = self.regions.iter().map(texels).sum::<usize>() * 4;
                Error::check_limit("decoded bytes", bytes, limits::DECODED_BYTES)?;
                self.analyses.clear();
                self.first_sheet = Some(self.sheet(self.pages.iter().map(|page| page.size)));
                self.pages = mips::repack(&self.pages, &mut self.regions).into_iter().map(Arc::new).collect();
            }
            Content::Plain => {
                for page in self.pages.iter_mut().map(Arc::make_mut) {
                    mips::generate(page, mips::last_level(page.size), false);
                }
            }
            Content::GeneratedMips { .. } | Content::SuppliedMips { .. } => {}
        }
        Ok(self)
    }

    /// Takes the analysis of each image, which is done now unless it was done ahead of time.
    pub(crate) fn take_analyses(&mut self) -> Vec<ImageAnalysis> {
        if self.analyses.len() == self.regions.len() {
            return std::mem::take(&mut self.analyses);
        }
        // A field takes any colour for added light, which that of an sRGB page's clear texel is not.
        let without_hidden_colors = self.pages[0].opacity().filter(|_| self.pages[0].is_srgb).map(|texels| {
            let mut texels = texels.clone();
            picture::zero_clear_texels(&mut texels);
            texels
        });
        let analyse = |region: &Region| {
            let page = &self.pages[region.page];
            let texels = without_hidden_colors.as_ref().or(page.opacity());
            let texels = texels.filter(|_| field::follows_texels(region.flags));
            ImageAnalysis {
                field: OpacityField::new(texels, region.rect, region.trim),
                faintness: Faintness::of_image(page, region.rect),
            }
        };
        self.regions.par_iter().map(analyse).collect()
    }

    /// Analyses the images ahead of time, so that a loader's thread does that work instead of the scene's.
    #[cfg(feature = "formats")]
    pub(crate) fn ready(mut self) -> Self {
        self.analyses = self.take_analyses();
        self
    }

    /// Whether any image is trimmed, or covers only part of its page.
    fn has_parts(&self) -> bool {
        self.regions.iter().any(|region| region.rect != self.pages[region.page].rect(0) || region.trim != [0; 4])
    }
}
