//! `throng pack`.

mod earlier;
mod replace;

use crate::claims::{Claims, OutputKind};
use crate::output;
use crate::picture_format::PictureFormat;
use earlier::Earlier;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use throng::formats::{Loader, Packer};
use throng::{Error, Result};

#[derive(clap::Args)]
pub struct PackCommand {
    /// Image files, named by their file names; and folders, whose images are named by their paths within
    #[arg(required = true)]
    images: Vec<PathBuf>,
    /// Where to write the atlas. Its page goes beside it as OUT.png, and further ones as OUT-1.json and OUT-1.png
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
    /// The most that a page is wide or high
    #[arg(long, value_name = "PIXELS", default_value_t = Packer::default().max_side, value_parser = clap::value_parser!(u32).range(1..=16_384))]
    max_size: u32,
    /// Pixels around each image that repeat its edge
    #[arg(long, value_name = "PIXELS", default_value_t = Packer::default().padding, value_parser = clap::value_parser!(u32).range(..=64))]
    padding: u32,
    /// Keep clear margins
    #[arg(long)]
    no_trim: bool,
}

/// Fails if a file of these pages, given by their descriptors from the first on, exists and is not the earlier atlas's.
/// The first descriptor is exempt, since the command names it.
fn check_nothing_is_in_the_way<'a>(pages: impl IntoIterator<Item = &'a PathBuf>, earlier: &Earlier) -> Result<()> {
    let mut files = pages.into_iter().flat_map(|path| [path.clone(), path.with_extension("png")]).skip(1);
    match files.find(|path| path.symlink_metadata().is_ok() && !earlier.files.contains(path)) {
        Some(path) => {
            Err(Error::file(path, "it is in the way, and is no part of an atlas that was packed here earlier"))
        }
        None => Ok(()),
    }
}

/// Claims a page's descriptor and its picture.
fn claim_page(claims: &mut Claims, descriptor: &Path) -> Result<()> {
    claims.write(descriptor, OutputKind::Atlas)?;
    claims.write(&descriptor.with_extension("png"), OutputKind::Picture(PictureFormat::PNG))
}

impl PackCommand {
    pub fn run(self) -> Result<ExitCode> {
        if !self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Err(Error::file(self.output, "an atlas's name must end in .json"));
        }
        let mut claims = Claims::default();
        let earlier = Earlier::find(&self.output);
        claims.read(&self.images)?;
        claim_page(&mut claims, &self.output)?;
        check_nothing_is_in_the_way([&self.output], &earlier)?;
        // The earlier atlas's further pages are replaced or removed, however many pages the new atlas has.
        let mut claimed = HashSet::from([self.output.clone()]);
        for path in (1..earlier.descriptors.len()).map(|page| Packer::page_path(&self.output, page)) {
            if earlier.files.contains(&path) {
                claim_page(&mut claims, &path)?;
                claimed.insert(path);
            }
        }

        let loader = Loader::new();
        let mut images = Packer::gather(&loader, &self.images)?;
        // The atlas may lie in a folder that it is packed from.
        let own: HashSet<_> = earlier.files.iter().filter_map(|path| path.canonicalize().ok()).collect();
        images.retain(|(_, path)| !path.canonicalize().is_ok_and(|real| own.contains(&real)));
        claims.read(images.iter().map(|(_, path)| path))?;

        let mut packer = Packer::default();
        packer.max_side = self.max_size;
        packer.padding = self.padding;
        packer.trim = !self.no_trim;
        let count = images.len();
        let first = self.output.clone();
        let pages = output::with_progress(&loader, move |loader| packer.pack(loader, &images, &first))?;

        let descriptors = || pages.iter().map(|page| &page.path);
        check_nothing_is_in_the_way(descriptors(), &earlier)?;
        descriptors().filter(|path| !claimed.contains(*path)).try_for_each(|path| claim_page(&mut claims, path))?;
        replace::apply(&replace::operations(&self.output, &pages, &earlier)?)?;
        let sizes: Vec<_> =
            pages.iter().map(|page| format!("{}x{}", page.picture.width(), page.picture.height())).collect();
        output::tell(format_args!("packed {count} images into {}", sizes.join(", ")));
        Ok(ExitCode::SUCCESS)
    }
}
