//! An image that was trimmed, turned or scaled in its atlas draws as the whole image does.

use super::Rig;
use crate::atlases::{folder, whole};
use crate::rig::{BLUE, GREEN, RED, assert_same, custom};
use throng::formats::load_atlas;
use throng::{
    Atlas, Blend, Color, Filter, Group, Material, MaterialMap, Order, Pick, RgbaImage, Scene, Sprite, Tiling, Vec2,
};

fn packed(meta: &str) -> Atlas {
    let frame = r#""frame": {"x": 7, "y": 1, "w": 5, "h": 3}, "rotated": true, "spriteSourceSize": {"x": 2, "y": 1}, "sourceSize": {"w": 10, "h": 8}"#;
    let folder = folder();
    load_atlas(
        folder.write(
            "a.json",
            format!(r#"{{"frames": {{"": {{{frame}}}}}, "meta": {{{meta} "image": "art/pägé.PNG"}}}}"#),
        ),
    )
    .unwrap()
}

/// Many uses of an image, each in a cell of its own. `unit` is the scale that gives it its size.
fn uses(atlas: Atlas, unit: f32, order: Order) -> Scene {
    let mut scene = Scene::new();
    scene.background = Color::rgb(20, 40, 60);
    let image = scene.add_image(atlas.slices("", [3, 2, 4, 3]).unwrap()).unwrap();
    let (group, atlas) = (scene.add_group(Group::new().order(order)), scene.atlas_of(image).unwrap());
    let outline = scene.add_material(Material::outline(RED, 2.0)).unwrap();
    let mapped = custom("return vec4(map(0, f.uv).rg, texel(ivec2(f.uv * f.size + 0.01)).b, 1.0);")
        .map(MaterialMap::matching(atlas))
        .unwrap();
    let (mapped, plain) = (scene.add_material(mapped).unwrap(), Sprite::new(image).scale(2.0 * unit));
    let all = [
        plain,
        plain.pivot([0.1, 0.75]).flip_x(true),
        plain.flip_y(true).rotation(std::f32::consts::FRAC_PI_2),
        plain.scale(unit * 0.5),
        plain.crop([0.3, 0.25, 0.9, 1.0]),
        plain.crop([0.8, 0.0, 1.0, 1.0]).blend(Blend::Opaque),
        plain.blend(Blend::Opaque),
        plain.corners([RED, GREEN, BLUE, Color::WHITE]),
        plain.nine_slice(Vec2::new(14.0, 12.0) / unit),
        plain.tiled(Tiling::new(Vec2::new(15.0, 13.0) / unit).offset(Vec2::splat(3.0 / unit))),
        plain.material(outline),
        plain.material(mapped),
    ];
    scene
        .add_batch(
            group,
            all.into_iter().zip(0..).map(|(sprite, i)| sprite.at([(i % 4 * 32 + 16) as f32, (i / 4 * 32 + 16) as f32])),
        )
        .unwrap();
    scene
}

/// Where the texels lie in their texture decides how a filter's weights are rounded.
#[track_caller]
fn assert_alike(got: &RgbaImage, wanted: &RgbaImage, filter: Filter) {
    let worst = got.iter().zip(wanted.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    if worst > u8::from(filter == Filter::Linear) {
        assert_same(got, wanted);
    }
}

#[test]
fn trimming_turning_and_scale_are_invisible() {
    let mut rig = Rig::new([128, 96]);
    let (lone, trimmed, doubled) = (Atlas::from_picture(whole()).unwrap(), packed(""), packed(r#""scale": 2,"#));
    for (filter, order, shift) in [
        (Filter::Nearest, Order::Creation, 0.25),
        (Filter::Linear, Order::Creation, 0.375),
        (Filter::Linear, Order::Y, 0.0),
    ] {
        for snap in [false, true] {
            let mut camera = rig.camera().center([64.0 + shift, 48.0 - shift]);
            camera.snap = snap;
            let mut picture =
                |atlas: &Atlas, unit| rig.picture_from(&mut uses(atlas.clone().filter(filter), unit, order), &camera);
            let wanted = picture(&lone, 1.0);
            assert_alike(&picture(&trimmed, 1.0), &wanted, filter);
            assert_alike(&picture(&doubled, 2.0), &wanted, filter);
        }
    }
    let [got, wanted] =
        [trimmed, lone.region("", [0, 0, 10, 8]).unwrap()].map(|atlas| crate::atlases::texels(atlas.mipmaps(), ""));
    assert_same(&got, &wanted);
}

#[test]
fn margins_cost_no_fill_and_still_count_as_bounds() {
    let (mut rig, mut scene) = (Rig::new([16, 16]), Scene::new());
    let (image, group) = (scene.add_image(packed("")).unwrap(), scene.add_group(Group::new()));
    let id = scene.add(group, Sprite::new(image).pivot([0.0, 0.0])).unwrap();
    let picks = [0.0, 0.1].map(|alpha| scene.pick(Pick::at([9.0, 7.0]).alpha(alpha)).unwrap());
    rig.picture(&mut scene);
    assert_eq!((rig.counters().visible, picks.map(|pick| scene.picked(&pick).unwrap().len())), (1, [1, 0]));
    // Only its margin is in view.
    scene.edit(id).unwrap().at([0.0, -6.0]);
    rig.picture(&mut scene);
    assert_eq!(rig.counters().visible, 0);
}
