//! A file's format is told from its content, and that takes whatever the format's reader takes.

use crate::errors::assert_refused;
use crate::files::Folder;
use throng::formats::{Asset, Loader};

#[test]
fn an_atlas_is_known_whatever_it_starts_with() {
    let folder = Folder::new();
    let loads = |text: String| match Loader::new().open(folder.write("atlas", &text), None, None) {
        Ok(Asset::Atlas(atlas)) => assert!(atlas.names().eq(["a"]), "{text}"),
        other => panic!("{text}: {:?}", other.err()),
    };
    for page in ["info panel.png", "common a=b.png", "{ui}.png", "#1.png"] {
        std::fs::copy(folder.path("art/héro.png"), folder.path(page)).unwrap();
        loads(format!("{page}\nsize:2,1\na\nbounds:0,0,1,1\n"));
    }
    loads(r#"<atlas imagePath="art/héro.png"><SubTexture name="a" x="0" y="0" width="1" height="1"/></atlas>"#.into());
    let frames = r#""frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "art/héro.png"}"#;
    loads(format!(r#"{{"images": [], {frames}}}"#));
}

#[test]
fn json_is_known_through_comments_and_trailing_commas() {
    let folder = Folder::new();
    for text in ["// A map.\n{\"defs\": {},}", "/* { */ {\"defs\": {} // Nothing yet.\n}"] {
        assert_refused(Loader::new().font(folder.write("f", text)), &["it is a map, not a font"]);
    }
    assert_refused(Loader::new().font(folder.write("f", r#"{"materials": {}}"#)), &["it is a scene file, not a font"]);
}

#[test]
fn a_picture_is_not_taken_for_another_format_by_its_length() {
    let folder = Folder::new();
    let picture = image::RgbaImage::from_pixel(1, 1, [255; 4].into());
    // With these lengths, a BMP starts as a binary BMFont does, and a WebP has Aseprite's mark.
    for (name, length_at, length, uncounted) in [("a.bmp", 2, 0x01_0346_u32, 0), ("a.webp", 4, 0xa5e0, 8)] {
        picture.save(folder.path(name)).unwrap();
        let mut bytes = std::fs::read(folder.path(name)).unwrap();
        bytes.resize(length as usize + uncounted, 0);
        bytes[length_at..][..4].copy_from_slice(&length.to_le_bytes());
        Loader::new().atlas(folder.write(name, bytes)).unwrap();
    }
}
