//! Pictures whose files name a colour space.

use crate::aseprite;
use crate::atlases::texels;
use crate::damage::assert_warned;
use crate::files::Folder;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{DynamicImage, ImageBuffer, ImageEncoder, Luma, Rgb, Rgba};
use moxcms::ColorProfile;
use throng::formats::Loader;
use throng::{Atlas, RgbaImage};

/// The pure red of sRGB, and the same colour in Display P3.
const RED: [u8; 4] = [255, 0, 0, 255];
const RED_IN_P3: [u8; 4] = [234, 51, 35, 255];

fn p3() -> Vec<u8> {
    ColorProfile::new_display_p3().encode().unwrap()
}

fn dot(pixel: [u8; 4]) -> DynamicImage {
    RgbaImage::from_pixel(1, 1, pixel.into()).into()
}

fn encode(mut encoder: impl ImageEncoder, picture: &DynamicImage, profile: Vec<u8>) {
    encoder.set_icc_profile(profile).unwrap();
    encoder.write_image(picture.as_bytes(), picture.width(), picture.height(), picture.color().into()).unwrap();
}

fn png(picture: &DynamicImage, profile: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(PngEncoder::new(&mut bytes), picture, profile);
    bytes
}

/// A PNG file with one more chunk after its header.
fn with_chunk(mut png: Vec<u8>, kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(&[kind, data].concat());
    png.splice(33..33, [&(data.len() as u32).to_be_bytes(), kind, data, &checksum.sum().to_be_bytes()].concat());
    png
}

fn first(atlas: throng::Result<Atlas>, name: &str) -> [u8; 4] {
    texels(atlas.unwrap(), name)[(0, 0)].0
}

#[test]
fn every_format_is_converted_unless_it_is_read_as_data() {
    let (folder, loader) = (Folder::new(), Loader::new());
    let mut webp = Vec::new();
    encode(WebPEncoder::new_lossless(&mut webp), &dot(RED_IN_P3), p3());
    let code_points = with_chunk(png(&dot(RED_IN_P3), Vec::new()), b"cICP", &[12, 13, 0, 1]);
    for bytes in [png(&dot(RED_IN_P3), p3()), webp, code_points] {
        let path = folder.write("picture", &bytes);
        for converted in [Atlas::decode(&bytes), Atlas::load(&path), loader.atlas(&path)] {
            assert_eq!(first(converted, ""), RED);
        }
        for stored in [Atlas::decode_data(&bytes), Atlas::load_data(&path), loader.color_profiles(false).atlas(&path)] {
            assert_eq!(first(stored, ""), RED_IN_P3);
        }
    }

    let path = folder.write("a.ase", aseprite::dot_with_profile(RED_IN_P3, &p3()));
    assert_eq!(first(loader.atlas(&path), ""), RED);
    assert_eq!(first(loader.color_profiles(false).atlas(&path), ""), RED_IN_P3);

    // JPEG keeps a grey exactly, and linear 128 is 188 in sRGB.
    let mut linear = ColorProfile::new_srgb();
    let straight = Some(moxcms::ToneReprCurve::Parametric(vec![1.0]));
    linear.cicp = None;
    linear.red_trc = straight.clone();
    linear.green_trc = straight.clone();
    linear.blue_trc = straight;
    let mut jpeg = Vec::new();
    let grey = ImageBuffer::from_pixel(8, 8, Rgb([128_u8; 3])).into();
    encode(JpegEncoder::new_with_quality(&mut jpeg, 100), &grey, linear.encode().unwrap());
    assert_eq!(first(Atlas::decode(&jpeg), ""), [188, 188, 188, 255]);
    // Linear 100 of 65,535 is 5 in sRGB, and would be 0 if it were reduced to eight bits first.
    let deep = ImageBuffer::from_pixel(1, 1, Rgba([100_u16, 100, 100, 65_535])).into();
    assert_eq!(first(Atlas::decode(&png(&deep, linear.encode().unwrap())), ""), [5, 5, 5, 255]);
    let grey = ImageBuffer::from_pixel(1, 1, Luma([128_u8])).into();
    let profile = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    assert_eq!(first(Atlas::decode(&png(&grey, profile)), ""), [188, 188, 188, 255]);
    assert_warned(&loader, &[]);
}

#[test]
fn srgb_and_a_bare_gamma_change_no_byte() {
    let picture = RgbaImage::from_fn(256, 256, |x, y| [x as u8, y as u8, (x * y) as u8, 255].into());
    let plain = png(&picture.clone().into(), Vec::new());
    for bytes in [
        png(&picture.clone().into(), ColorProfile::new_srgb().encode().unwrap()),
        with_chunk(plain.clone(), b"cICP", &[1, 13, 0, 1]),
        with_chunk(plain, b"gAMA", &100_000_u32.to_be_bytes()),
    ] {
        assert!(texels(Atlas::decode(&bytes).unwrap(), "") == picture);
    }
}

#[test]
fn a_damaged_profile_costs_no_picture() {
    let (folder, loader) = (Folder::new(), Loader::new());
    let for_grey = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    for bytes in [
        png(&dot(RED_IN_P3), p3()[..150].into()),
        png(&dot(RED_IN_P3), for_grey),
        with_chunk(png(&dot(RED_IN_P3), Vec::new()), b"cICP", &[9, 16, 0, 1]),
        with_chunk(png(&dot(RED_IN_P3), Vec::new()), b"cICP", &[2, 2, 0, 1]),
        aseprite::dot_with_profile(RED_IN_P3, b"no profile"),
    ] {
        assert_eq!(first(loader.atlas(folder.write("picture", bytes)), ""), RED_IN_P3);
        assert_warned(&loader, &["its colour profile is ignored"]);
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let mut profile = p3();
        let at = random.usize(..profile.len());
        profile[at] = random.u8(..);
        assert_eq!(first(Atlas::decode(&png(&dot(RED_IN_P3), profile)), "")[3], 255);
    }
}

#[test]
fn pages_folders_and_tilesets_are_converted_after_their_alpha_and_colour_keys() {
    let (folder, loader) = (Folder::new(), Loader::new());
    folder.write("art/red.png", png(&dot(RED_IN_P3), p3()));
    assert_eq!(first(loader.atlas(folder.path("art")), "red.png"), RED);
    assert_eq!(first(loader.atlas(folder.write("a", "art/red.png\nr\nbounds:0,0,1,1")), "r"), RED);

    // Two thirds of that red.
    folder.write("art/faint.png", png(&dot([156, 34, 23, 170]), p3()));
    assert_eq!(
        first(loader.atlas(folder.write("a", "art/faint.png\npma:true\nr\nbounds:0,0,1,1")), "r"),
        [170, 0, 0, 170]
    );

    for (key, wanted) in [("ea3323", [0; 4]), ("ff0000", RED)] {
        let tileset =
            format!(r#"<tileset tilewidth="1" tileheight="1"><image source="art/red.png" trans="{key}"/></tileset>"#);
        assert_eq!(first(loader.atlas(folder.write("t.tsx", tileset)), "0"), wanted);
    }
}

#[test]
fn a_fonts_page_is_converted_only_if_it_holds_colours() {
    let (folder, loader) = (Folder::new(), Loader::new());
    // Whether the profile was looked at shows in the warning that it is damaged.
    folder.write("page.png", png(&dot(RED_IN_P3), p3()[..150].into()));
    for (extra, warning) in
        [("", Some("colour profile")), ("packed=1", None), ("\ndistanceField fieldType=msdf distanceRange=2", None)]
    {
        let text =
            format!("common lineHeight=6 {extra}\npage id=0 file=page.png\nchar id=65 width=1 height=1 xadvance=1\n");
        loader.font(folder.write("f.fnt", text)).unwrap();
        assert_warned(&loader, warning.as_slice());
    }
}
