//! Four colonies fight over an island by day and by night, with 50,000 units. `HELP` has the controls.
//!
//! The argument is the hour at which it starts: `cargo run --release --example colony -- 22`.

mod army;
mod art;
mod buildings;
mod canvas;
mod daylight;
mod ground;
mod island;
mod town;
mod trees;

use army::{Army, PLAYER, STORM_RADIUS};
use art::{Art, GOLD, INK, SIZE, TEAMS};
use daylight::{Daylight, LAMPLIGHT};
use island::Island;
use throng::{
    App, Area, Atlas, Blend, Camera, Clear, Color, Error, Font, Format, Group, KeyCode, LightSource, Order, Pass,
    PassLighting, Result, Sprite, Text, Tween, Vec2,
};

const HELP: &str = "Drag: select    Right-click: send    Space: storm    N: 3 hours on    P: pause    WASD: scroll    \
                    Wheel: zoom    Escape: quit";

fn start_hour() -> Result<f32> {
    let Some(word) = std::env::args().nth(1) else { return Ok(16.5) };
    let hour = word.parse().ok().filter(|hour| (0.0..=24.0).contains(hour));
    hour.ok_or_else(|| Error::Value(format!("the hour must be a number from 0 to 24, not {word:?}")))
}

fn main() -> Result<()> {
    let hour = start_hour()?;
    let mut app = App::new("colony", [1280, 720])?;
    app.camera = app.camera.center(Vec2::ZERO).zoom(2.0).snap(true);
    let scene = &mut app.scene;
    let (art, shapes, font) = (Art::new(scene)?, scene.shapes()?, scene.add_font(Font::sans(true, false))?);
    let (mut island, map) = Island::generate()?;
    // The background is not lit, so the open sea is a sprite.
    let sea = scene.add_group(Group::new());
    scene.add(sea, shapes.rect([SIZE * 2.0; 2]).tint(ground::SEA))?;
    let mut map = map.add_to(scene)?;
    let floor = scene.add_group(Group::new());
    let actors = scene.add_group(Group::new().order(Order::Y).blocks_light(true));
    let [air, night] = [true, false].map(|is_lit| scene.add_group(Group::new().lit(is_lit)));
    map.merge(scene, "Trees", actors)?;
    town::build_all(scene, &art, &mut island, town::Layers { floor, actors, air, night })?;
    // A haze turns the dark blue, which light alone cannot do to green grass.
    scene.add(night, shapes.rect([SIZE * 2.0; 2]).tint(Color::rgb(0, 1, 13)).blend(Blend::Additive))?;
    let mut daylight = Daylight::new(scene, hour, night)?;
    let mut army = Army::muster(scene, actors, &art, &mut island)?;

    // The player's scouts draw what they see into a small target, which masks the fog out.
    let [chart, scouts, sight, reach] = std::array::from_fn(|_| scene.add_group(Group::new()));
    let seen = scene.add_image(Atlas::target([256; 2], Format::Rgba8)?)?;
    scene.add(sight, Sprite::new(seen).scale(SIZE / 256.0))?;
    let fog = scene.add_group(Group::new().mask(sight).mask_inverted(true).lit(false));
    scene.add_batch(fog, art.clouds)?;

    // The storm's lightning covers the island, and shows only through a soft disc.
    let lightning = scene.add_group(Group::new().mask(reach).lit(false));
    let [magic, labels, marks] = std::array::from_fn(|_| scene.add_group(Group::new().lit(false)));
    let storm = scene.add_node([236.0, -70.0])?;
    scene.add_batch(lightning, art.lightning)?;
    let disc = scene.add(reach, art.soft_disc(STORM_RADIUS * 1.2))?;
    let runes = scene.add(magic, art.runes(STORM_RADIUS))?;
    scene.edit(runes)?.tween_rotation(std::f32::consts::TAU, Tween::new(20.0).forever())?;
    let glare = scene.add(night, Sprite::light(STORM_RADIUS * 2.2).tint(Color::rgb(130, 130, 255)))?;
    [disc, runes, glare].into_iter().try_for_each(|sprite| scene.attach(sprite, storm))?;

    let [hud, footer] = [[0.0, 0.0], [0.5, 1.0]].map(|anchor| scene.add_group(Group::new().screen(anchor)));
    let text = |string| Text::new(font, string).size(15.0).tint(art::PAPER).outline(INK, 2.0).pivot([0.5, 1.0]);
    for town in &island.towns {
        scene.add_text(labels, &text(town.name).in_pixels(true).at(town.position - Vec2::Y * 100.0))?;
    }
    scene.add_text(footer, &text(HELP).size(13.0).at([0.0, -10.0]))?;
    let panel = [shapes.rect([204.0, 304.0]).tint(INK), shapes.frame([204.0, 304.0], 2.0).tint(GOLD)];
    scene.add_batch(hud, panel.map(|part| part.pivot([0.0, 0.0]).at([12.0, 12.0])))?;
    let score = scene.add_text(hud, &text("").pivot([0.0, 0.0]).at([28.0, 220.0]))?;
    let overview = scene.add_image(island.overview.clone())?;
    scene.add(chart, Sprite::new(overview).scale(16.0))?;

    let above = |side: u32| {
        let camera = Camera::new([side; 2]).center(Vec2::ZERO).zoom(side as f32 / SIZE);
        Pass::new().camera(camera).lighting(PassLighting::Unlit)
    };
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
        if input.key_pressed(KeyCode::KeyP) {
            *frame.clock_speed = 1.0 - *frame.clock_speed;
        }
        daylight.advance(scene, frame.step, if input.key_pressed(KeyCode::KeyN) { 3.0 } else { 0.0 })?;
        let eye = scene.edit_node(storm)?.position_now();
        army.march(scene, &mut island, eye, frame.step)?;

        let torch = Sprite::light(LightSource::point(40.0).strength(0.8)).tint(LAMPLIGHT);
        let halo = art.halo(12.0).tint(LAMPLIGHT);
        for unit in army.units.iter().filter(|unit| unit.has_torch) {
            scene.add_once(night, torch.at(unit.position))?;
            scene.add_once(night, halo.at(unit.position - Vec2::Y * 11.0))?;
        }

        // The first town's beacon keeps the fog off it.
        scene.add_once(scouts, art.soft_disc(370.0))?;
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
        scene.edit_text(score)?.set_spans(lines.chain([(daylight.time(), art::PAPER)]))?;

        if input.key_pressed(KeyCode::Escape) {
            println!("Drew {} frames, and waited for {} pipelines", frame.drawn, frame.totals.counters.pipelines_made);
            frame.exit();
        }
        Ok(())
    })
}
