//! The cells of a tile layer, in every encoding.

use super::numbering::{self, NUMBER_BITS};
use super::reader::Reader;
use crate::formats::bytes::{decompression_error, expand, from_base64};
use crate::formats::map::cells::{Cells, Placed};
use crate::formats::tree::Node;
use crate::{Error, Result, limits};
use glam::IVec2;

/// The numbers of a list with commas. A value that is no number leaves its cell empty, with a warning.
fn separated(holder: &Node<'_>, text: &str, expected: usize) -> Vec<u32> {
    let mut gids = Vec::with_capacity(expected.min(text.len() / 2 + 1));
    let text = text.as_bytes().trim_ascii();
    let mut first_wrong = None;
    let mut wrong_count = 0;
    for part in text.strip_suffix(b",").unwrap_or(text).split(|&byte| byte == b',').map(<[u8]>::trim_ascii) {
        let digit = |number: u32, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
        let gid = part.iter().try_fold(0, digit).filter(|_| !part.is_empty());
        gids.push(gid.unwrap_or(0));
        if gid.is_none() {
            first_wrong.get_or_insert((gids.len(), &part[..part.len().min(40)]));
            wrong_count += 1;
        }
    }
    if let Some((position, value)) = first_wrong {
        let cause = format!("value {position} of the data is \"{}\", not a tile's number", value.escape_ascii());
        let what = format!("each such cell, of which there are {wrong_count},");
        holder.place.file.leave_out(&what, holder.error(cause));
    }
    gids
}

/// The global numbers in `holder`, which are encoded as `data` says.
fn gids(data: &Node<'_>, holder: &Node<'_>, count: usize) -> Result<Vec<u32>> {
    let compressions = ["", "zlib", "gzip", "zstd"].map(|name| (name, name));
    let compression = data.choice("compression", &compressions)?.unwrap_or("");
    let encoded = data.choice("encoding", &[("csv", false), ("base64", true)])?;
    let text = holder.text("data").unwrap_or_else(|| holder.content());
    let decoded = match encoded {
        Some(true) => from_base64(&text).and_then(|bytes| {
            let packed = &bytes[..];
            let len = count.saturating_mul(4);
            let bytes = match compression {
                "zlib" => expand(flate2::bufread::ZlibDecoder::new(packed), len),
                "gzip" => expand(flate2::bufread::GzDecoder::new(packed), len),
                "zstd" => expand(ruzstd::decoding::StreamingDecoder::new(packed).map_err(decompression_error)?, len),
                _ => expand(packed, len),
            };
            Ok(bytes?.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
        }),
        None if holder.tag().is_some() => {
            let gid = |tile| holder.place.file.or_leave_out("the cell", numbering::gid(&tile)).flatten();
            Ok(holder.elements(&["tile"]).map(|tile| gid(tile).unwrap_or(0)).collect())
        }
        _ => Ok(separated(holder, text.trim_start_matches('[').trim_end_matches(']'), count)),
    };
    match decoded.map_err(|error| holder.error(error))? {
        gids if gids.len() == count => Ok(gids),
        gids => Err(holder.error(format!("the data has {} tiles, and there are {count} cells", gids.len()))),
    }
}

/// A rectangle of cells: all of a layer, or a chunk of an infinite one.
struct CellBlock {
    corner: IVec2,
    width: u32,
    gids: Vec<u32>,
}

impl CellBlock {
    /// `area` has the rectangle, `data` the encoding, and `holder` the numbers.
    fn read(area: &Node<'_>, data: &Node<'_>, holder: &Node<'_>) -> Result<Self> {
        let [width, height] = area.counts(["width", "height"])?;
        let corner = area.pair(["x", "y"], 0.0)?.as_ivec2();
        Ok(Self { corner, width, gids: gids(data, holder, width as usize * height as usize)? })
    }
}

impl Reader<'_> {
    pub(super) fn cells(&mut self, layer: &Node<'_>, visible: bool) -> Result<Cells> {
        let element = layer.elements(&["data"]).next();
        let data = element.as_ref().unwrap_or(layer);
        let mut placed = Vec::new();
        let mut unknown = Vec::new();
        let file = layer.place.file;
        let chunks = data.optional_list(&["chunk"], "chunks");
        // An infinite map's layer may have no chunk.
        let has_data = data.raw("data").is_some()
            || !data.content().trim().is_empty()
            || data.elements(&["tile"]).next().is_some();
        for (area, holder) in chunks.iter().map(|chunk| (chunk, chunk)).chain(has_data.then_some((layer, data))) {
            let what = if chunks.is_empty() { "the layer's data" } else { "the chunk" };
            let Some(CellBlock { corner, width, gids }) = file.or_leave_out(what, CellBlock::read(area, data, holder))
            else {
                continue;
            };
            if visible
                && self.tilesets.all.iter().any(|tileset| !tileset.lacks.is_empty())
                && let Some(lack) = gids.iter().find_map(|&gid| self.numbering.lack(gid, &self.tilesets.all))
            {
                return Err(layer.error(lack.raise().at("a tile of this layer cannot be drawn")));
            }
            let count = gids.iter().filter(|&&gid| gid & NUMBER_BITS != 0).count();
            self.tiles += count;
            Error::check_limit("sprites", self.tiles, limits::SPRITES).map_err(|error| layer.error(error))?;
            crate::scene::reserve(&mut placed, count);
            for (row, y) in gids.chunks(width.max(1) as usize).zip(corner.y..) {
                for (&gid, x) in row.iter().zip(corner.x..).filter(|(gid, _)| **gid & NUMBER_BITS != 0) {
                    match self.numbering.tile(gid, &self.tilesets.all) {
                        tile @ Some(_) => placed.push(Placed { cell: [x, y], tile }),
                        None => unknown.push((gid & NUMBER_BITS, x, y)),
                    }
                }
            }
        }
        if let (Some((gid, x, y)), count) = (unknown.first(), unknown.len()) {
            data.place.warn(format!(
                "no tileset has tile {gid}, which is in cell {x}, {y}; cells that are left out so: {count}"
            ));
        }
        Ok(Cells::ordered(super::rounding::as_exported(self.lattice, &placed, &self.tilesets.all), placed))
    }
}
