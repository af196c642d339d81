//! `torches`: a town on a night of candles. Half of its sprites are walkers and fireflies, each with a small light, and
//! each ward has two fires whose light its walls block. The device moves them all.

mod art;
mod plan;

use super::art::{rgb, tint};
use super::random::HashRandom;
use super::{ShowcaseInput, view_size};
use crate::bench::Step;
use crate::{Color, Curve, Ease, Group, GroupId, LightSource, Lighting, Order, Result, Scene, Sprite, Tween, Vec2};
use art::{CANDLE, Images};
use plan::{Layer, Stroll, WARD, Ward, standing};

/// The default number of sprites, which fill `WARDS` wards on 4x4 screens. Other numbers keep that density.
pub const SPRITES: usize = 200_000;
const WARDS: u64 = 128;
/// What the camera sees of the town, whatever the picture's size.
const SCREEN: Vec2 = Vec2::new(1920.0, 1080.0);
const SMALL_RADIUS: f32 = 16.0;
const LARGE_RADIUS: f32 = 200.0;

struct Groups {
    ground: GroupId,
    walls: GroupId,
    standing: GroupId,
    glowing: GroupId,
    small_lights: GroupId,
    fires: GroupId,
}

/// A sprite that goes back and forth.
struct Mover {
    sprite: Sprite,
    to: Vec2,
    tween: Tween,
}

/// Adds sprites as one batch, and starts their tweens.
fn add_movers(scene: &mut Scene, group: GroupId, movers: &[Mover]) -> Result<()> {
    let batch = scene.add_batch(group, movers.iter().map(|mover| mover.sprite))?;
    let mut batch = scene.edit_batch(batch)?;
    let mut movers = movers.iter().enumerate();
    movers.try_for_each(|(index, mover)| batch.sprite(index)?.tween_position(mover.to, mover.tween).map(drop))
}

impl Groups {
    fn add_to(scene: &mut Scene) -> Self {
        Self {
            ground: scene.add_group(Group::new()),
            walls: scene.add_group(Group::new().blocks_light(true)),
            standing: scene.add_group(Group::new().order(Order::Y)),
            glowing: scene.add_group(Group::new().lit(false)),
            small_lights: scene.add_group(Group::new()),
            fires: scene.add_group(Group::new()),
        }
    }

    /// Adds what stands still in a ward whose top left is at `corner`, and its fires.
    fn add_fixtures(&self, scene: &mut Scene, ward: &mut Ward<'_>, corner: Vec2) -> Result<()> {
        let layers = [
            (Layer::Ground, self.ground),
            (Layer::Walls, self.walls),
            (Layer::Standing, self.standing),
            (Layer::Glowing, self.glowing),
        ];
        for (layer, group) in layers {
            let sprites = ward.fixtures.iter().filter(|fixture| fixture.layer == layer).map(|fixture| fixture.sprite);
            scene.add_batch(group, sprites.map(|sprite| sprite.at(corner + sprite.position)))?;
        }
        for at in ward.fires {
            let fire = Sprite::light(LightSource::point(LARGE_RADIUS).strength(1.15).shadows(true));
            let fire = scene.add(self.fires, fire.at(corner + at).tint(tint(rgb(0xffb060))))?;
            let flicker = Tween::new(0.12 + 0.14 * ward.unit()).yoyo(true).forever();
            scene.edit(fire)?.tween_tint(tint(rgb(0xf09c50)), flicker)?;
        }
        Ok(())
    }

    /// Adds `count` walkers and fireflies to a ward, each with a light that keeps pace with it.
    fn add_strollers(
        &self,
        scene: &mut Scene,
        images: &Images,
        ward: &mut Ward<'_>,
        corner: Vec2,
        count: u64,
    ) -> Result<()> {
        let [mut walkers, mut fireflies, mut lights] = [const { Vec::new() }; 3];
        for _ in 0..count {
            let Stroll { from, to, is_firefly } = ward.stroll();
            let [from, to] = [from, to].map(|at| corner + at);
            let seconds = (1.0 + ward.unit()) * if is_firefly { 1.5 } else { from.distance(to) / 22.0 };
            let tween = Tween::new(seconds).ease(Ease::InOut(Curve::Sine)).yoyo(true).forever();
            let tween = tween.delay(-2.0 * seconds * ward.unit());
            let light = |strength: f32, color: Color, offset: Vec2| {
                let sprite = Sprite::light(LightSource::point(SMALL_RADIUS).strength(strength));
                Mover { sprite: sprite.at(from + offset).tint(color), to: to + offset, tween }
            };
            if is_firefly {
                let color = tint(rgb(0x70f0c0).lerp(rgb(0xd8ff70), ward.unit()));
                let alpha = (40.0 + 215.0 * ward.unit().powi(4)) as u8;
                let sprite = Sprite::new(images.spark).at(from).tint(color.with_alpha(alpha));
                fireflies.push(Mover { sprite, to, tween });
                lights.push(light(f32::from(alpha) / 1200.0, color, Vec2::ZERO));
            } else {
                walkers.push(Mover { sprite: standing(ward.choose(&images.walkers), from), to, tween });
                lights.push(light(0.15, tint(rgb(0xffb868)), CANDLE));
            }
        }
        add_movers(scene, self.standing, &walkers)?;
        add_movers(scene, self.glowing, &fireflies)?;
        add_movers(scene, self.small_lights, &lights)
    }
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    scene.background = tint(rgb(0x0c1220));
    scene.lighting = Some(Lighting::new(tint(rgb(0x3a4674))));
    let (images, groups) = (Images::add_to(scene)?, Groups::add_to(scene));
    let count = u64::from(count);
    let wards = (count * WARDS).div_ceil(SPRITES as u64);
    // Twice as many columns as rows give the town the shape of the screen.
    let columns = ((wards * 2) as f64).sqrt().ceil().clamp(1.0, wards.max(1) as f64) as u64;
    for index in 0..wards {
        let share = |all: u64| all * (index + 1) / wards - all * index / wards;
        let place = [index % columns, index / columns].map(|at| at as u32);
        let corner = Vec2::from(place.map(|at| at as f32)) * WARD;
        let random = HashRandom::new(random.bits(index as u32, 0));
        let mut ward = Ward::new(&images, place, random, share(count - count / 2) as usize);
        groups.add_fixtures(scene, &mut ward, corner)?;
        groups.add_strollers(scene, &images, &mut ward, corner, share(count / 2))?;
    }

    // The camera circles over the rows that are full, and never sees past the edge of a town that is large enough.
    let town = Vec2::new(columns as f32, (wards / columns) as f32) * WARD;
    let room = ((town - SCREEN) / 2.0).clamp(Vec2::ZERO, SCREEN);
    camera.zoom = (view_size(camera) / SCREEN).max_element();
    let mut step: Step = Box::new(move |scene, camera| {
        let angle = scene.clock.as_secs_f32() * 0.04;
        camera.center = (town / 2.0 + Vec2::new(angle.sin(), (angle * 2.0).sin()) * room).round().as_dvec2();
        Ok(())
    });
    step(scene, camera)?;
    Ok(step)
}
