//! `throng pack`.

use crate::output;
use std::path::PathBuf;
use std::process::ExitCode;
use throng::formats::{Loader, Packer};
use throng::{Error, Result};

#[derive(clap::Args)]
pub struct Pack {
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

impl Pack {
    pub fn run(self) -> Result<ExitCode> {
        if !self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Err(Error::file(self.output, "an atlas's name must end in .json"));
        }
        output::check_place(&self.output, [])?;
        let (mut packer, loader, images) = (Packer::default(), Loader::new(), Packer::gather(&self.images)?);
        (packer.max_side, packer.padding, packer.trim) = (self.max_size, self.padding, !self.no_trim);
        let count = images.len();
        let pages = output::with_progress(&loader, move |loader| packer.pack(loader, &images, &self.output))?;
        for (index, page) in pages.iter().enumerate() {
            let picture = page.path.with_extension("png");
            output::check_place(&picture, &loader.files())?;
            // Files that the command does not name are replaced only as the pair that an earlier run left.
            let paired = picture.exists() && page.path.exists();
            if let Some(path) = [&picture, &page.path][..index.min(1) + 1].iter().find(|path| path.exists() && !paired)
            {
                return Err(Error::file(path, "it is in the way, and is no part of an earlier atlas"));
            }
        }
        for page in &pages {
            throng::save_png(&page.path.with_extension("png"), &page.picture)?;
            output::save(&page.path, &page.json)?;
        }
        let sizes: Vec<_> =
            pages.iter().map(|page| format!("{}x{}", page.picture.width(), page.picture.height())).collect();
        output::tell(format_args!("packed {count} images into {}", sizes.join(", ")));
        Ok(ExitCode::SUCCESS)
    }
}
