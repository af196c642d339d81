//! What is worked out for an atlas before it joins a scene: mip levels and opacity fields.

use super::faint::Faintness;
use super::page::Content;
use super::region::Region;
use super::{Atlas, field, mips};
use crate::{Error, Result, limits};
use rayon::prelude::*;
use std::sync::Arc;

impl Atlas {
    /// Generates the mip levels that it was asked for.
    pub(crate) fn finished(mut self) -> Result<Self> {
        let refuse = |what| Err(Error::Unsupported(format!("mip levels cannot be generated for {what}")));
        match self.pages[0].content {
            _ if !std::mem::take(&mut self.wants_mips) || self.pages[0].level_count() > 1 => {}
            Content::Compressed { .. } => return refuse("a compressed texture: store them in its file"),
            Content::Target { .. } => return refuse("a target"),
            Content::Plain if self.has_parts() => {
                let texels = |region: &Region| region.size().map(|side| side as usize).into_iter().product::<usize>();
                Error::check_limit(
                    "decoded bytes",
                    self.regions.iter().map(texels).sum::<usize>() * 4,
                    limits::DECODED_BYTES,
                )?;
                self.surveys.clear();
                self.pages = mips::repack(&self.pages, &mut self.regions).into_iter().map(Arc::new).collect();
            }
            Content::Plain => {
                self.pages
                    .iter_mut()
                    .map(Arc::make_mut)
                    .for_each(|page| mips::generate(page, mips::last_level(page.size), false));
            }
            _ => {}
        }
        Ok(self)
    }

    /// Each image's opacity field and faintness. They are found now, unless [`Self::ready`] did.
    pub(crate) fn take_surveys(&mut self) -> Vec<field::Survey> {
        if self.surveys.len() == self.regions.len() {
            return std::mem::take(&mut self.surveys);
        }
        let texels =
            |region: &Region| self.pages[region.page].opacity().filter(|_| field::follows_texels(region.flags));
        let survey = |region: &Region| field::Survey {
            field: field::OpacityField::new(texels(region), region.rect, region.trim),
            faintness: Faintness::of_image(&self.pages[region.page], region.rect),
        };
        self.regions.par_iter().map(survey).collect()
    }

    /// Does now the work that would hold up the thread that adds it to a scene.
    #[cfg(feature = "formats")]
    pub(crate) fn ready(mut self) -> Self {
        self.surveys = self.take_surveys();
        self
    }

    /// Whether any image is less than its whole texture.
    fn has_parts(&self) -> bool {
        self.regions.iter().any(|region| region.rect != self.pages[region.page].rect(0) || region.trim != [0; 4])
    }
}
