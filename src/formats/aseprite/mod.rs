//! Aseprite's own files: a header, then frames made of chunks.

mod blend;
mod draw;

use super::bytes::{Bytes, expand};
use super::file::{File, Place};
use crate::Result;
use crate::atlas::color_profile::{Conversion, Profile};
use glam::{DVec2, I64Vec2, IVec2, UVec2};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A named range of frames, which becomes an animation.
pub struct Tag<'a> {
    pub name: String,
    /// The indices of the first and the last frame.
    pub frames: [u32; 2],
    /// 0 is forward, 1 reverse, 2 ping-pong, and 3 ping-pong from the end.
    pub direction: u8,
    /// How many times the frames play. Zero is for ever.
    pub repeat: u32,
    pub place: Place<'a>,
}

/// A named rectangle, which may change from frame to frame.
pub struct Slice<'a> {
    pub name: String,
    pub keys: Vec<SliceKey>,
    pub place: Place<'a>,
}

/// What a slice is from one frame on.
pub struct SliceKey {
    pub frame: u32,
    pub corner: I64Vec2,
    pub size: UVec2,
    /// The x, y, width and height of the middle part, if the slice is a nine-slice.
    pub middle: Option<[u32; 4]>,
    /// The pivot, in pixels from the slice's corner.
    pub pivot: Option<DVec2>,
}

struct AsepriteLayer {
    /// Whether the layer and all the groups around it are visible.
    shown: bool,
    background: bool,
    is_group: bool,
    parent: Option<usize>,
    depth: u16,
    mode: u16,
    opacity: u8,
    tileset: u32,
}

#[derive(Clone, Copy)]
enum Encoding {
    Raw,
    Zlib,
    /// A tilemap, compressed with zlib. Each tile takes `bytes`, and `masks` select its index and its x, y and diagonal
    /// flips.
    Tiles {
        bytes: usize,
        masks: [u32; 4],
    },
}

#[derive(Clone, Copy)]
struct Cel<'a> {
    corner: IVec2,
    opacity: u8,
    z: i16,
    size: UVec2,
    encoding: Encoding,
    data: Bytes<'a>,
}

struct AsepriteTileset {
    /// The size of one tile, in pixels.
    tile: UVec2,
    pixels: Vec<u8>,
}

pub struct AsepriteFrame<'a> {
    pub milliseconds: u16,
    /// The cels, by the index of their layer.
    cels: HashMap<usize, Cel<'a>>,
    palette: Arc<[[u8; 4]; 256]>,
}

/// A parsed Aseprite file, whose cels are still compressed.
pub struct AsepriteFile<'a> {
    file: &'a File<'a>,
    pub size: UVec2,
    pub frames: Vec<AsepriteFrame<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub slices: Vec<Slice<'a>>,
    /// The bytes in a pixel: 1 for a palette index, 2 for grey and alpha, and 4 for RGBA.
    pixel_bytes: usize,
    clear_index: u8,
    has_opacity: bool,
    /// Groups are drawn apart first, and then blended as a whole.
    isolates_groups: bool,
    has_new_palette: bool,
    layers: Vec<AsepriteLayer>,
    tilesets: HashMap<u32, AsepriteTileset>,
    /// The conversion from the file's colour profile to sRGB, if it needs one.
    conversion: Option<Arc<Conversion>>,
    has_drawn_a_cel: AtomicBool,
}

/// How deep groups may be nested.
const DEPTH: u16 = 64;

// The types of chunks.
const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const COLOR_PROFILE: u16 = 0x2007;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

fn string(bytes: &mut Bytes<'_>) -> Result<String> {
    let len = bytes.get::<u16>()?;
    Ok(String::from_utf8_lossy(bytes.take(len.into())?.rest).into())
}

impl<'a> AsepriteFile<'a> {
    pub fn read(file: &'a File<'a>) -> Result<Self> {
        let mut bytes = Bytes::new(file);
        let mut header = bytes.take(128)?;
        let [_, _, _, frames, width, height, bits, flags, _, speed] = header.get::<[u16; 10]>()?;
        let [clear_index, _, _, _, _, _, pixel_width, pixel_height] = header.get::<[[u8; 8]; 2]>()?[1];
        if ![8, 16, 32].contains(&bits) || frames == 0 {
            return Err(file.error(format!("its header has {frames} frames of {bits} bits a pixel")));
        }
        let size = UVec2::new(width.into(), height.into());
        crate::atlas::picture::check_size(size.into()).map_err(|error| file.error(error))?;
        if pixel_width != pixel_height && pixel_width.min(pixel_height) > 0 {
            file.warn(format!("its pixels are {pixel_width}:{pixel_height}, and are read as square"));
        }
        let mut document = Self {
            file,
            size,
            frames: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            pixel_bytes: usize::from(bits / 8),
            clear_index,
            has_opacity: flags & 1 != 0,
            isolates_groups: flags & 2 != 0,
            has_new_palette: false,
            layers: Vec::new(),
            tilesets: HashMap::new(),
            conversion: None,
            has_drawn_a_cel: AtomicBool::new(false),
        };
        for index in 0..frames {
            let place = bytes.place();
            let len = bytes.get::<u32>()?;
            let mut body = bytes.take(len.saturating_sub(4) as usize)?;
            let [magic, few_chunks, milliseconds, _] = body.get::<[u16; 4]>()?;
            let chunks = body.get::<u32>()?;
            if magic != 0xf1fa {
                return Err(place.error(format!("frame {index} does not start here, as it should")));
            }
            let palette = document.frames.last().map_or(Arc::new([[0; 4]; 256]), |frame| frame.palette.clone());
            let milliseconds = if milliseconds == 0 { speed } else { milliseconds };
            let mut frame = AsepriteFrame { milliseconds, cels: HashMap::new(), palette };
            for _ in 0..if chunks == 0 { few_chunks.into() } else { chunks } {
                let len = body.get::<u32>()?;
                let kind = body.get::<u16>()?;
                let chunk = body.take(len.saturating_sub(6) as usize)?;
                match kind {
                    // Cels refer to layers by index, so no layer can be left out.
                    LAYER => document.layer(chunk)?,
                    CEL => _ = file.or_leave_out("the cel", document.cel(&mut frame, chunk)),
                    TILESET => _ = file.or_leave_out("the tileset", document.tileset(chunk)),
                    _ => _ = file.or_ignore(document.chunk(&mut frame, kind, chunk).map(Some)),
                }
            }
            document.frames.push(frame);
        }
        Ok(document)
    }

    /// Reads a palette, a colour profile, tags or a slice.
    fn chunk(&mut self, frame: &mut AsepriteFrame<'a>, kind: u16, mut bytes: Bytes<'a>) -> Result<()> {
        match kind {
            OLD_PALETTE | SIX_BIT_PALETTE if !self.has_new_palette => {
                let mut index = 0;
                for _ in 0..bytes.get::<u16>()? {
                    let [skip, count] = bytes.get::<[u8; 2]>()?;
                    index += usize::from(skip);
                    for _ in 0..=count.wrapping_sub(1) {
                        let [r, g, b] =
                            bytes.get::<[u8; 3]>()?.map(|c| if kind == SIX_BIT_PALETTE { c << 2 | c >> 4 } else { c });
                        if let Some(color) = Arc::make_mut(&mut frame.palette).get_mut(index) {
                            *color = [r, g, b, 255];
                        }
                        index += 1;
                    }
                }
            }
            PALETTE => {
                self.has_new_palette = true;
                let [_, first, last, _, _] = bytes.get::<[u32; 5]>()?;
                for index in first..=last.min(255) {
                    let named = bytes.get::<u16>()? & 1 != 0;
                    Arc::make_mut(&mut frame.palette)[index as usize] = bytes.get()?;
                    if named {
                        string(&mut bytes)?;
                    }
                }
            }
            COLOR_PROFILE if self.file.context.converts_colors() => self.color_profile(bytes)?,
            TAGS => {
                for _ in 0..bytes.get::<[u16; 5]>()?[0] {
                    let place = bytes.place();
                    let frames = bytes.get::<[u16; 2]>()?.map(u32::from);
                    let direction = bytes.get()?;
                    let repeat = bytes.get::<[u16; 6]>()?[0].into();
                    self.tags.push(Tag { name: string(&mut bytes)?, frames, direction, repeat, place });
                }
            }
            SLICE => self.slice(bytes)?,
            _ => {}
        }
        Ok(())
    }

    fn color_profile(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        const EMBEDDED_ICC: u16 = 2;
        let place = bytes.place();
        // The other kinds are sRGB, and none. A bare gamma is ignored, as it is in a PNG file.
        if let [EMBEDDED_ICC, ..] = bytes.get::<[u16; 8]>()? {
            let len = bytes.get::<u32>()?;
            let profile = Profile::Icc(bytes.take(len as usize)?.rest.into());
            let has_color = self.pixel_bytes != 2;
            self.conversion = profile.conversion(has_color).map_err(|cause| place.warn(cause)).unwrap_or_default();
        }
        Ok(())
    }

    fn layer(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        let place = bytes.place();
        let [flags, kind, depth, _, _, mode] = bytes.get::<[u16; 6]>()?;
        let [opacity, ..] = bytes.get::<[u8; 4]>()?;
        let name = string(&mut bytes)?;
        if depth > DEPTH {
            return Err(place.error(format!("the layer {name:?} is {depth} groups deep, and the limit is {DEPTH}")));
        }
        let is_known = kind <= 2;
        if !is_known {
            let unknown = place.error(format!("the layer {name:?} has the unknown type {kind}"));
            self.file.leave_out("it", unknown);
        }
        if mode > blend::LAST_MODE {
            place.warn(format!("the layer {name:?} has the unknown blend mode {mode}, and is drawn as normal"));
        }
        let mut ancestors = std::iter::successors(self.layers.len().checked_sub(1), |&index| self.layers[index].parent);
        let parent = ancestors.find(|&index| self.layers[index].depth < depth);
        let is_reference = flags & 64 != 0;
        let background = flags & 8 != 0;
        self.layers.push(AsepriteLayer {
            shown: flags & 1 != 0 && is_known && !is_reference && parent.is_none_or(|parent| self.layers[parent].shown),
            background,
            is_group: kind == 1,
            parent,
            depth,
            mode: if background || mode > blend::LAST_MODE { 0 } else { mode },
            opacity: if self.has_opacity && !background { opacity } else { 255 },
            tileset: if kind == 2 { bytes.get()? } else { 0 },
        });
        Ok(())
    }

    fn cel(&self, frame: &mut AsepriteFrame<'a>, mut bytes: Bytes<'a>) -> Result<()> {
        let place = bytes.place();
        let layer = usize::from(bytes.get::<u16>()?);
        let corner = bytes.get::<[i16; 2]>()?.map(i32::from).into();
        let opacity = bytes.get()?;
        let kind = bytes.get::<u16>()?;
        let z = bytes.get()?;
        bytes.take(5)?;
        if layer >= self.layers.len() || kind > 3 {
            return Err(place.error(format!("a cel of type {kind} is on layer {layer}, of {}", self.layers.len())));
        }
        let cel = if kind == 1 {
            let other = bytes.get::<u16>()?;
            let linked = self.frames.get(usize::from(other)).and_then(|frame| frame.cels.get(&layer));
            Cel {
                corner,
                opacity,
                z,
                ..*linked.ok_or_else(|| place.error(format!("a cel links to frame {other}, which has none")))?
            }
        } else {
            let size = bytes.get::<[u16; 2]>()?.map(u32::from).into();
            let encoding = match kind {
                0 => Encoding::Raw,
                2 => Encoding::Zlib,
                _ => match (bytes.get::<u16>()?, bytes.get()?, bytes.take(10)?) {
                    (bits @ (8 | 16 | 32), masks, _) => Encoding::Tiles { bytes: usize::from(bits / 8), masks },
                    (bits, ..) => return Err(place.error(format!("a tilemap has {bits} bits a tile"))),
                },
            };
            Cel { corner, opacity, z, size, encoding, data: bytes }
        };
        frame.cels.insert(layer, cel);
        Ok(())
    }

    fn slice(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        let place = bytes.place();
        let [count, flags, _] = bytes.get::<[u32; 3]>()?;
        let name = string(&mut bytes)?;
        let key = |_| {
            let frame = bytes.get()?;
            let corner = bytes.get::<IVec2>()?.into();
            let size = bytes.get()?;
            let middle = (flags & 1 != 0).then(|| bytes.get::<[i32; 4]>()).transpose()?;
            let pivot = (flags & 2 != 0).then(|| bytes.get::<IVec2>()).transpose()?.map(DVec2::from);
            Ok(SliceKey {
                frame,
                corner,
                size,
                middle: middle.map(|rect| rect.map(|value| value.max(0) as u32)),
                pivot,
            })
        };
        self.slices.push(Slice { name, keys: (0..count).map(key).collect::<Result<_>>()?, place });
        Ok(())
    }

    fn tileset(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        let place = bytes.place();
        let [id, flags, count] = bytes.get::<[u32; 3]>()?;
        let [width, height, ..] = bytes.get::<[u16; 10]>()?;
        let name = string(&mut bytes)?;
        let tile = UVec2::new(width.into(), height.into());
        if flags & 2 == 0 {
            return Err(place.error(format!("the tileset {name:?} is in another file")));
        }
        bytes.take(if flags & 1 != 0 { 12 } else { 4 })?;
        let len = (tile.element_product() as usize).saturating_mul(count as usize * self.pixel_bytes);
        let pixels =
            place.file.context.spend(len).and_then(|()| expand(flate2::read::ZlibDecoder::new(bytes.rest), len));
        let pixels = pixels.map_err(|error| place.error(error.at(format!("the tileset {name:?}"))))?;
        self.tilesets.insert(id, AsepriteTileset { tile, pixels });
        Ok(())
    }
}
