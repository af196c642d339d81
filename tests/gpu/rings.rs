//! Rings and frames.

use super::Rig;
use crate::files::Folder;
use crate::rig::{assert_near, stage};
use throng::{Vec2, Vec3};

#[test]
fn a_ring_has_its_width_at_any_zoom_and_fades_over_one_pixel() {
    let mut rig = Rig::new([40, 40]);
    for (zoom, width) in [(1.0, 3.0), (1.0, 0.25), (2.0, 1.5), (1.0, 0.0), (1.0, 30.0)] {
        let (mut scene, group, _) = stage();
        let ring = scene.shapes().unwrap().ring(9.0, width);
        scene.add(group, ring.at([20.0, 20.0])).unwrap();
        let camera = rig.camera().zoom(zoom);
        assert_near(&rig.picture_from(&mut scene, &camera), |x, y| {
            let distance = (Vec2::new(x as f32, y as f32) + 0.5).distance(Vec2::splat(20.0));
            let inside = |radius: f32| (radius * zoom - distance + 0.5).clamp(0.0, 1.0);
            Vec3::splat(255.0 * (inside(9.0) - inside(9.0 - width)))
        });
    }
}

#[test]
fn a_frame_of_whole_pixels_is_crisp_and_shows_what_is_behind_it() {
    let text = r##"{"size": [20, 12], "background": "#000000", "groups": [{"sprites": [
        {"shape": {"rect": 2}, "position": [10, 6], "tint": "#ff0000"},
        {"shape": {"frame": {"size": [8, 4], "width": 1}}, "position": [10, 6], "scale": 2}]}]}"##;
    let mut file = Folder::new().scene(text).unwrap();
    assert_near(&Rig::new([20, 12]).picture(&mut file.scene), |x, y| {
        let within = |inset: u32| (2 + inset..18 - inset).contains(&x) && (2 + inset..10 - inset).contains(&y);
        let is_dot = (9..11).contains(&x) && (5..7).contains(&y);
        255.0 * if is_dot { Vec3::X } else { Vec3::splat(f32::from(within(0) && !within(2))) }
    });
}
