//! Cutting further pictures as an atlas's own were cut, as a sheet of normal maps needs.

use super::Atlas;
#[cfg(feature = "formats")]
use super::cut::Cut;
use super::page::Page;
use super::region::Region;
use crate::{Error, Result};
use std::sync::Arc;

/// Where an atlas's images lay in the pictures that it was made from.
pub struct Sheet {
    page_sizes: Vec<[u32; 2]>,
    parts: Parts,
}

pub enum Parts {
    Regions(Vec<Region>),
    #[cfg(feature = "formats")]
    Cuts(Vec<Cut>),
}

impl Sheet {
    pub fn new(page_sizes: impl IntoIterator<Item = [u32; 2]>, parts: Parts) -> Arc<Self> {
        Arc::new(Self { page_sizes: page_sizes.into_iter().collect(), parts })
    }

    /// Gives pages of the sheet's sizes its images.
    fn cut(&self, pages: Vec<Arc<Page>>) -> Result<Atlas> {
        match &self.parts {
            Parts::Regions(regions) => {
                let plain = |region: &Region| Region::new(region.name.clone(), region.page, region.rect);
                let names = regions.iter().map(|region| region.name.clone()).zip(0..).collect();
                let regions = regions.iter().map(plain).collect();
                Ok(Atlas { pages, regions, names, ..Atlas::of_pages([]) })
            }
            #[cfg(feature = "formats")]
            Parts::Cuts(cuts) => Atlas::from_cuts(pages.into_iter().map(Arc::unwrap_or_clone).collect(), cuts),
        }
    }

    /// Makes one atlas of a lone image for each of the sheet's pages, by cutting them as those were. One atlas that has
    /// images of its own stays as it is, and so does a picture of any size that goes with the sheet's only image.
    pub fn fit(&self, mut pictures: Vec<Atlas>, image_count: usize) -> Result<Atlas> {
        let are_lone = pictures.iter().all(|picture| picture.names().eq([""]));
        let sizes = Vec::from_iter(pictures.iter().map(|picture| picture.pages[0].size));
        if are_lone && sizes == self.page_sizes {
            return self.cut(pictures.into_iter().flat_map(|picture| picture.pages).collect());
        }
        if pictures.len() == 1 && (!are_lone || image_count == 1) {
            return Ok(pictures.remove(0));
        }
        let [given, wanted] = [&sizes, &self.page_sizes]
            .map(|sizes| Vec::from_iter(sizes.iter().map(|[width, height]| format!("{width}x{height}"))).join(", "));
        let advice = "give a picture for each page, or one atlas whose images have the same names";
        Err(Error::Size(format!("its pictures are [{given}], and the atlas was cut from [{wanted}]: {advice}")))
    }
}

impl Atlas {
    /// Where its images lay at first. `page_sizes` are those of its pages now.
    pub(crate) fn sheet(&self, page_sizes: impl IntoIterator<Item = [u32; 2]>) -> Arc<Sheet> {
        self.first_sheet.clone().unwrap_or_else(|| Sheet::new(page_sizes, Parts::Regions(self.regions.clone())))
    }
}

/// Lets one atlas stand for a list of pages, as [`Scene::set_normal_map`](crate::Scene::set_normal_map) takes.
impl From<Atlas> for Vec<Atlas> {
    fn from(atlas: Atlas) -> Self {
        vec![atlas]
    }
}
