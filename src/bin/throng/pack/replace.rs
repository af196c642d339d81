//! The order in which an atlas's files are replaced, so that a crash at any moment leaves one whole atlas.
//!
//! A file is replaced atomically, but an atlas is several files with fixed names. So the new atlas is first written
//! under hidden, *interim* names, and one write points the first descriptor at those. The fixed names are then free to
//! be replaced, and one more write points the first descriptor back at them.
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

/// One atomic change to one file.
pub enum Operation {
    Write(PathBuf, Rc<[u8]>),
    Remove(PathBuf),
}

/// Writes all new content to the disk, and only then applies the operations in order.
pub fn apply(operations: &[Operation]) -> Result<()> {
    let mut transaction = save::Transaction::new();
    for operation in operations {
        match operation {
            Operation::Write(path, bytes) => transaction.write(path, bytes)?,
            Operation::Remove(path) => transaction.remove(path),
        }
    }
    transaction.commit()
}

/// One page of the new atlas.
struct NewPage {
    path: PathBuf,
    json: Rc<[u8]>,
    png: Rc<[u8]>,
    interim_path: PathBuf,
    /// The page's descriptor while it is detached, which names the interim picture.
    interim_descriptor: Value,
}

fn write_json(path: &Path, descriptor: &Value) -> Operation {
    Operation::Write(path.into(), descriptor.to_string().into_bytes().into())
}

/// The start of interim names that no descriptor uses now.
fn unused_prefix(output: &Path, earlier: &Earlier) -> String {
    let is_unused = |prefix: &String| !earlier.leftovers.iter().any(|path| file_name(path).starts_with(prefix));
    (1_u64..).map(|run| format!("{}{run}-", interim_prefix(output))).find(is_unused).unwrap_or_default()
}

/// The operations that put these pages, of which there is at least one, in the place of the earlier atlas at `output`.
pub fn operations(output: &Path, packed: &[Packed], earlier: &Earlier) -> Result<Vec<Operation>> {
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
        Ok(NewPage {
            path: packed.path.clone(),
            json: packed.json.as_bytes().into(),
            png,
            interim_path,
            interim_descriptor,
        })
    };
    let pages = packed.iter().enumerate().map(page).collect::<Result<Vec<_>>>()?;
    let first = &pages[0];
    let further = &pages[1..];
    let mut operations = Vec::new();

    // The new atlas appears under its interim names, and the old one's further pages let go of the first.
    operations
        .extend(pages.iter().map(|page| Operation::Write(page.interim_path.with_extension("png"), page.png.clone())));
    operations.extend(further.iter().map(|page| write_json(&page.interim_path, &page.interim_descriptor)));
    for (index, old) in earlier.descriptors.iter().enumerate().skip(1) {
        operations.extend(old.clone().map(|old| write_json(&Packer::page_path(output, index), &detached(old))));
    }

    // From here on the first descriptor opens the new atlas. A pipe or a device must get only the final one.
    if save::check(output)?.is_some() {
        let mut switched = first.interim_descriptor.clone();
        switched["meta"]["related_multi_packs"] = further.iter().map(|page| reference(&page.interim_path)).collect();
        operations.push(write_json(output, &switched));
    }

    // Each old descriptor goes before its picture does.
    operations.extend(further.iter().map(|page| write_json(&page.path, &page.interim_descriptor)));
    for path in (pages.len()..earlier.descriptors.len()).map(|index| Packer::page_path(output, index)) {
        let files = [path.clone(), path.with_extension("png")];
        operations.extend(files.into_iter().filter(|path| earlier.files.contains(path)).map(Operation::Remove));
    }
    operations.extend(pages.iter().map(|page| Operation::Write(page.path.with_extension("png"), page.png.clone())));

    // The descriptors return to the fixed names, the first before those that name it.
    operations.extend(pages.iter().map(|page| Operation::Write(page.path.clone(), page.json.clone())));
    operations.extend(pages.iter().map(|page| Operation::Remove(page.interim_path.with_extension("png"))));
    operations.extend(further.iter().map(|page| Operation::Remove(page.interim_path.clone())));
    operations.extend(earlier.leftovers.iter().cloned().map(Operation::Remove));
    Ok(operations)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;
    use throng::formats::Loader;
    use throng::{RgbaImage, Scene};

    /// The operations for an atlas of one image a page. Its images' names and pixels all tell the number of pages.
    fn plan(output: &Path, pages: u8) -> Vec<Operation> {
        let art = tempfile::NamedTempFile::new().unwrap();
        throng::save_png(&art, &RgbaImage::from_pixel(1, 1, [pages, 0, 0, 255].into())).unwrap();
        let images = Vec::from_iter((0..pages).map(|index| (format!("{pages}/{index}"), art.path().to_owned())));
        let mut packer = Packer::default();
        packer.max_side = 3;
        let packed = packer.pack(&Loader::new(), &images, output).unwrap();
        let earlier = Earlier::find(output);
        super::super::check_nothing_is_in_the_way(packed.iter().map(|page| &page.path), &earlier).unwrap();
        operations(output, &packed, &earlier).unwrap()
    }

    /// Applies operations without waiting for the disk.
    fn apply_quickly(operations: &[Operation]) {
        for operation in operations {
            match operation {
                Operation::Write(path, bytes) => std::fs::write(path, bytes).unwrap(),
                Operation::Remove(path) => _ = std::fs::remove_file(path),
            }
        }
    }

    /// Checks that every descriptor opens with the names and pixels of one atlas, and the first with all of them.
    fn assert_consistent(output: &Path) {
        for path in (0..4).map(|page| Packer::page_path(output, page)).filter(|path| path.exists()) {
            let loader = Loader::new();
            let mut scene = Scene::new();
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
    fn a_kill_after_any_operation_leaves_one_whole_atlas_and_the_next_run_tidies_up() {
        for [old, killed, next] in [[0, 2, 1], [1, 3, 2], [3, 1, 2], [3, 2, 4]] {
            for applied in 0.. {
                let folder = tempfile::tempdir().unwrap();
                let output = folder.path().join("s.json");
                if old > 0 {
                    apply_quickly(&plan(&output, old));
                }
                let operations = plan(&output, killed);
                let Some(operations) = operations.get(..applied) else { break };
                apply_quickly(operations);
                assert!(old == 0 || output.exists());
                assert_consistent(&output);

                for operation in plan(&output, next) {
                    apply_quickly(&[operation]);
                    assert_consistent(&output);
                }
                let left = BTreeSet::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()));
                let descriptors = (0..next).map(|page| Packer::page_path(&output, page.into()));
                assert_eq!(left, descriptors.flat_map(|path| [path.with_extension("png"), path]).collect());
            }
        }
    }
}
