//! `particles`: fountains, fireworks, a swirl and falling stars, from seeded emitters.

use super::{ShowcaseInput, art, no_update, view_size};
use crate::bench::Step;
use crate::{Affine2, Atlas, Blend, Color, Emitter, Group, Result, Spawn, Sprite, Tween, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// A ring of sparks that turns about the middle.
struct Swirl {
    sprites: u32,
    radius: f32,
    hue: f32,
    /// The seconds that a turn takes. A negative number turns the ring anticlockwise.
    period: f32,
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    scene.background = art::tint(art::rgb(0x070a1a));
    // The emitters are placed for 1920x1080, around the middle, and the group scales that to the target.
    let middle = view_size(camera) / 2.0;
    let group = scene.add_group(Group::new().transform(Affine2::from_scale_angle_translation(
        Vec2::splat(middle.y / 540.0),
        0.0,
        middle,
    )));
    let spark =
        Sprite::new(scene.add_image(Atlas::from_picture(art::glow())?)?).scale(5.0 / 32.0).blend(Blend::Additive);
    let colors = |hue: f32, alpha: u8| {
        let [hot, warm, cool] =
            [art::hue(hue).lerp(Vec3::ONE, 0.6), art::hue(hue).powf(2.0), art::hue(hue + 0.12).powf(2.0)]
                .map(art::tint);
        [hot.with_alpha(alpha / 2), warm.with_alpha(alpha), cool.with_alpha(alpha), cool.with_alpha(0)]
    };
    let mut left = count;
    // Hands out fiftieths of the sprites, and for 50, all that are left. A stream has as many sprites as it releases in
    // its longest life, which is four seconds here, so its rate is a quarter of its share.
    let mut share = |fiftieths: u32| {
        let sprites = if fiftieths == 50 { left } else { count / 50 * fiftieths };
        left -= sprites;
        sprites
    };

    for i in 0..7 {
        let aside = i as f32 - 3.0;
        let up = -FRAC_PI_2 - aside * 0.05;
        let speed = 380.0 + 45.0 * aside.abs();
        let jet = Emitter::stream(spark.at([aside * 270.0, 545.0]), share(3) as f32 / 4.0)
            .life([2.2, 4.0])
            .spawn(Spawn::Rect(Vec2::X * 16.0));
        let jet = jet
            .speed([speed * 0.55, speed])
            .direction([up - 0.17, up + 0.17])
            .gravity([0.0, 230.0])
            .colors(colors(0.5 + aside * 0.1, 120));
        if jet.rate > 0.0 {
            scene.add_emitter(group, &jet.delay(-4.0).seed(random.bits(i, 0)))?;
        }
    }
    for i in 0..12 {
        let at = Vec2::new((i as f32 - 5.5) * 150.0, -330.0 + 190.0 * (random.unit(i, 1) - 0.5));
        let shell =
            Emitter::burst(spark.at(at), share(1)).every(4.0).delay(-0.2 - (i * 5 % 12) as f32 / 3.0).life([1.2, 3.2]);
        let shell =
            shell.speed([8.0, 95.0]).gravity([0.0, 22.0]).sizes([0.6, 1.2, 0.8]).colors(colors(i as f32 * 0.29, 150));
        if shell.burst > 0 {
            scene.add_emitter(group, &shell.seed(random.bits(i, 2)))?;
        }
    }
    let swirls = [
        Swirl { sprites: share(8), radius: 120.0, hue: 0.08, period: 9.0 },
        Swirl { sprites: share(8), radius: 175.0, hue: 0.75, period: -14.0 },
    ];
    for Swirl { sprites, radius, hue, period } in swirls.into_iter().filter(|swirl| swirl.sprites > 0) {
        let ring = Emitter::stream(spark, sprites as f32 / 4.0)
            .spawn(Spawn::Ring(radius, radius + 4.0))
            .life([1.0, 4.0])
            .speed([0.0, 9.0]);
        let ring = ring.colors(colors(hue, 45)).delay(-4.0).seed(random.bits(sprites, 3) ^ radius as u32);
        let ring = scene.add_emitter(group, &ring)?;
        let hub = scene.add_node([0.0, 20.0])?;
        scene
            .edit_node(hub)?
            .scale_xy([1.0, 0.55])
            .rotation(radius)
            .tween_rotation(radius + TAU * period.signum(), Tween::new(period.abs()).forever())?;
        scene.attach(ring, hub)?;
    }
    let stars =
        Emitter::stream(spark, share(50) as f32 / 4.0).spawn(Spawn::Rect(Vec2::new(2000.0, 1150.0))).life([2.0, 4.0]);
    if stars.rate > 0.0 {
        let twinkle = [Color::TRANSPARENT, Color::rgba(170, 190, 255, 255), Color::TRANSPARENT];
        scene.add_emitter(
            group,
            &stars
                .speed([4.0, 14.0])
                .direction([1.2, 1.6])
                .scale([0.4, 1.0])
                .colors(twinkle)
                .delay(-4.0)
                .seed(random.bits(0, 4)),
        )?;
    }
    Ok(no_update())
}
