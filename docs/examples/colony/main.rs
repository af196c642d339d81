//! Four colonies fight over an island, with 50,000 units. `HELP` has the controls.

mod art;
mod island;
mod scenery;

use art::{Art, GOLD, INK, SIZE, SPARK, TEAMS};
use island::{Cell, Island, Post};
use throng::{
    App, Area, Atlas, BatchId, Bloom, Camera, Clear, Color, Font, Format, Found, Frame, Group, GroupId, KeyCode,
    Material, MouseButton, Order, Pass, Pick, Picking, Play, Result, Scene, Sprite, Text, Tween, Vec2, Vec4,
};

const HELP: &str = "Drag: select    Right-click: send    Space: storm    WASD: scroll    Wheel: zoom    Escape: quit";
const PLAYER: u8 = 0;
const STORM_RADIUS: f32 = 60.0;

struct Unit {
    team: u8,
    health: u8,
    position: Vec2,
    /// The unit walks to the first of these, and then swaps them.
    patrol: [Vec2; 2],
    /// The radians by which it turns aside, to get around what is in its way.
    veer: f32,
}

/// All units, in the order of their sprites in the batch.
struct Army {
    units: Vec<Unit>,
    batch: BatchId,
    picking: Picking,
}

impl Army {
    fn muster(scene: &mut Scene, actors: GroupId, art: &Art, island: &mut Island) -> Result<Self> {
        let teams = scene.add_material(Material::palette(&art::CLOTH, &TEAMS.map(|team| team.cloth))?)?;
        let outline = scene.add_material(Material::selection(Color::rgb(150, 240, 200), 0.6))?;
        let flash = scene.add_material(Material::flash())?;
        let look = scene.add_material(Material::stack([teams, outline, flash]))?;

        let (mut units, batch) = (Vec::new(), scene.add_batch(actors, [])?);
        for Post { team, kind, position, goal } in island.posts(50_000) {
            let soldier = Sprite::new(art.soldier).material(look).data(Vec4::X * f32::from(team));
            let index = scene.push(batch, soldier.at(position))?;
            scene.edit_in_batch(batch, index)?.play(Play::new(art.walks[kind]).phase(fastrand::f32()))?;
            island[position] = Cell::Held(team);
            units.push(Unit { team, health: 12, position, patrol: [goal, position], veer: 0.0 });
        }
        Ok(Self { units, batch, picking: Picking::default() })
    }

    /// Moves each unit that has room. Those that face an enemy or stand in the storm are hit now and then.
    fn march(&mut self, scene: &mut Scene, island: &mut Island, storm: Vec2, step: f32) -> Result<()> {
        // Going backwards, a removal only moves a unit that has had its turn.
        for index in (0..self.units.len()).rev() {
            let (unit, mut sprite) = (&mut self.units[index], scene.edit_in_batch(self.batch, index)?);
            let way = unit.patrol[0] - unit.position;
            if way.length() < 8.0 {
                unit.patrol.reverse();
            }
            let next = unit.position + Vec2::from_angle(unit.veer).rotate(way.clamp_length_max(16.0 * step));
            let mut is_in_danger = unit.position.distance(storm) < STORM_RADIUS;
            island[unit.position] = Cell::Free;
            match island[next] {
                Cell::Free => (unit.position, unit.veer) = (next, unit.veer * (1.0 - step)),
                Cell::Held(team) if team != unit.team => is_in_danger = true,
                _ => unit.veer = fastrand::f32() * 4.0 - 2.0,
            }
            sprite.at(unit.position).flip_x(way.x < -1.0);
            if is_in_danger && fastrand::f32() < step * 1.5 {
                unit.health -= 1;
                sprite.data_at(2, SPARK)?.tween_data_at(2, SPARK.with_alpha(0), 0.25)?;
            }
            if unit.health > 0 {
                island[unit.position] = Cell::Held(unit.team);
            } else {
                self.units.swap_remove(index);
                scene.swap_remove(self.batch, index)?;
            }
        }
        Ok(())
    }

    /// Selects the player's units in a dragged rectangle, and sends them to a right-click.
    fn command(&mut self, frame: &mut Frame<'_>, actors: GroupId, hud: GroupId) -> Result<()> {
        let scene = &mut *frame.scene;
        if let Some(drag) = frame.input.drag(MouseButton::Left) {
            let rectangle = scene.shapes()?.frame((drag.end - drag.start).abs(), 2.0);
            scene.add_once(hud, rectangle.at(drag.start.midpoint(drag.end)).tint(GOLD))?;
            if drag.is_released {
                self.picking = scene.pick(Pick::within(drag.start, drag.end).only([actors]))?;
            }
        }
        if let Some(hits) = scene.picked(&self.picking) {
            scene.edit_batch(self.batch)?.selected(false);
            for hit in hits {
                // The trees are in this group too.
                let Found::InBatch(batch, index) = hit.found else { continue };
                if batch == self.batch && self.units[index].team == PLAYER {
                    scene.edit_in_batch(batch, index)?.selected(true);
                }
            }
            self.picking = Picking::default();
        }
        if frame.input.button_pressed(MouseButton::Right) {
            let (goal, sprites) = (frame.camera.screen_to_world(frame.input.cursor()), scene.batch(self.batch)?);
            let selected = (0..sprites.len()).filter(|&index| sprites.get(index).is_some_and(|unit| unit.selected));
            for (rank, index) in selected.enumerate() {
                self.units[index].patrol = [goal + Vec2::from_angle(rank as f32 * 2.4) * (rank as f32).sqrt() * 6.0; 2];
            }
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut app = App::new("colony", [1280, 720])?;
    app.camera = app.camera.center(Vec2::ZERO).zoom(2.0).snap(true);
    let scene = &mut app.scene;
    let (art, shapes, font) = (Art::new(scene)?, scene.shapes()?, scene.add_font(Font::sans(true, false))?);
    let (mut island, map) = Island::generate()?;
    let mut map = map.add_to(scene)?;
    let actors = scene.add_group(Group::new().order(Order::Y));
    map.merge(scene, "Trees and towns", actors)?;
    let mut army = Army::muster(scene, actors, &art, &mut island)?;

    // The player's scouts draw what they see into a small target, which masks the fog out.
    let [chart, scouts, sight, reach] = std::array::from_fn(|_| scene.add_group(Group::new()));
    let seen = scene.add_image(Atlas::target([256; 2], Format::Rgba8)?)?;
    scene.add(sight, Sprite::new(seen).scale(SIZE / 256.0))?;
    let fog = scene.add_group(Group::new().mask(sight).mask_inverted(true));
    scene.add_batch(fog, art.clouds)?;

    // The storm's lightning covers the island, and shows only through a soft disc.
    let lightning = scene.add_group(Group::new().mask(reach));
    let [magic, labels, marks] = std::array::from_fn(|_| scene.add_group(Group::new()));
    let storm = scene.add_node([150.0, -45.0])?;
    scene.add_batch(lightning, art.lightning)?;
    let disc = scene.add(reach, art.soft_disc(STORM_RADIUS * 1.2))?;
    let runes = scene.add(magic, art.runes(STORM_RADIUS))?;
    scene.edit(runes)?.tween_rotation(std::f32::consts::TAU, Tween::new(20.0).forever())?;
    [disc, runes].into_iter().try_for_each(|sprite| scene.attach(sprite, storm))?;

    let [hud, footer] = [[0.0, 0.0], [0.5, 1.0]].map(|anchor| scene.add_group(Group::new().screen(anchor)));
    let text = |string| Text::new(font, string).size(15.0).tint(art::PAPER).outline(INK, 2.0).pivot([0.5, 1.0]);
    for &(name, position) in &island.towns {
        scene.add_text(labels, &text(name).in_pixels(true).at(position))?;
    }
    scene.add_text(footer, &text(HELP).size(13.0).at([0.0, -10.0]))?;
    let panel = [shapes.rect([204.0, 286.0]).tint(INK), shapes.frame([204.0, 286.0], 2.0).tint(GOLD)];
    scene.add_batch(hud, panel.map(|part| part.pivot([0.0, 0.0]).at([12.0, 12.0])))?;
    let score = scene.add_text(hud, &text("").pivot([0.0, 0.0]).at([28.0, 220.0]))?;
    let overview = scene.add_image(island.overview.clone())?;
    scene.add(chart, Sprite::new(overview).scale(16.0))?;

    let above = |side: u32| Pass::new().camera(Camera::new([side; 2]).center(Vec2::ZERO).zoom(side as f32 / SIZE));
    scene.background = island::SEA;
    scene.effects = vec![Bloom::new().threshold(0.87).knee(0.13).intensity(1.2).radius(64.0).into()];
    scene.passes = vec![
        above(256).only([scouts]).target(seen).trail(8.0),
        Pass::new().except([scouts, chart, marks, labels, hud, footer]),
        Pass::new().only([labels, hud, footer]).clear(Clear::Keep).effects([]),
        above(192).only([chart, fog, marks]).viewport(Area::Pixels([18, 18, 192, 192])).effects([]),
    ];

    app.run(move |frame| {
        army.command(frame, actors, hud)?;
        let (scene, camera, input) = (&mut *frame.scene, &mut *frame.camera, frame.input);
        camera.pan(input.direction() * -700.0 * frame.delta);
        camera.zoom_about(input.cursor(), (camera.zoom * input.wheel().exp2()).clamp(1.0, 8.0) / camera.zoom);
        if input.key_pressed(KeyCode::Space) {
            scene.edit_node(storm)?.tween_position(camera.screen_to_world(input.cursor()), 0.6)?;
        }
        let eye = scene.edit_node(storm)?.position_now();
        army.march(scene, &mut island, eye, frame.step)?;

        // A sample of the units stands for all, on the minimap and as scouts.
        for unit in army.units.iter().step_by(16) {
            let color = TEAMS[usize::from(unit.team)].cloth[0];
            scene.add_once(chart, shapes.rect([48.0; 2]).at(unit.position).tint(color))?;
            if unit.team == PLAYER {
                scene.add_once(scouts, art.soft_disc(300.0).at(unit.position))?;
            }
        }
        let view = camera.screen_to_world(camera.size.map(|side| side as f32)) - camera.screen_to_world(Vec2::ZERO);
        scene.add_once(marks, shapes.frame(view, 40.0).at(camera.center.as_vec2()))?;
        let mut counts = [0; TEAMS.len()];
        army.units.iter().for_each(|unit| counts[usize::from(unit.team)] += 1);
        let lines = TEAMS.iter().zip(counts).map(|(team, count)| (format!("{count} {}\n", team.name), team.cloth[0]));
        scene.edit_text(score)?.set_spans(lines)?;

        if input.key_pressed(KeyCode::Escape) {
            println!("Drew {} frames, and waited for {} pipelines", frame.drawn, frame.totals.counters.pipelines_made);
            frame.exit();
        }
        Ok(())
    })
}
