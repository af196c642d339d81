//! `throng pack`.

use crate::output;
use serde_json::Value;
use std::path::{Path, PathBuf};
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

/// The files that an earlier run left for this atlas: each page's descriptor, and its picture.
fn earlier(output: &Path) -> Vec<PathBuf> {
    let names = |value: &Value, path: &Path| value.as_str().map(std::ffi::OsStr::new) == path.file_name();
    let own = |page| {
        let path = Packer::page_path(output, page);
        let meta = serde_json::from_slice::<Value>(&std::fs::read(&path).ok()?).ok()?.get_mut("meta")?.take();
        let related = meta["related_multi_packs"].as_array().cloned().unwrap_or_default();
        let belongs = page == 0 || related.iter().any(|other| names(other, output));
        (meta["app"] == "throng" && belongs && names(&meta["image"], &path.with_extension("png")))
            .then_some((path, related.len()))
    };
    let pages = own(0).into_iter().flat_map(|(_, others)| 0..=others).filter_map(own);
    pages.flat_map(|(path, _)| [path.with_extension("png"), path]).filter(|path| path.is_file()).collect()
}

impl Pack {
    pub fn run(self) -> Result<ExitCode> {
        if !self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Err(Error::file(self.output, "an atlas's name must end in .json"));
        }
        output::check_place(&self.output, [])?;
        let (mut packer, loader, mut old) = (Packer::default(), Loader::new(), earlier(&self.output));
        (packer.max_side, packer.padding, packer.trim) = (self.max_size, self.padding, !self.no_trim);
        let mut images = Packer::gather(&loader, &self.images)?;
        // It may lie in a folder that it is packed from.
        let real = Vec::from_iter(old.iter().map(|path| path.canonicalize().ok()));
        images.retain(|(_, path)| self.images.contains(path) || !real.contains(&path.canonicalize().ok()));
        let count = images.len();
        let pages = output::with_progress(&loader, move |loader| packer.pack(loader, &images, &self.output))?;

        // The command names only the first.
        let new = Vec::from_iter(pages.iter().flat_map(|page| [page.path.clone(), page.path.with_extension("png")]));
        let inputs = loader.files();
        new.iter().chain(&old).try_for_each(|path| output::check_place(path, &inputs))?;
        if let Some(path) = new[1..].iter().find(|path| path.symlink_metadata().is_ok() && !old.contains(path)) {
            return Err(Error::file(path, "it is in the way, and is no part of an atlas that was packed here earlier"));
        }
        for page in &pages {
            throng::save_png(page.path.with_extension("png"), &page.picture)?;
            output::save(&page.path, &page.json)?;
        }
        old.retain(|path| !new.contains(path));
        old.iter().try_for_each(|path| std::fs::remove_file(path).map_err(|error| Error::file(path, error)))?;
        let sizes: Vec<_> =
            pages.iter().map(|page| format!("{}x{}", page.picture.width(), page.picture.height())).collect();
        output::tell(format_args!("packed {count} images into {}", sizes.join(", ")));
        Ok(ExitCode::SUCCESS)
    }
}
