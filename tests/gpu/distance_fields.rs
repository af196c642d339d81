//! Text in a distance-field font, under materials and picks.

use super::Rig;
use crate::files::Folder;
use crate::rig::{BLUE, RED, assert_pixels, assert_same, block, custom, painted, stage};
use throng::{Color, Material, Pick, Scene, Text};

/// A glyph of 8x4 texels, drawn at 32x16 pixels over blue. Its inside is the 12 columns from the left.
fn scene(material: Option<Material>, data: [f32; 4]) -> Scene {
    let folder = Folder::new();
    let page = painted(8, 4, |x, _| {
        let distance = (127.5 + (2.5 - x as f32) * 50.0).round() as u8;
        Color::rgb(distance, if x % 2 == 0 { 0 } else { 255 }, distance)
    });
    page.save(folder.path("page.png")).unwrap();
    let font = "info size=4\ncommon lineHeight=4 base=4\npage id=0 file=page.png\n\
        distanceField fieldType=msdf distanceRange=6\nchar id=65 width=8 height=4";
    let (mut scene, group, white) = stage();
    scene.add(group, block(white, [0, 0, 32, 16], BLUE).user(1)).unwrap();
    let font = scene.load_font(folder.write("font.fnt", font)).unwrap();
    let mut text = Text::new(font, "A").size(16.0).look(|look| look.data(data).user(2));
    if let Some(material) = material {
        let material = scene.add_material(material).unwrap();
        text = text.look(|look| look.material(material));
    }
    scene.add_text(group, &text).unwrap();
    scene
}

#[test]
fn materials_see_the_glyph_and_not_its_field() {
    let mut rig = Rig::new([32, 16]);
    let mut bare = scene(None, [0.0; 4]);
    assert_eq!(bare.materials().count(), 0);
    let plain = rig.picture(&mut bare);
    assert_pixels(&plain, |x, _| if x < 12 { Color::WHITE } else { BLUE });

    let unchanged = [custom("return f.color;"), custom("return image(f.uv);"), Material::dissolve(RED, 0.1, 2.0)];
    for material in unchanged {
        assert_same(&rig.picture(&mut scene(Some(material), [0.0; 4])), &plain);
    }
    let by_texel = rig.picture(&mut scene(Some(custom("return texel(ivec2(f.uv * f.size));")), [0.0; 4]));
    assert_same(&by_texel, &plain);
    let flashed = rig.picture(&mut scene(Some(Material::flash()), [1.0, 0.0, 0.0, 1.0]));
    assert_pixels(&flashed, |x, _| if x < 12 { RED } else { BLUE });
    let outlined = rig.picture(&mut scene(Some(Material::outline(RED, 1.0)), [0.0; 4]));
    assert_pixels(&outlined, |x, _| [Color::WHITE, Color::WHITE, Color::WHITE, RED, BLUE][x.min(16) as usize / 4]);
}

#[test]
fn a_pick_finds_the_glyph_only_within_its_outline() {
    let mut rig = Rig::new([32, 16]);
    for material in [None, Some(Material::flash())] {
        let (mut scene, camera) = (scene(material, [0.0; 4]), rig.camera());
        let picks = [10.0, 14.0].map(|x| scene.pick(Pick::at([x, 8.0])).unwrap());
        rig.draw(&mut scene, &camera).unwrap();
        rig.finish().unwrap();
        assert_eq!(picks.map(|pick| scene.picked(&pick).unwrap()[0].user), [2, 1]);
    }
}
