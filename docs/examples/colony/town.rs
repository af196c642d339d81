//! Builds the towns, with their lamps, fires and smoke.

use crate::art::{Art, EMBER, FLAME};
use crate::buildings::Building::{self, *};
use crate::daylight::LAMPLIGHT;
use crate::island::Island;
use std::f32::consts::TAU;
use throng::{Color, Emitter, GroupId, LightSource, Result, Scene, Spawn, Sprite, Tween, Vec2};

/// What every town has, and how far from its middle.
const STREETS: &[(Building, &[[i16; 2]])] = &[
    (Tower, &[[0, -6]]),
    (Inn, &[[-70, -62]]),
    (Cottage, &[[76, -62], [-22, -118], [-84, 74]]),
    (Hut, &[[-136, -92], [118, -108]]),
    (Stall, &[[-58, 4], [60, 4]]),
    (Lamp, &[[-32, -40], [36, -40], [-36, 46], [44, 46]]),
];
/// What only the first town has.
const OUTSKIRTS: &[(Building, &[[i16; 2]])] = &[
    (Mill, &[[-186, 116]]),
    (Pier, &[[4, 134]]),
    (Boat, &[[52, 180], [-66, 178]]),
    (Lamp, &[[-3, 160], [62, -150], [-122, 128]]),
    (Tent, &[[128, 92], [172, 80], [216, 98]]),
];
pub const CAMPFIRE: Vec2 = Vec2::new(170.0, 136.0);
const SKYWARD: [f32; 2] = [-1.9, -1.2];

/// The groups that a town's parts go into, from back to front.
#[derive(Clone, Copy)]
pub struct Layers {
    /// What lies flat.
    pub floor: GroupId,
    /// What stands, and so casts shadows.
    pub actors: GroupId,
    /// What is above all that.
    pub air: GroupId,
    /// Lights and fireflies, which fade by day.
    pub night: GroupId,
}

struct Builder<'a> {
    scene: &'a mut Scene,
    art: &'a Art,
    island: &'a mut Island,
    layers: Layers,
}

pub fn build_all(scene: &mut Scene, art: &Art, island: &mut Island, layers: Layers) -> Result<()> {
    let towns = island.towns.clone();
    let mut builder = Builder { scene, art, island, layers };
    for town in towns {
        builder.follow(STREETS, town.position)?;
        builder.fireflies(town.position)?;
    }
    builder.follow(OUTSKIRTS, Vec2::ZERO)?;
    builder.glints(Vec2::new(-24.0, 190.0), [130.0, 80.0], Color::rgba(150, 200, 255, 110))?;
    builder.build(Hearth, CAMPFIRE)?;
    for (column, row) in (0..6).flat_map(|column| (0..10).map(move |row| (column as f32, row as f32))) {
        let at = Vec2::new(-300.0 + column * 16.0 - row * 2.0 + row % 2.0 * 3.0, 92.0 + row * 6.0);
        builder.build(if row < 9.0 { Wheat } else { Fence }, at)?;
    }
    Ok(())
}

impl Builder<'_> {
    fn follow(&mut self, plan: &[(Building, &[[i16; 2]])], middle: Vec2) -> Result<()> {
        for &(building, places) in plan {
            places.iter().try_for_each(|place| self.build(building, middle + Vec2::from(place.map(f32::from))))?;
        }
        Ok(())
    }

    fn build(&mut self, building: Building, at: Vec2) -> Result<()> {
        let group = if matches!(building, Pier | Hearth) { self.layers.floor } else { self.layers.actors };
        self.scene.add(group, self.art.building(building).at(at))?;
        self.island.block(at, if matches!(building, Lamp | Wheat | Fence | Hearth) { 0 } else { 2 });
        let (porch, glow) = (at + Vec2::Y * 10.0, LightSource::point(36.0).strength(0.55));
        match building {
            Tower => self.beacon(at),
            Inn | Cottage | Hut => {
                self.smoke(at + Vec2::new(11.0, if building == Inn { -53.0 } else { -41.0 }))?;
                self.flicker(glow, porch, LAMPLIGHT)
            }
            Mill => {
                let sails = self.scene.add(group, self.art.building(Sails).at(at + Vec2::Y).height(43.0))?;
                self.scene.edit(sails)?.tween_rotation(TAU, Tween::new(14.0).forever())?;
                self.flicker(glow, porch, LAMPLIGHT)
            }
            Lamp => {
                self.scene.add(self.layers.night, self.art.halo(22.0).at(at - Vec2::Y * 20.0).tint(LAMPLIGHT))?;
                // A light that is inside a blocker lights nothing else, so this one is in front of its post.
                let source = LightSource::point(88.0).strength(0.9).size(4.0).shadows(true);
                self.flicker(source, at + Vec2::Y * 10.0, LAMPLIGHT)
            }
            Boat => self.glints(at + Vec2::new(-14.0, 10.0), [8.0, 18.0], EMBER),
            Pier => self.glints(at + Vec2::new(-7.0, 46.0), [12.0, 28.0], EMBER),
            Tent | Stall => self.flicker(glow.strength(0.4), at, LAMPLIGHT),
            Hearth => self.fire(at),
            _ => Ok(()),
        }
    }

    /// A light that swells and shrinks a little, at a pace of its own.
    fn flicker(&mut self, source: LightSource, at: Vec2, color: Color) -> Result<()> {
        let light = self.scene.add(self.layers.night, Sprite::light(source).at(at).tint(color))?;
        let pace = Tween::new(0.15 + fastrand::f32() * 0.2).forever().yoyo(true);
        self.scene.edit(light)?.tween_scale([1.04; 2], pace).map(drop)
    }

    /// A halo around the tower's crystal, and motes that rise from it.
    fn beacon(&mut self, at: Vec2) -> Result<()> {
        let (crystal, blue) = (at - Vec2::Y * 76.0, Color::rgb(110, 210, 255));
        self.scene.add(self.layers.night, self.art.halo(38.0).at(crystal).tint(blue.with_alpha(150)))?;
        let mote = self.scene.shapes()?.rect([1.0; 2]).at(crystal).tint(blue);
        let motes = Emitter::stream(mote, 8.0).spawn(Spawn::Ring(8.0, 18.0)).life([1.0, 2.5]).gravity([0.0, -6.0]);
        self.scene.add_emitter(self.layers.night, &motes.colors([Color::WHITE, Color::TRANSPARENT]))?;
        self.flicker(LightSource::point(60.0).strength(0.6), crystal + Vec2::Y * 14.0, blue)
    }

    fn fire(&mut self, at: Vec2) -> Result<()> {
        let shapes = self.scene.shapes()?;
        let rising = |sprite: Sprite, rate| Emitter::stream(sprite.at(at).lit(false), rate).direction(SKYWARD);
        let flames = rising(shapes.disc(3.0), 50.0).spawn(Spawn::Disc(3.0)).speed([14.0, 28.0]).life([0.4, 0.7]);
        let flames = flames.sizes([1.0, 0.8, 0.2]).colors([FLAME, EMBER, Color::rgb(230, 70, 30)]);
        let sparks = rising(shapes.rect([1.0; 2]), 14.0).speed([16.0, 36.0]).life([0.8, 1.8]).gravity([8.0, 0.0]);
        self.scene.add_emitter(self.layers.air, &flames)?;
        self.scene.add_emitter(self.layers.air, &sparks.colors([FLAME, EMBER, Color::TRANSPARENT]))?;
        self.flicker(LightSource::point(135.0).strength(1.1).size(2.5).shadows(true), at, Color::rgb(255, 130, 34))
    }

    /// Ripples that catch a light, in a patch of water of this size.
    fn glints(&mut self, at: Vec2, size: [f32; 2], color: Color) -> Result<()> {
        let ripples = Emitter::stream(self.scene.shapes()?.rect([5.0, 1.0]).at(at).tint(color), size[1] * 0.5);
        let ripples = ripples.spawn(Spawn::Rect(size.into())).life([1.0, 2.0]).delay(-2.0).scale([0.5, 1.2]);
        let ripples = ripples.seed(fastrand::u32(..)).colors([Color::TRANSPARENT, Color::WHITE, Color::TRANSPARENT]);
        self.scene.add_emitter(self.layers.night, &ripples).map(drop)
    }

    fn smoke(&mut self, chimney: Vec2) -> Result<()> {
        let puffs = Emitter::stream(self.art.soft_disc(3.0).at(chimney), 4.0).life([3.0, 4.0]).delay(-4.0);
        let puffs = puffs.speed([6.0, 9.0]).direction(SKYWARD).gravity([3.0, 0.0]).sizes([0.6, 1.8, 2.8]);
        let puffs = puffs.seed(fastrand::u32(..)).colors([Color::rgba(215, 210, 215, 120), Color::TRANSPARENT]);
        self.scene.add_emitter(self.layers.air, &puffs).map(drop)
    }

    /// Two emitters with the same settings move alike, so each dot has a light with it.
    fn fireflies(&mut self, around: Vec2) -> Result<()> {
        for sprite in [self.scene.shapes()?.rect([1.0; 2]), Sprite::light(LightSource::point(8.0).strength(0.3))] {
            let swarm = Emitter::stream(sprite.at(around).tint(Color::rgb(220, 255, 130)), 70.0).delay(-6.0);
            let swarm = swarm.spawn(Spawn::Ring(150.0, 440.0)).life([3.0, 6.0]).speed([2.0, 7.0]);
            let blink = [Color::TRANSPARENT, Color::WHITE, Color::WHITE, Color::TRANSPARENT];
            self.scene.add_emitter(self.layers.night, &swarm.colors(blink))?;
        }
        Ok(())
    }
}
