//! The order in which an atlas's files are replaced, so that a crash at any moment leaves one whole atlas.
//!
//! A file is replaced in one step, but an atlas is several files with fixed names. So the new atlas is first written
//! under hidden, *interim* names, and one step points the first descriptor at those. The fixed names are then free to
//! be replaced, and one more step points the first descriptor back at them.
//!
//! Any further page's descriptor can be opened too, and names all the others. While the first is being switched, the
//! further ones are therefore *detached*: each names only its own picture.

use super::earlier::{Earlier, file_name, interim_prefix};
use crate::picture_format::PictureFormat;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use throng::formats::{Packed, Packer};
use throng::{Error, Result, save};

pub enum Step {
    Write(PathBuf, Rc<[u8]>),
    Remove(PathBuf),
}

/// Writes all new content to the disk, and only then takes the steps.
pub fn take(steps: &[Step]) -> Result<()> {
    let mut transaction = save::Transaction::new();
    for step in steps {
        match step {
            Step::Write(path, bytes) => transaction.write(path, bytes)?,
            Step::Remove(path) => transaction.remove(path),
        }
    }
    transaction.commit()
}

/// One page of the new atlas.
struct Page {
    path: PathBuf,
    json: Rc<[u8]>,
    png: Rc<[u8]>,
    interim_path: PathBuf,
    /// It is detached, and names the interim picture.
    interim_descriptor: Value,
}

fn write_json(path: &Path, descriptor: &Value) -> Step {
    Step::Write(path.into(), descriptor.to_string().into_bytes().into())
}

/// The start of interim names that no descriptor uses now.
fn unused_prefix(output: &Path, earlier: &Earlier) -> String {
    let is_unused = |prefix: &String| !earlier.leftovers.iter().any(|path| file_name(path).starts_with(prefix));
    (1_u64..).map(|run| format!("{}{run}-", interim_prefix(output))).find(is_unused).unwrap_or_default()
}

/// The steps that put these pages, of which there is at least one, in the place of the earlier atlas at `output`.
pub fn steps(output: &Path, packed: &[Packed], earlier: &Earlier) -> Result<Vec<Step>> {
    // The mark tells the next run which files are this atlas's, should this run be killed.
    let mark = json!({ "of": file_name(output), "pages": packed.len().max(earlier.descriptors.len()) });
    let detached = |mut descriptor: Value| {
        descriptor["meta"]["related_multi_packs"] = json!([]);
        descriptor["meta"]["interim"] = mark.clone();
        descriptor
    };
    // A descriptor that is a link can be opened from two folders, and only an absolute path serves both.
    let is_linked = packed.iter().any(|page| page.path.is_symlink());
    let reference = |path: &Path| match std::path::absolute(path) {
        Ok(absolute) if is_linked => absolute.to_string_lossy().into(),
        _ => file_name(path),
    };
    let prefix = unused_prefix(output, earlier);
    let page = |(index, packed): (usize, &Packed)| {
        let interim_path = output.with_file_name(format!("{prefix}{index}.json"));
        let descriptor = serde_json::from_str(&packed.json).map_err(|error| Error::file(&packed.path, error))?;
        let mut interim_descriptor = detached(descriptor);
        interim_descriptor["meta"]["image"] = reference(&interim_path.with_extension("png")).into();
        let png = PictureFormat::PNG.encode(&packed.picture, &packed.path.with_extension("png"))?.into();
        Ok(Page {
            path: packed.path.clone(),
            json: packed.json.as_bytes().into(),
            png,
            interim_path,
            interim_descriptor,
        })
    };
    let pages = packed.iter().enumerate().map(page).collect::<Result<Vec<_>>>()?;
    let (first, further) = (&pages[0], &pages[1..]);
    let mut steps = Vec::new();

    // The new atlas appears under its interim names, and the old one's further pages let go of the first.
    steps.extend(pages.iter().map(|page| Step::Write(page.interim_path.with_extension("png"), page.png.clone())));
    steps.extend(further.iter().map(|page| write_json(&page.interim_path, &page.interim_descriptor)));
    for (index, old) in earlier.descriptors.iter().enumerate().skip(1) {
        steps.extend(old.clone().map(|old| write_json(&Packer::page_path(output, index), &detached(old))));
    }

    // From here on the first descriptor opens the new atlas. A pipe or a device must get only the final one.
    if save::check(output)?.is_some() {
        let mut switched = first.interim_descriptor.clone();
        switched["meta"]["related_multi_packs"] = further.iter().map(|page| reference(&page.interim_path)).collect();
        steps.push(write_json(output, &switched));
    }

    // Each old descriptor goes before its picture does.
    steps.extend(further.iter().map(|page| write_json(&page.path, &page.interim_descriptor)));
    for path in (pages.len()..earlier.descriptors.len()).map(|index| Packer::page_path(output, index)) {
        let files = [path.clone(), path.with_extension("png")];
        steps.extend(files.into_iter().filter(|path| earlier.files.contains(path)).map(Step::Remove));
    }
    steps.extend(pages.iter().map(|page| Step::Write(page.path.with_extension("png"), page.png.clone())));

    // The descriptors return to the fixed names, the first before those that name it.
    steps.extend(pages.iter().map(|page| Step::Write(page.path.clone(), page.json.clone())));
    steps.extend(pages.iter().map(|page| Step::Remove(page.interim_path.with_extension("png"))));
    steps.extend(further.iter().map(|page| Step::Remove(page.interim_path.clone())));
    steps.extend(earlier.leftovers.iter().cloned().map(Step::Remove));
    Ok(steps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;
    use throng::formats::Loader;
    use throng::{RgbaImage, Scene};

    /// The steps for an atlas of one image a page. Its images' names and pixels all tell the number of pages.
    fn plan(output: &Path, pages: u8) -> Vec<Step> {
        let art = tempfile::NamedTempFile::new().unwrap();
        throng::save_png(&art, &RgbaImage::from_pixel(1, 1, [pages, 0, 0, 255].into())).unwrap();
        let images = Vec::from_iter((0..pages).map(|index| (format!("{pages}/{index}"), art.path().to_owned())));
        let mut packer = Packer::default();
        packer.max_side = 3;
        let (packed, earlier) = (packer.pack(&Loader::new(), &images, output).unwrap(), Earlier::find(output));
        super::super::check_nothing_is_in_the_way(packed.iter().map(|page| &page.path), &earlier).unwrap();
        steps(output, &packed, &earlier).unwrap()
    }

    /// Takes steps without waiting for the disk.
    fn take_quickly(steps: &[Step]) {
        for step in steps {
            match step {
                Step::Write(path, bytes) => std::fs::write(path, bytes).unwrap(),
                Step::Remove(path) => _ = std::fs::remove_file(path),
            }
        }
    }

    /// Checks that every descriptor opens with the names and pixels of one atlas, and the first with all of them.
    fn assert_consistent(output: &Path) {
        for path in (0..4).map(|page| Packer::page_path(output, page)).filter(|path| path.exists()) {
            let (loader, mut scene) = (Loader::new(), Scene::new());
            let atlas = loader.atlas(&path).unwrap();
            let names = Vec::from_iter(atlas.names().map(String::from));
            let pages: u8 = names[0][..1].parse().unwrap();
            assert_eq!(loader.take_warnings(), [""; 0]);
            assert!(path != output || names.len() == usize::from(pages), "{names:?}");
            let atlas = scene.add_atlas(atlas).unwrap();
            for name in &names {
                let red = scene.image_texels(scene.image(atlas, name).unwrap()).unwrap()[(0, 0)][0];
                assert!(name.starts_with(&format!("{pages}/")) && red == pages, "{path:?} has {names:?}, and {red}");
            }
        }
    }

    #[test]
    fn a_kill_after_any_step_leaves_one_whole_atlas_and_the_next_run_tidies_up() {
        for [old, killed, next] in [[0, 2, 1], [1, 3, 2], [3, 1, 2], [3, 2, 4]] {
            for taken in 0.. {
                let folder = tempfile::tempdir().unwrap();
                let output = folder.path().join("s.json");
                if old > 0 {
                    take_quickly(&plan(&output, old));
                }
                let steps = plan(&output, killed);
                let Some(steps) = steps.get(..taken) else { break };
                take_quickly(steps);
                assert!(old == 0 || output.exists());
                assert_consistent(&output);

                for step in plan(&output, next) {
                    take_quickly(&[step]);
                    assert_consistent(&output);
                }
                let left = BTreeSet::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()));
                let descriptors = (0..next).map(|page| Packer::page_path(&output, page.into()));
                assert_eq!(left, descriptors.flat_map(|path| [path.with_extension("png"), path]).collect());
            }
        }
    }
}
