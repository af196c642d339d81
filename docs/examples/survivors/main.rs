//! Outlast 100,000 monsters, or as many as the first argument says. WASD or the arrows move, R restarts, and Escape
//! quits.
//!
//! The `hecs` world owns the game, and each monster has a `SpriteId` as a component. Whatever is only for show, such as
//! walking, rising, dying and damage numbers, is started once and then runs on the device.

mod art;
mod hud;

use art::Art;
use hecs::{Entity, World};
use hud::{GOLD, Hud};
use std::f32::consts::TAU;
use throng::{
    App, Blend, Color, Curve, Ease, Error, Font, FontId, Frame, Group, GroupId, KeyCode, Material, MaterialId, NodeId,
    Order, Play, Result, Scene, Sprite, SpriteId, Text, Tween, Vec2,
};

struct MonsterKind {
    speed: f32,
    health: f32,
    scale: f32,
}

/// The kinds of monster, in the order of [`Art::monsters`].
const KINDS: [MonsterKind; 3] = [
    MonsterKind { speed: 20.0, health: 14.0, scale: 1.0 },
    MonsterKind { speed: 28.0, health: 22.0, scale: 1.0 },
    MonsterKind { speed: 16.0, health: 110.0, scale: 1.5 },
];
const ZOOM: f32 = 2.0;
const HERO_SPEED: f32 = 80.0;
const BLADES: usize = 5;
const BLADE_ORBIT: f32 = 36.0;
const NOVA_RADIUS: f32 = 90.0;
const NOVA_SECONDS: f32 = 1.6;
/// How long a monster flashes after a hit, and cannot be hit again.
const FLASH_SECONDS: f32 = 0.25;
/// How many monsters the minimap shows. All of them would be specks that shimmer.
const MAP_DOTS: u32 = 3000;

struct Body {
    position: Vec2,
    speed: f32,
    /// A rotation that turns the monster away from the straight line to the hero, so that the horde swirls.
    veer: Vec2,
}

struct Health {
    left: f32,
    full: f32,
    /// The strength of the monster's flash, which falls from 1 to 0 after a hit.
    flash: f32,
}

/// The time on the scene's clock at which a monster crumbles by itself.
struct Expiry(f32);

/// What a restart resets.
struct Round {
    world: World,
    wizard: SpriteId,
    hero: Vec2,
    /// The damage that the hero has taken, from 0. At 1 the round is over.
    wounds: f32,
    kills: u32,
    seconds: f32,
    next_nova: f32,
}

struct Game {
    round: Round,
    population: u32,
    /// The arena's radius.
    radius: f32,

    art: Art,
    hud: Hud,
    font: FontId,
    flash: MaterialId,
    units: GroupId,
    effects: GroupId,
    /// The node that carries the hero's sprite and glow, and `blades`.
    hero: NodeId,
    blades: NodeId,
}

fn between(low: f32, high: f32) -> f32 {
    low + (high - low) * fastrand::f32()
}

fn blade_direction(index: usize, turn: f32) -> Vec2 {
    Vec2::from_angle(turn + index as f32 * TAU / BLADES as f32)
}

/// Adds a text that jumps up, shrinks away and removes itself.
fn float(scene: &mut Scene, group: GroupId, text: Text<'_>) -> Result<()> {
    let text = scene.add_text(group, &text)?;
    scene.edit_text(text)?.launch([0.0, -60.0], [0.0, 90.0]).tween_scale(Vec2::ZERO, Tween::new(0.15).delay(0.4))?;
    scene.remove_after(text, 0.55)
}

impl Round {
    /// Puts graves and the hero among the units, so that monsters pass behind and in front of them.
    fn new(scene: &mut Scene, art: &Art, units: GroupId, hero: NodeId, radius: f32) -> Result<Self> {
        let anywhere = || Vec2::from_angle(between(0.0, TAU)) * fastrand::f32().sqrt() * radius;
        scene.add_batch(units, (0..(radius / 60.0).powi(2) as u32).map(|_| Sprite::new(art.grave).at(anywhere())))?;
        // The depth keeps the hero in front of those that bite.
        let wizard = scene.add(units, Sprite::new(art.hero.image).scale(1.5).depth(12.0))?;
        scene.edit(wizard)?.play(art.hero.walk)?;
        scene.attach(wizard, hero)?;
        Ok(Self { world: World::new(), wizard, hero: Vec2::ZERO, wounds: 0.0, kills: 0, seconds: 0.0, next_nova: 0.0 })
    }
}

impl Game {
    fn new(scene: &mut Scene, population: u32) -> Result<Self> {
        let art = Art::new(scene)?;
        let radius = (population as f32).sqrt().max(40.0) * 11.0;
        let [ground, units, weapons, effects] = [Order::Creation, Order::Y, Order::Creation, Order::Creation]
            .map(|by| scene.add_group(Group::new().order(by)));
        scene.add(ground, Sprite::new(art.grass).tiled([radius * 2.0 + 2048.0; 2]))?;

        let hero = scene.add_node(Vec2::ZERO)?;
        let blades = scene.add_node(Vec2::ZERO)?;
        let glow = Sprite::new(art.glow).scale(170.0 * Art::LIGHT_SCALE).tint(Color::rgb(130, 100, 60));
        let glow = scene.add(ground, glow.blend(Blend::Additive))?;
        let blade = |way: Vec2| Sprite::new(art.blade).at(way * BLADE_ORBIT).rotation(way.to_angle()).scale(2.0);
        let ring = scene.add_batch(weapons, (0..BLADES).map(|i| blade(blade_direction(i, 0.0)).pivot([0.5, 0.5])))?;
        scene.attach(ring, blades)?;
        scene.attach(blades, hero)?;
        scene.attach(glow, hero)?;

        let font = scene.add_font(Font::sans(true, false).density(ZOOM))?;
        let hud = Hud::new(scene, radius)?;
        let flash = scene.add_material(Material::flash())?;
        let round = Round::new(scene, &art, units, hero, radius)?;
        Ok(Self { round, population, radius, art, hud, font, flash, units, effects, hero, blades })
    }

    fn update(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        if frame.input.key_pressed(KeyCode::Escape) {
            frame.exit();
        }
        let scene = &mut *frame.scene;
        if frame.input.key_pressed(KeyCode::KeyR) {
            scene.clear_group(self.units)?;
            scene.clear_group(self.effects)?;
            self.round = Round::new(scene, &self.art, self.units, self.hero, self.radius)?;
        }
        let delta = frame.step;

        self.spawn(scene)?;
        self.march(scene, delta)?;
        if self.round.wounds < 1.0 {
            self.steer(scene, frame.input.direction(), delta)?;
            self.fight(scene, delta)?;
        }
        self.bury(scene)?;
        self.show_health(scene, delta)?;

        let Round { hero, wounds, kills, seconds, .. } = self.round;
        scene.edit_node(self.hero)?.at(hero).hidden(wounds >= 1.0);
        frame.camera.center = hero.into();
        // The minimap's monsters are chosen by entity, so that the same ones show from frame to frame.
        let monsters = self.round.world.query_mut::<(Entity, &Body)>().into_iter();
        let sample = monsters.filter(|(entity, _)| entity.id() < MAP_DOTS).map(|(_, body)| body.position);
        self.hud.map(scene, hero, sample)?;
        self.hud.show(scene, 1.0 - wounds, kills, seconds as u32)
    }

    /// Keeps the horde at full strength. It rises along three spiral arms, and grows tougher with time.
    fn spawn(&mut self, scene: &mut Scene) -> Result<()> {
        while self.round.world.len() < self.population {
            let out = fastrand::f32().sqrt();
            let arm = f32::from(fastrand::u8(..3)) * TAU / 3.0;
            let position =
                Vec2::from_angle(arm + out * 5.0 + between(-0.5, 0.5) / out.max(0.1).sqrt()) * out * self.radius;
            if position.distance(self.round.hero) < NOVA_RADIUS * 1.3 {
                continue;
            }
            let kind = if fastrand::u8(..16) == 0 { 2 } else { fastrand::usize(..2) };
            let MonsterKind { speed, health, scale } = KINDS[kind];
            let figure = self.art.monsters[kind];
            let sprite =
                scene.add(self.units, Sprite::new(figure.image).scale_xy([scale, 0.0]).material(self.flash))?;
            scene
                .edit(sprite)?
                .play(Play::new(figure.walk).phase(fastrand::f32()))?
                .tween_scale([scale; 2], Tween::new(0.4).ease(Ease::Out(Curve::Back)))?;

            let body = Body { position, speed: speed * between(0.8, 1.2), veer: Vec2::from_angle(between(-0.4, 0.9)) };
            let full = health * (1.0 + self.round.seconds / 45.0);
            let expiry = Expiry(scene.clock.as_secs_f32() + between(3.0, 40.0));
            self.round.world.spawn((sprite, body, Health { left: full, full, flash: 0.0 }, expiry));
        }
        Ok(())
    }

    /// Walks every monster towards the hero, or away once the round is over.
    fn march(&mut self, scene: &mut Scene, delta: f32) -> Result<()> {
        let Round { world, hero, wounds, .. } = &mut self.round;
        let delta = if *wounds < 1.0 { delta } else { -delta };
        let steps = world.query_mut::<(&SpriteId, &mut Body)>().into_iter().map(|(&sprite, body)| {
            let step = body.veer.rotate((*hero - body.position).normalize_or_zero()) * body.speed * delta;
            body.position += step;
            (sprite, (body.position, step.x < 0.0))
        });
        scene.edit_many(steps, |mut sprite, (position, left)| _ = sprite.at(position).flip_x(left))
    }

    fn steer(&mut self, scene: &mut Scene, direction: Vec2, delta: f32) -> Result<()> {
        self.round.hero = (self.round.hero + direction * HERO_SPEED * delta).clamp_length_max(self.radius);
        if direction.x != 0.0 {
            scene.edit(self.round.wizard)?.flip_x(direction.x < 0.0);
        }
        Ok(())
    }

    /// Swings the blades, casts the nova when it is due, and lets the monsters that get through bite.
    fn fight(&mut self, scene: &mut Scene, delta: f32) -> Result<()> {
        let Round { world, wizard, hero, wounds, seconds, next_nova, .. } = &mut self.round;
        *seconds += delta;
        let turn = *seconds * 3.0;
        scene.edit_node(self.blades)?.rotation(turn);
        let blades: [Vec2; BLADES] = std::array::from_fn(|index| blade_direction(index, turn) * BLADE_ORBIT);

        let nova = *seconds >= *next_nova;
        if nova {
            *next_nova = *seconds + NOVA_SECONDS;
            let ring = Sprite::new(self.art.ring).at(*hero).scale(0.5).tint(Color::rgb(120, 200, 255));
            let ring = scene.add(self.effects, ring.blend(Blend::Additive))?;
            scene
                .edit(ring)?
                .tween_scale([NOVA_RADIUS * Art::LIGHT_SCALE; 2], Tween::new(0.3).ease(Ease::Out(Curve::Cubic)))?
                .tween_tint(Color::TRANSPARENT, Tween::new(0.4).delay(0.2))?;
            scene.remove_after(ring, 0.6)?;
        }

        for (body, health) in world.query_mut::<(&mut Body, &mut Health)>() {
            let offset = body.position - *hero;
            if offset.length_squared() > NOVA_RADIUS * NOVA_RADIUS || health.flash > 0.0 {
                continue;
            }
            if nova || blades.iter().any(|blade| blade.distance(offset) < 12.0) {
                let critical = fastrand::u8(..20) == 0;
                let damage = between(16.0, 28.0) * if critical { 3.0 } else { 1.0 };
                health.left -= damage;
                health.flash = 1.0;
                body.position += offset.normalize_or_zero() * 6.0;
                // Hundreds are hit each second, so only some show a number, over its shadow.
                if critical || fastrand::u8(..4) == 0 {
                    let (size, tint) = if critical { (11.0, GOLD) } else { (7.0, Color::WHITE) };
                    let text = Text::new(self.font, format!("{damage:.0}")).size(size).pivot([0.5, 2.0]);
                    float(scene, self.effects, text.clone().at(body.position + 1.0).tint(Color::BLACK))?;
                    float(scene, self.effects, text.at(body.position).tint(tint))?;
                }
            } else if offset.length() < 10.0 {
                *wounds += 0.03 * delta;
                scene.edit(*wizard)?.tint(Color::rgb(255, 120, 120)).tween_tint(Color::WHITE, 0.3)?;
            }
        }
        Ok(())
    }

    /// Takes the dead out of the world. Their sprites stay for a moment, to sink into the ground.
    fn bury(&mut self, scene: &mut Scene) -> Result<()> {
        let now = scene.clock.as_secs_f32();
        let mut dead = Vec::new();
        for (entity, &sprite, health, expiry) in self.round.world.query_mut::<(Entity, &SpriteId, &Health, &Expiry)>() {
            if health.left <= 0.0 || expiry.0 <= now {
                self.round.kills += u32::from(health.left <= 0.0);
                scene.edit(sprite)?.data([1.0, 0.8, 0.4, health.flash * 0.7]).tween_scale([1.4, 0.0], 0.25)?;
                scene.remove_after(sprite, 0.25)?;
                dead.push(entity);
            }
        }
        dead.into_iter().for_each(|entity| _ = self.round.world.despawn(entity));
        Ok(())
    }

    /// Fades the flashes, and draws a bar under each monster that is hurt.
    fn show_health(&mut self, scene: &mut Scene, delta: f32) -> Result<()> {
        for (&sprite, body, health) in self.round.world.query_mut::<(&SpriteId, &Body, &mut Health)>() {
            if health.left < health.full {
                scene.edit(sprite)?.data([1.0, 1.0, 1.0, health.flash * 0.7]);
                health.flash = (health.flash - delta / FLASH_SECONDS).max(0.0);
                let under = body.position + Vec2::Y * 2.0;
                hud::bar(scene, self.units, under, Vec2::new(10.0, 1.0), health.left / health.full)?;
            }
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let population = std::env::args().nth(1).map_or(Ok(100_000), |count| {
        count.parse().map_err(|_| Error::Invalid(format!("{count:?} is not a number of monsters")))
    })?;
    let mut app = App::new("survivors", [960, 540])?;
    app.camera = app.camera.zoom(ZOOM).snap(true);
    let mut game = Game::new(&mut app.scene, population)?;
    app.run(move |frame| game.update(frame))
}
