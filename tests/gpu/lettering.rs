//! Text at any zoom, its spans, outlines and shadows, and labels that are sized in pixels.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, block, custom, stage};
use std::time::Duration;
use throng::testing::Overrides;
use throng::{
    Camera, Color, Filter, Font, FontId, Group, Perspective, Pick, Projection, RgbaImage, Scene, Text, Vec2, Vec3,
};

/// At size 16, its `日` fills the left half of a square of 16 pixels, and its `😀` is a red and white square.
pub fn fallback_font() -> Font {
    Font::from_bytes(include_bytes!("../fonts/fallback.ttf")).unwrap()
}

fn scene_of(font: Font, make: impl FnOnce(FontId) -> Text<'static>) -> Scene {
    let (mut scene, group, _) = stage();
    let text = make(scene.add_font(font).unwrap());
    scene.add_text(group, &text).unwrap();
    scene
}

/// A camera that has the world's origin at the top left.
fn zoomed(rig: &Rig, zoom: f32) -> Camera {
    let mut camera = rig.camera();
    camera.zoom_about([0.0, 0.0], zoom);
    camera
}

fn ink(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

#[test]
fn a_glyph_of_any_size_covers_each_pixel_as_its_outline_does_at_any_zoom() {
    let mut rig = Rig::new([256, 256]);
    for string in ["g", "@", "W"] {
        // The text is laid out at `em` texels, to which DejaVu Sans's ascent of 1,901 in 2,048 units is rounded.
        let mut draw = |size: f32, em: f32, pixels: f32| {
            let top = size * (0.75 - (em * 1901.0 / 2048.0).round() / em);
            let mut scene = scene_of(Font::default(), |font| Text::new(font, string).size(size).at([0.0, top]));
            let camera = zoomed(&rig, pixels / size);
            rig.picture_from(&mut scene, &camera)
        };
        let large = draw(256.0, 256.0, 256.0);
        // Under 24 pixels to the em, coverage comes from a table, which is less exact than the curves.
        for (size, em, pixels, tolerance) in
            [(16.0, 16.0, 32, 8), (0.2, 32.0, 64, 8), (256.0, 256.0, 16, 24), (64.0, 64.0, 4, 8)]
        {
            let (got, factor) = (draw(size, em, pixels as f32), 256 / pixels);
            for (x, y) in (0..pixels * pixels).map(|index| (index % pixels, index / pixels)) {
                let block =
                    (0..factor * factor).map(|index| large[(x * factor + index % factor, y * factor + index / factor)]);
                let wanted = block.map(|pixel| u32::from(pixel[0])).sum::<u32>() / (factor * factor);
                let error = wanted.abs_diff(got[(x, y)][0].into());
                assert!(error <= tolerance, "{string} of size {size} at {pixels} pixels is off by {error} at {x}, {y}");
            }
        }
    }
}

#[test]
fn a_corner_is_sharp_at_any_zoom_for_pictures_picks_and_materials() {
    let mut rig = Rig::new([8, 8]);
    let mut scene = scene_of(fallback_font(), |font| Text::new(font, "日").at([-8.0, -16.0]));
    for zoom in [8.0, 1000.0] {
        let camera = Camera::with([8, 8], Projection::Flat).zoom(zoom).center([0.0, 0.0]);
        let picks = [3.0, 4.0].map(|x| scene.pick(Pick::at([x, 3.0])).unwrap());
        let picture = rig.picture_from(&mut scene, &camera);
        assert_pixels(&picture, |x, y| if x < 4 && y < 4 { Color::WHITE } else { Color::BLACK });
        rig.finish().unwrap();
        assert_eq!(picks.map(|pick| scene.picked(&pick).unwrap().len()), [1, 0]);
    }

    let (mut scene, group, _) = stage();
    let (font, material) = (scene.add_font(fallback_font()), scene.add_material(custom("return image(f.uv);")));
    let text = Text::new(font.unwrap(), "日").at([-7.5, -15.5]).look(|look| look.material(material.unwrap()));
    scene.add_text(group, &text).unwrap();
    let camera = zoomed(&rig, 8.0);
    assert_pixels(
        &rig.picture_from(&mut scene, &camera),
        |x, y| if x < 4 && y < 4 { Color::WHITE } else { Color::BLACK },
    );
}

#[test]
fn colour_glyphs_stay_sharp_and_pixel_fonts_keep_their_texels() {
    let mut rig = Rig::new([64, 64]);
    let camera = zoomed(&rig, 8.0);
    let mut emoji = scene_of(fallback_font(), |font| Text::new(font, "😀").at([-4.0, -4.0]));
    assert_pixels(&rig.picture_from(&mut emoji, &camera), |_, y| if y < 32 { Color::WHITE } else { RED });

    let mut pixels = scene_of(Font::default().filter(Filter::Nearest), |font| Text::new(font, "g").size(6.0));
    let small = rig.picture(&mut pixels);
    assert_pixels(&rig.picture_from(&mut pixels, &camera), |x, y| bytemuck::cast(small[(x / 8, y / 8)].0));
}

#[test]
fn an_outline_and_a_shadow_lie_behind_all_spans_and_fade_with_them() {
    let mut rig = Rig::new([96, 72]);
    // Two bars of 8x16 touch at x = 12. The outline reaches 2 beyond them, and the shadow is 3 lower.
    let bars =
        |font| Text::new(font, "日").letter_spacing(-8.0).at([4.0, 2.0]).outline(BLUE, 2.0).shadow(GREEN, [0.0, 3.0]);
    let wanted = |at: Vec2, rounded: bool| {
        let beyond = |at: Vec2| ((at - Vec2::new(12.0, 10.0)).abs() - 8.0).max(Vec2::ZERO);
        let distance = |at| if rounded { beyond(at).length() } else { beyond(at).max_element() };
        match (distance(at), distance(at - Vec2::Y * 3.0)) {
            (0.0, _) if at.x < 12.0 => RED,
            (0.0, _) => Color::WHITE,
            (..2.0, _) => BLUE,
            (_, ..2.0) => GREEN,
            _ => Color::BLACK,
        }
    };
    let center = |x, y| Vec2::new(x as f32, y as f32) + 0.5;
    let text = |font| bars(font).tint(RED).span("日", Color::WHITE);
    let mut pixel_art = scene_of(fallback_font().filter(Filter::Nearest), text);
    assert_pixels(&rig.picture(&mut pixel_art), |x, y| wanted(center(x, y), false));
    for zoom in [1.0, 3.0] {
        let camera = zoomed(&rig, zoom);
        let picture = rig.picture_from(&mut scene_of(fallback_font(), text), &camera);
        for (x, y, pixel) in picture.enumerate_pixels() {
            let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|to| Vec2::from(to) * 0.499);
            let colors = corners.map(|to| wanted((center(x, y) + to) / zoom, true));
            let is_plain = colors.iter().all(|&color| color == colors[0]);
            assert!(!is_plain || bytemuck::cast::<_, Color>(pixel.0) == colors[0], "{x}, {y} at {zoom}: {pixel:?}");
        }
    }

    // A text that is edited while it fades has the bytes of one that was made so.
    let fading = |make: &dyn Fn(FontId) -> Text<'static>| {
        let (mut scene, group, _) = stage();
        let font = scene.add_font(fallback_font()).unwrap();
        let id = scene.add_text(group, &make(font)).unwrap();
        scene.edit_text(id).unwrap().tween_tint(RED.with_alpha(0), 1.0).unwrap();
        scene.clock = Duration::from_millis(500);
        (scene, id)
    };
    let (mut edited, id) = fading(&|font| bars(font).tint(RED));
    rig.picture(&mut edited);
    edited.edit_text(id).unwrap().set("😀😀😀").unwrap().set_spans([("日", None), ("日", Some(Color::WHITE))]).unwrap();
    let picture = rig.picture(&mut edited);
    assert_same(&picture, &rig.picture(&mut fading(&text).0));
    assert!(matches!(picture[(8, 22)].0, [0, 127..=128, 0, 255]), "{:?}", picture[(8, 22)]);
}

#[test]
fn a_blurred_shadow_keeps_its_ink_and_fades_over_its_edge() {
    let text = |font| Text::new(font, "日").at([8.0, -20.0]).shadow(RED, [0.0, 28.0]).shadow_blur(3.0);
    let picture = Rig::new([24, 32]).picture(&mut scene_of(fallback_font(), text));
    assert!((ink(&picture) - 128.0).abs() < 2.0, "{}", ink(&picture));
    let row = [2, 7, 8, 12].map(|x| picture[(x, 16)][0]);
    assert!(matches!(row, [0, 80..=110, 145..=175, 245..=255]), "{row:?}");
}

#[test]
fn a_label_follows_its_point_and_keeps_its_pixels_under_any_camera() {
    let size = [48, 32];
    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Overrides::default() }, size);
    let label = |font| Text::new(font, "Label").size(12.0).pivot([0.5, 1.0]).outline(BLUE, 1.0);
    let eye = Projection::Perspective(Perspective { distance: 100.0, pitch: 0.6, ..Default::default() });
    let mut y_up = Camera::new(size).zoom(7.3).rotation(1.0);
    y_up.y_up = true;
    let cameras =
        [Camera::new(size).zoom(0.01), y_up, Camera::with(size, Projection::Isometric), Camera::with(size, eye)];
    for camera in cameras {
        // The second point is outside the view, which the label reaches into.
        for pixel in [Vec2::new(20.3, 25.2), Vec2::new(-5.2, 20.3)] {
            let (mut world, group, _) = stage();
            world.edit_group(group).unwrap().transform = throng::glam::Affine2::from_scale(Vec2::splat(2.0));
            let text = label(world.default_font().unwrap()).in_pixels(true);
            world.add_text(group, &text.clone().at(camera.screen_to_world(pixel) / 2.0)).unwrap();
            let wide = text.pivot([-2.0, 1.0]).at(camera.screen_to_world(pixel - Vec2::X * 60.0) / 2.0);
            world.add_text(group, &wide).unwrap();

            let (mut hud, ..) = stage();
            let group = hud.add_group(Group::new().screen([0.0, 0.0]));
            let text = label(hud.default_font().unwrap());
            hud.add_text(group, &text.clone().at(pixel.round())).unwrap();
            hud.add_text(group, &text.pivot([-2.0, 1.0]).at(pixel.round() - Vec2::X * 60.0)).unwrap();
            let wanted = rig.picture_from(&mut hud, &camera);
            assert!(ink(&wanted) > 10.0);
            assert_same(&rig.picture_from(&mut world, &camera), &wanted);
        }
    }

    let (mut scene, group, white) = stage();
    let bar = scene.add(group, block(white, [0, 0, 5, 2], RED).at([2.0, 2.0])).unwrap();
    scene.edit(bar).unwrap().in_pixels(true);
    let camera = zoomed(&rig, 4.0);
    let red_if = |inside| if inside { Vec3::X * 255.0 } else { Vec3::ZERO };
    assert_near(&rig.picture_from(&mut scene, &camera), |x, y| red_if((6..11).contains(&x) && (7..9).contains(&y)));
}

#[test]
fn a_scene_file_has_fallbacks_spans_outlines_shadows_and_labels() {
    let (folder, mut rig) = (Folder::new(), Rig::new([64, 32]));
    folder.write("more.ttf", include_bytes!("../fonts/fallback.ttf"));
    let text = r##"{"size": [64, 32], "background": "#000000", "camera": {"center": [0, 0], "zoom": 5}, "system_fonts": false,
        "fonts": {"f": {"fallback": ["more.ttf"]}}, "groups": [{"sprites": [{"in_pixels": true, "pivot": 0.5, "text": {
        "font": "f", "string": "a", "spans": [{"string": "日", "color": "#ff0000"}, {"string": "😀"}],
        "outline": {"color": "#0000ff", "width": 2}, "shadow": {"color": "#00ff00", "offset": [1, 3], "blur": 1}}}]}]}"##;
    let mut file = folder.scene(text).unwrap();
    let mut built = scene_of(Font::default().fallback(fallback_font()), |font| {
        let text = Text::new(font, "a").span("日", RED).span("😀", None).pivot([0.5, 0.5]).in_pixels(true);
        text.outline(BLUE, 2.0).shadow(GREEN, [1.0, 3.0]).shadow_blur(1.0)
    });
    assert_same(&rig.picture_from(&mut file.scene, &file.camera), &rig.picture_from(&mut built, &file.camera));
    for (from, to, cause) in [
        ("more.ttf", "none.ttf", "fonts.f: fallback[0]: "),
        ("\"fallback\": [\"more.ttf\"]", "", "fonts.f: a font needs a `path` or a `fallback`"),
        ("\"width\": 2", "\"width\": 9", "sprites[0]: a text's outline's width must be from 0 to half its size, not 9"),
        ("\"blur\": 1", "\"blur\": -1", "sprites[0]: a text's shadow's blur must be"),
    ] {
        assert_refused(folder.scene(text.replace(from, to)), &[cause]);
    }
}
