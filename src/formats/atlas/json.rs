//! TexturePacker's JSON atlases, with what PixiJS, Phaser and Aseprite add to them.

use super::numbers::FrameNumbers;
use super::sheet::{self, FRAME_SECONDS, PageFile, Sheet};
use super::timeline::{self, SliceKey, Tag};
use crate::atlas::cut::{Cut, Stored};
use crate::atlas::polygon::Polygon;
use crate::formats::causes::Reworded;
use crate::formats::file::File;
use crate::formats::pictures::Alpha;
use crate::formats::tree::{ListEntry, Node};
use crate::{Atlas, Error, Filter, Result, limits};
use glam::{DVec2, UVec2};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, HashSet};

/// The frame's triangles in its page, if it was packed as a polygon.
fn polygon(node: &Node<'_>) -> Result<Option<Polygon>> {
    let triangles: Vec<[usize; 3]> = node.json("triangles", "a list of three indices each")?.unwrap_or_default();
    if triangles.is_empty() {
        return Ok(None);
    }
    Error::check_limit("triangles", triangles.len(), limits::MESH_TRIANGLES).map_err(|error| node.error(error))?;
    let corners: Vec<[f64; 2]> = node.required("verticesUV", "a list of points")?;
    if let Some(index) = triangles.as_flattened().iter().find(|&&index| index >= corners.len()) {
        return Err(node.error(format!("`triangles` names vertex {index}, and `verticesUV` has {}", corners.len())));
    }
    Ok(Some(Polygon::new(triangles.iter().map(|triangle| triangle.map(|index| corners[index].into())))))
}

fn cut(name: String, node: &Node<'_>, page: usize) -> Result<Cut> {
    let rect = node.required_child("frame")?.counts(["x", "y", "w", "h"])?;
    let mut stored = Stored { turns: (node.flag("rotated")? == Some(true)).into(), ..Stored::upright(page, rect) };
    let part = node.child("spriteSourceSize")?;
    // Aseprite counts its inner padding in the frame.
    let sides = part.as_ref().map_or(Ok(DVec2::ZERO), |part| part.pair(["w", "h"], 0.0))?.as_uvec2();
    if let (UVec2 { x, y }, 1..) = (stored.size.saturating_sub(sides), sides.min_element())
        && x == y
        && x % 2 == 0
    {
        (stored.corner, stored.size) = (stored.corner + x / 2, stored.size - x);
    }
    let mut cut = Cut { polygon: polygon(node)?, ..Cut::new(name, stored) };
    if let (Some(size), true) = (node.child("sourceSize")?, node.flag("trimmed")? != Some(false)) {
        cut.size = size.counts(["w", "h"])?.into();
        cut.offset = part.map_or(Ok(DVec2::ZERO), |part| part.pair(["x", "y"], 0.0))?.as_i64vec2();
    }
    let pivot = |key| node.optional_child(key, |pivot| pivot.pair(["x", "y"], 0.5));
    cut.pivot = pivot("anchor").or_else(|| pivot("pivot")).map(|pivot| pivot.as_vec2());
    let around = |middle: &Node<'_>| Ok(timeline::borders(middle.counts(["x", "y", "w", "h"])?, cut.size));
    let borders = node.optional_child("borders", |borders| borders.counts(["left", "top", "right", "bottom"]));
    cut.slices = borders.or_else(|| node.optional_child("scale9Borders", around)).unwrap_or_default();
    Ok(cut)
}

/// Adds the page that `about` describes, and the frames that `frames` lists. If any frame has a duration, it returns
/// each frame's index and seconds.
fn texture<'a>(
    sheet: &mut Sheet<'a>,
    file: &'a File<'a>,
    about: &Node<'_>,
    frames: &Node<'_>,
    is_only_page: bool,
) -> Result<Option<Vec<(usize, f32)>>> {
    let place = file.place(about.place.offset);
    let image = about.string("image");
    let page = sheet.pages.len();
    let size = about.optional_child("size", |size| size.counts(["w", "h"]));
    let premultiplied =
        ["premultipliedAlpha", "premultiplyAlpha"].into_iter().find_map(|key| about.or_ignore(about.flag(key)))
            == Some(true);
    let path = if is_only_page { place.only_page(&image) } else { file.resolve(&image) };
    sheet.pages.push(PageFile { path, place, alpha: Alpha::stated(premultiplied), size });

    let scale = sheet::scale(about);
    let mut timed = Vec::new();
    let mut any_timed = false;
    for ListEntry { key, node } in frames.entries(&[], "frames")? {
        let name = key.or_else(|| node.as_ref().ok()?.text("filename")).map_or(timed.len().to_string(), String::from);
        let Some(node) = file.or_leave_out("the frame", node) else {
            timed.push((sheet.add_lost(name, place), FRAME_SECONDS));
            continue;
        };
        let image = match file.or_leave_out("the frame", cut(name.clone(), &node, page)) {
            Some(cut) => sheet.add(Cut { scale, ..cut }, file.place(node.place.offset)),
            None => sheet.add_lost(name, file.place(node.place.offset)),
        };
        let milliseconds = node.or_ignore(node.count("duration"));
        any_timed |= milliseconds.is_some();
        timed.push((image, milliseconds.map_or(FRAME_SECONDS, timeline::seconds)));
    }
    Ok(any_timed.then_some(timed))
}

fn tags_and_slices<'a>(
    sheet: &mut Sheet<'a>,
    file: &'a File<'a>,
    meta: &Node<'_>,
    frames: &[(usize, f32)],
) -> Result<()> {
    let tag = |node: &Node<'_>| {
        let directions = [("forward", 0), ("reverse", 1), ("pingpong", 2), ("pingpong_reverse", 3)];
        let direction = node.or_ignore(node.choice("direction", &directions)).unwrap_or(0);
        let repeat = node.or_ignore(node.count("repeat")).unwrap_or(0);
        Ok(Tag {
            name: node.string("name"),
            frames: node.counts(["from", "to"])?,
            direction,
            repeat,
            place: file.place(node.place.offset),
        })
    };
    let numbers = FrameNumbers::of(frames.iter().map(|&(image, _)| &*sheet.cuts[image].name));
    let mut tags = meta.records("frameTags", "the tag", tag);
    tags.retain_mut(|tag| numbers.indices(&tag.name, tag.frames, tag.place).map(|found| tag.frames = found).is_some());
    timeline::add_tags(sheet, frames, &tags, file.place(meta.place.offset))?;
    for slice in meta.optional_list(&[], "slices") {
        let key = |node: &Node<'_>| {
            let bounds = node.required_child("bounds")?;
            Ok(SliceKey {
                frame: node.count("frame")?.unwrap_or(0),
                corner: bounds.pair(["x", "y"], 0.0)?.as_i64vec2(),
                size: bounds.counts(["w", "h"])?.into(),
                middle: node.optional_child("center", |middle| middle.counts(["x", "y", "w", "h"])),
                pivot: node.optional_child("pivot", |pivot| pivot.pair(["x", "y"], 0.0)),
            })
        };
        let name = slice.string("name");
        let place = file.place(slice.place.offset);
        let mut keys = slice.records("keys", "the slice's key", key);
        keys.retain_mut(|key| {
            numbers.indices(&name, [key.frame; 2], place).map(|found| key.frame = found[0]).is_some()
        });
        timeline::add_slice(sheet, frames, &name, &keys, place);
    }
    Ok(())
}

/// The other files of a multipack, which name each other.
fn related<'a>(first: &'a File<'a>) -> Result<Vec<File<'a>>> {
    let mut files = Vec::<File<'a>>::new();
    let mut seen = HashSet::from([first.path.canonicalize().ok()]);
    for next in 0_usize.. {
        let Some(file) = next.checked_sub(1).map_or(Some(first), |index| files.get(index)) else { break };
        let more = file.with_root(|root| {
            let Some(meta) = root.child("meta")? else { return Ok(Vec::new()) };
            let names: Vec<String> = meta.optional("related_multi_packs", "a list of files").unwrap_or_default();
            let paths =
                names.iter().map(|name| file.resolve(name)).filter(|path| seen.insert(path.canonicalize().ok()));
            paths.map(|path| File::read(first.context, &path).map_err(|error| meta.error(error))).collect()
        })?;
        files.extend(more);
    }
    Ok(files)
}

pub fn read(first: &File<'_>) -> Result<Atlas> {
    let others = related(first)?;
    let mut sheet = Sheet::default();
    let mut loops = BTreeMap::new();
    for file in [first].into_iter().chain(&others) {
        file.with_root(|root| {
            let textures = root.list(&[], "textures")?;
            let meta = root.child("meta")?;
            for about in &textures {
                texture(&mut sheet, file, about, about, textures.len() == 1)?;
            }
            let meta = meta.as_ref().unwrap_or(root);
            if let Some(Some(frames)) =
                root.raw("frames").map(|_| texture(&mut sheet, file, meta, root, true)).transpose()?
            {
                sheet.filter = Filter::Nearest;
                tags_and_slices(&mut sheet, file, meta, &frames)?;
            }
            let named: Option<BTreeMap<String, &RawValue>> = root.optional("animations", "an object");
            let place = file.place_of(root.raw("animations").map_or(file.text(), |raw| raw.get()));
            // Each file of a multipack may repeat an animation, or hold only its own frames of it.
            for (name, images) in named.unwrap_or_default() {
                let wrong = |error| {
                    file.place_of(images.get())
                        .error(Reworded::new(format!("{name:?} is not a list of frames' names"), error))
                };
                let images = serde_json::from_str::<Vec<String>>(images.get()).map_err(wrong);
                let Some(images) = file.or_leave_out("the animation", images) else { continue };
                let (all, _) = loops.entry(name).or_insert((Vec::new(), place));
                if *all != images {
                    all.extend(images);
                }
            }
            Ok(())
        })?;
    }
    for (name, (images, place)) in loops {
        match images.iter().map(|image| sheet.find(image).ok_or(image)).collect::<Result<Vec<_>, _>>() {
            Ok(images) if images.is_empty() => {}
            Ok(images) => sheet.add_loop(&name, images.into_iter(), place)?,
            Err(image) => place.warn(format!("the animation {name:?} is left out, since there is no frame {image:?}")),
        }
    }
    sheet.load(first)
}
