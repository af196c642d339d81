//! However Spine packs an image, a figure shows the same.

use crate::files::Folder;
use crate::rig::{Rig, assert_same, painted};
use image::imageops;
use throng::formats::serde_json::json;
use throng::{Color, Group, RgbaImage, Scene, Sprite};

/// Draws a region and a triangle of the image `a`, which is 32 texels square, at full size and at a quarter.
fn drawn(rig: &mut Rig, page: &RgbaImage, atlas: &str, shown: &str) -> RgbaImage {
    let folder = Folder::new();
    page.save(folder.path("page.png")).unwrap();
    painted(1, 1, |_, _| Color::WHITE).save(folder.path("other.png")).unwrap();
    folder.write("boy.atlas", atlas);
    let attachment = match shown {
        "region" => json!({"width": 32, "height": 32, "x": 16, "y": -16}),
        _ => {
            json!({"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 32, 0, 0, -32]})
        }
    };
    let skeleton = json!({"bones": [{"name": "b"}], "slots": [{"name": "s", "bone": "b", "attachment": "a"}],
        "skins": [{"name": "default", "attachments": {"s": {"a": attachment}}}]});
    let mut scene = Scene::new();
    let skeleton = scene.load_skeleton(folder.write("boy.json", skeleton.to_string())).unwrap();
    let figure = Sprite::figure(scene.skeleton(skeleton).unwrap().default_skin());
    let group = scene.add_group(Group::new());
    scene.add_batch(group, vec![figure, figure.at([32.0, 0.0]).scale(0.25)]).unwrap();
    rig.picture(&mut scene)
}

#[test]
fn stripped_turned_premultiplied_and_polygon_packed_images_show_as_plain_ones() {
    let mut rig = Rig::new([40, 32]);
    // The art keeps clear of the triangle's long edge, and has margins of 2, 4, 6 and 8 texels.
    let is_art = |x, y| (2..26).contains(&x) && (4..24).contains(&y) && x + y < 30;
    let color =
        |x: u32, y: u32| if is_art(x, y) { Color::rgb(0, x as u8 * 8, y as u8 * 8) } else { Color::TRANSPARENT };
    let whole = painted(32, 32, color);
    let stripped = imageops::crop_imm(&whole, 2, 4, 24, 20).to_image();
    for shown in ["region", "mesh"] {
        let plain = drawn(&mut rig, &whole, "page.png\na\nbounds: 0,0,32,32", shown);
        assert_same(&imageops::crop_imm(&plain, 0, 0, 32, 32).to_image(), &whole);
        let old = "\npage.png\nfilter: Linear,Linear\na\n  rotate: true\n  xy: 0, 0\n  size: 24, 20\n  orig: 32, 32\n  offset: 2, 8\n  index: -1";
        assert_same(&drawn(&mut rig, &imageops::rotate270(&stripped), old, shown), &plain);
        // Premultiplied levels round differently.
        let plain = drawn(&mut rig, &whole, "page.png\npma: true\na\nbounds: 0,0,32,32", shown);
        let new = "other.png\nb\nbounds: 0,0,1,1\n\npage.png\nscale: 0.5\npma: true\na\nbounds: 0,0,24,20\noffsets: 2,8,32,32";
        assert_same(&drawn(&mut rig, &imageops::rotate180(&stripped), &format!("{new}\nrotate: 180"), shown), &plain);
        if shown == "mesh" {
            // Another image lies in the rectangle, two texels beyond the triangle.
            let packed =
                painted(24, 20, |x, y| if x + y + 6 > 34 { Color::rgb(255, 0, 0) } else { color(x + 2, y + 4) });
            let atlas = format!("{new}\nrotate: 270\nneighbour\nbounds: 0,16,8,8");
            assert_same(&drawn(&mut rig, &imageops::rotate90(&packed), &atlas, shown), &plain);
        }
    }
}

#[test]
fn an_old_atlas_is_premultiplied_if_its_texels_are() {
    let mut rig = Rig::new([40, 32]);
    let page =
        |faint: [u8; 4]| RgbaImage::from_fn(32, 32, |x, _| if x < 16 { faint } else { [20, 40, 60, 128] }.into());
    let old = "\npage.png\nformat: RGBA8888\na\n  xy: 0, 0\n  size: 32, 32";
    let new = |pma: bool| format!("page.png\n{}a\nbounds: 0,0,32,32", if pma { "pma: true\n" } else { "" });
    // Colour in clear texels is what Spine's option to bleed leaves in a straight page.
    for (faint, is_premultiplied) in [([9, 0, 9, 9], true), ([90, 0, 9, 9], false), ([9, 0, 9, 0], false)] {
        let [same, other] =
            [is_premultiplied, !is_premultiplied].map(|pma| drawn(&mut rig, &page(faint), &new(pma), "region"));
        assert_ne!(same[(24, 8)], other[(24, 8)]);
        assert_same(&drawn(&mut rig, &page(faint), old, "region"), &same);
    }
}
