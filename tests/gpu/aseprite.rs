//! Aseprite's own files, written here chunk by chunk.

use crate::atlases::texels;
use crate::damage::{assert_survives_damage, assert_warned};
use crate::errors::assert_refused;
use crate::files::Folder;
use std::io::Write;
use throng::Direction;
use throng::formats::{Loader, load_atlas};

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn sized(kind: i32, parts: &[&[u8]]) -> Vec<u8> {
    [&words(&[parts.concat().len() as i32 + 6, 0, kind])[..], &parts.concat()].concat()
}

fn layer([flags, kind, depth, mode, opacity]: [i32; 5]) -> Vec<u8> {
    sized(0x2004, &[&words(&[flags, kind, depth, 0, 0, mode, opacity, 0, 0, 0, 0])])
}

fn cel([layer, x, opacity, kind, z]: [i32; 5], rest: &[&[u8]]) -> Vec<u8> {
    sized(0x2005, &[&words(&[layer, x, 0]), &[opacity as u8], &words(&[kind, z]), &[0; 5], &rest.concat()])
}

/// One RGBA pixel.
fn dot(layer: i32, x: i32, z: i32, color: [u8; 4]) -> Vec<u8> {
    cel([layer, x, 255, 2, z], &[&words(&[1, 1]), &packed(&color)])
}

/// A file of 4x2 pixels, whose frames last 40 ms.
pub fn file(bits: i32, flags: i32, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut bytes = words(&[0, 0, 0xa5e0, frames.len() as i32, 4, 2, bits, flags]);
    bytes.resize(128, 0);
    frames.iter().for_each(|chunks| {
        bytes.extend(sized(0xf1fa, &[&words(&[chunks.len() as i32, 40, 0, 0, 0]), &chunks.concat()]))
    });
    bytes
}

fn pixels(folder: &Folder, bytes: &[u8], frame: &str) -> Vec<[u8; 4]> {
    texels(load_atlas(folder.write("A.ASE", bytes)).unwrap(), frame).as_chunks().0.to_vec()
}

const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[test]
fn layers_are_flattened_with_their_groups_order_opacity_and_links() {
    let layers = [
        [1, 0, 0, 0, 255],
        [0, 1, 0, 0, 255],
        [1, 0, 1, 0, 255],
        [1, 1, 0, 0, 102],
        [1, 0, 1, 0, 255],
        [65, 0, 0, 0, 255],
    ]
    .map(layer);
    let first = [&layers[..], &[dot(0, 0, 0, RED), dot(2, 1, 0, RED), dot(4, 0, 0, BLUE), dot(5, 2, 0, RED)]].concat();
    let tag = sized(0x2018, &[&words(&[1, 0, 0, 0, 0, 0, 1]), &[2], &words(&[3, 0, 0, 0, 0, 0, 2]), b"go"]);
    let second = [cel([0, 0, 255, 1, 5], &[&words(&[0])]), dot(4, 0, 0, BLUE), tag];
    let (folder, plain, isolated) = (Folder::new(), file(32, 1, &[&first, &second]), file(32, 3, &[&first, &second]));
    assert_eq!(pixels(&folder, &plain, "")[..3], [BLUE, CLEAR, CLEAR]);
    assert_eq!(pixels(&folder, &plain, "1")[0], RED);
    assert_eq!(pixels(&folder, &isolated, "0")[0], [153, 0, 102, 255]);

    let atlas = load_atlas(folder.path("A.ASE")).unwrap();
    let go = &atlas.animations()[0];
    assert_eq!(
        (&*go.name, &go.frames[..], go.direction, go.plays),
        ("go", &[(0, 0.04), (1, 0.04)][..], Direction::PingPong, Some(3))
    );
    assert_refused(load_atlas(folder.write("cut.ase", &plain[..200])), &["cut.ase: byte 132: the data ends too soon"]);
    assert_survives_damage(&folder.path("A.ASE"));
}

#[test]
fn blend_modes_follow_their_formulas() {
    let (folder, below, above) = (Folder::new(), [200, 100, 50, 255], [51, 153, 255, 255]);
    // Worked out by hand from the W3C's definitions.
    let wanted = [
        [51, 153, 255],
        [40, 60, 50],
        [211, 193, 255],
        [167, 120, 100],
        [51, 100, 50],
        [200, 153, 255],
        [250, 250, 255],
        [0, 0, 50],
        [80, 131, 255],
        [174, 112, 113],
        [149, 53, 205],
        [171, 133, 205],
        [63, 138, 213],
        [227, 91, 23],
        [42, 144, 246],
        [209, 109, 59],
        [251, 253, 255],
        [149, 0, 0],
        [255, 167, 50],
    ];
    for (mode, wanted) in (0..).zip(wanted) {
        let chunks = [layer([1, 0, 0, 0, 255]), layer([1, 0, 0, mode, 255]), dot(0, 0, 0, below), dot(1, 0, 0, above)];
        let got = pixels(&folder, &file(32, 1, &[&chunks]), "0")[0];
        assert!((0..3).all(|c| got[c].abs_diff(wanted[c]) <= 1), "mode {mode}: {got:?}, not {wanted:?}");
    }
}

#[test]
fn palettes_and_flipped_tilemaps_are_drawn() {
    let palette = sized(0x0004, &[&words(&[1]), &[1, 2], &RED[..3], &BLUE[..3]]);
    let tileset = sized(
        0x2023,
        &[&words(&[0, 0, 6, 0, 2, 0, 2, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), &packed(&[0, 0, 0, 0, 1, 2, 0, 0])],
    );
    let masks = words(&[2, 1, 32, 0xffff, 0x1fff, 0, 0x8000, 0, 0x4000, 0, 0x2000, 0, 0, 0, 0, 0]);
    let tiles = cel([0, 0, 255, 3, 0], &[&masks, &packed(&words(&[1, 0x8000, 1, 0xa000]))]);
    let (folder, bytes) = (Folder::new(), file(8, 1, &[&[palette, tileset, layer([1, 2, 0, 0, 255]), tiles]]));
    assert_eq!(pixels(&folder, &bytes, "0"), [BLUE, RED, CLEAR, RED, CLEAR, CLEAR, CLEAR, BLUE]);
    assert_survives_damage(&folder.path("A.ASE"));
}

#[test]
fn nested_groups_count_towards_what_a_file_may_decode() {
    let mut bytes = file(32, 3, &[&Vec::from_iter((0..60).map(|depth| layer([1, 1, depth, 0, 255])))]);
    bytes[8..12].copy_from_slice(&words(&[8192, 8192]));
    assert_refused(
        load_atlas(Folder::new().write("a.ase", bytes)),
        &["a.ase: ", "groups 60 deep: too many decoded bytes"],
    );
}

/// A file of one pixel, with an ICC profile.
pub fn dot_with_profile(color: [u8; 4], profile: &[u8]) -> Vec<u8> {
    let chunk = sized(0x2007, &[&words(&[2, 0, 0, 0, 0, 0, 0, 0, profile.len() as i32, 0]), profile]);
    file(32, 1, &[&[chunk, layer([1, 0, 0, 0, 255]), dot(0, 0, 0, color)]])
}

#[test]
fn a_wrong_chunk_costs_only_itself() {
    let (folder, loader) = (Folder::new(), Loader::new());
    let damaged_cel = cel([1, 1, 255, 2, 0], &[&words(&[1, 1]), b"not zlib"]);
    let layers = [layer([1, 0, 0, 0, 255]), layer([1, 0, 0, 0, 255])];
    for (wrong, warning) in [
        (damaged_cel.clone(), "the compressed data is damaged"),
        (dot(7, 1, 0, BLUE), "is on layer 7, of 2; the cel is left out"),
        (cel([1, 1, 255, 1, 0], &[&words(&[5])]), "a cel links to frame 5"),
        (sized(0x2018, &[&words(&[1])]), "the data ends too soon"),
        (layer([1, 0, 0, 99, 255]), "the unknown blend mode 99"),
        (layer([1, 9, 0, 0, 255]), "the unknown type 9"),
    ] {
        let chunks = [&layers[..], &[wrong, dot(0, 0, 0, RED)]].concat();
        let atlas = loader.atlas(folder.write("a.ase", file(32, 1, &[&chunks]))).unwrap();
        assert_eq!(texels(atlas, "0").as_chunks().0[..2], [RED, CLEAR]);
        assert_warned(&loader, &[warning]);
    }
    let nothing_else = file(32, 1, &[&[&layers[..], &[damaged_cel]].concat()]);
    assert_refused(
        load_atlas(folder.write("a.ase", nothing_else)),
        &["a.ase: byte ", "the compressed data is damaged"],
    );
}
