//! Finds a skeleton's images, in an atlas or as loose files.

use super::hulls;
use super::model::{AttachmentKind, Model};
use crate::atlas::page::Content;
use crate::formats::atlas::{self, folder, gdx};
use crate::formats::context::LoadContext;
use crate::formats::file::{File, PICTURES};
use crate::formats::kind::FileKind;
use crate::formats::pictures::Alpha;
use crate::formats::{paths, read};
use crate::{Atlas, Result};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// How the names of atlas files end. Unity wants the second.
const ATLAS_ENDINGS: [&str; 2] = [".atlas", ".atlas.txt"];

/// A skeleton's images.
#[derive(Default)]
pub struct Art<'m> {
    /// A skeleton that names no image has none.
    pub atlas: Option<Atlas>,
    /// The index in the atlas of each image that was found, by the skeleton's name for it.
    pub image_of: HashMap<&'m str, usize>,
}

/// Reads the images of the skeleton in `file`. One that is missing is left out, with a warning.
pub fn read<'m>(file: &File<'_>, model: &'m Model, named_atlas: Option<&Path>) -> Result<Art<'m>> {
    let pictures = model.attachments.iter().filter_map(|attachment| match &attachment.kind {
        AttachmentKind::Picture(picture) => Some(picture),
        _ => None,
    });
    let names = BTreeSet::from_iter(pictures.flat_map(|picture| &picture.images).map(String::as_str));
    if names.is_empty() {
        return Ok(Art::default());
    }
    let (atlas, source) = match named_atlas.map(Path::to_owned).or_else(|| find_atlas(file)) {
        Some(path) => (read_atlas(file.context, &path, model).map_err(|error| file.error(error))?, path),
        None => loose_images(file, model, &names)?,
    };
    let mut image_of = HashMap::new();
    for name in names {
        let index =
            find_image(&atlas, name).ok_or_else(|| file.error(format!("{} has no image {name:?}", source.display())));
        image_of.extend(file.or_leave_out("what shows it", index).map(|index| (name, index)));
    }
    file.check_usable(!image_of.is_empty())?;
    // Figures are mostly drawn far smaller than their art, whatever filter the atlas names.
    let can_have_mips = atlas.pages.iter().all(|page| matches!(page.content, Content::Plain));
    let atlas = if can_have_mips { atlas.mipmaps() } else { atlas };
    Ok(Art { atlas: Some(atlas.finished().map_err(|error| file.error(error))?.ready()), image_of })
}

fn read_atlas(context: &LoadContext, path: &Path, model: &Model) -> Result<Atlas> {
    if paths::as_stored(path).is_dir() {
        return read::atlas(context, path);
    }
    read::with_kind(context, path, |file, kind| match kind {
        // Spine 3.8 premultiplies unless it is told not to, and its atlas does not say which it did.
        FileKind::Gdx => gdx::read_adjusted(file, Alpha::Unstated, |cuts| hulls::cut_out(model, cuts)),
        _ => atlas::read(file, kind),
    })
}

/// Finds an image by its own name, by that of its file, or as the first of the regions that are numbered under it.
fn find_image(atlas: &Atlas, name: &str) -> Option<usize> {
    let file_names = PICTURES.iter().map(|extension| format!("{name}.{extension}"));
    let mut spellings = [name.to_owned(), paths::composed(name)].into_iter().chain(file_names);
    let numbered = || Some(atlas.animations().iter().find(|animation| animation.name == name)?.frames.first()?.0);
    spellings.find_map(|name| atlas.index_of(&name).ok()).or_else(numbered)
}

/// The name of a skeleton's file without its endings, of which `boy.json.txt` has two.
fn stem(file: &File<'_>) -> String {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".json").unwrap_or(&stem).to_owned()
}

/// The atlas beside a skeleton that has its name, or else the only one there.
fn find_atlas(file: &File<'_>) -> Option<PathBuf> {
    let stem = stem(file);
    let project = ["-pro", "-ess"].iter().find_map(|edition| stem.strip_suffix(edition)).unwrap_or(&stem);
    let stems = [stem.clone(), project.into(), format!("{stem}-pma"), format!("{project}-pma")];
    let names = stems.iter().flat_map(|stem| ATLAS_ENDINGS.map(|ending| format!("{stem}{ending}")));
    names.map(|name| file.resolve(&name)).find(|path| path.is_file()).or_else(|| {
        // A viewer then notices when the atlas appears.
        file.resolve_and_record(&format!("{stem}.atlas"));
        match &atlases_beside(file)[..] {
            [only] => Some(file.resolve(only)),
            _ => None,
        }
    })
}

/// The names of the atlas files in a skeleton's folder, in order.
fn atlases_beside(file: &File<'_>) -> Vec<String> {
    let entries = file.resolve(".").read_dir().into_iter().flatten().flatten();
    let is_atlas = |name: &String| {
        !name.starts_with('.') && ATLAS_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending))
    };
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).filter(is_atlas));
    names.sort();
    names
}

/// Packs the files that have these names in the folder of images, and returns that folder too.
fn loose_images(file: &File<'_>, model: &Model, names: &BTreeSet<&str>) -> Result<(Atlas, PathBuf)> {
    // The editor's folder is relative to its project, which an export may have left behind.
    for folder in [&*model.images_folder, "images", "../images", "."].into_iter().filter(|folder| !folder.is_empty()) {
        let path = file.resolve(folder);
        let find = |name: &&str| {
            let mut files =
                PICTURES.iter().map(|extension| paths::as_stored(&path.join(format!("{name}.{extension}"))));
            Some((name.to_string(), files.find(|file| file.is_file())?))
        };
        let found = Vec::from_iter(names.iter().filter_map(find));
        if !found.is_empty() {
            let pictures = folder::pictures(file.context, &found).map_err(|error| file.error(error))?;
            let atlas = Atlas::pack(found.into_iter().map(|(name, _)| name).zip(pictures));
            return Ok((atlas.map_err(|error| file.error(error))?, path));
        }
    }
    let own = format!("{}.atlas", stem(file));
    let advice = match &atlases_beside(file)[..] {
        [first, second, ..] => {
            format!("several atlases are beside it, such as {first} and {second}, so call its own {own} or name it")
        }
        _ => format!("put {own} or a folder `images` beside it, or name its atlas"),
    };
    Err(file.error(format!("its images were not found: {advice}")))
}
