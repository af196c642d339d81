//! The units: how they march and fight, and how the player commands them.

use crate::art::{self, Art, GOLD, SPARK, TEAMS};
use crate::island::{Cell, Island, Post};
use throng::{
    BatchId, Color, Found, Frame, GroupId, Material, MouseButton, Pick, Picking, Play, Result, Scene, Sprite, Vec2,
    Vec4,
};

pub const PLAYER: u8 = 0;
pub const STORM_RADIUS: f32 = 60.0;

pub struct Unit {
    pub team: u8,
    pub has_torch: bool,
    health: u8,
    pub position: Vec2,
    /// The unit walks to the first of these, and then swaps them.
    patrol: [Vec2; 2],
    /// The radians by which it turns aside, to get around what is in its way.
    veer: f32,
}

/// All units, in the order of their sprites in the batch.
pub struct Army {
    pub units: Vec<Unit>,
    batch: BatchId,
    picking: Picking,
}

impl Army {
    pub fn muster(scene: &mut Scene, actors: GroupId, art: &Art, island: &mut Island) -> Result<Self> {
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
            let has_torch = kind == art::TORCHBEARER;
            units.push(Unit { team, has_torch, health: 12, position, patrol: [goal, position], veer: 0.0 });
        }
        Ok(Self { units, batch, picking: Picking::default() })
    }

    /// Moves each unit that has room. Those that face an enemy or stand in the storm are hit now and then.
    pub fn march(&mut self, scene: &mut Scene, island: &mut Island, storm: Vec2, step: f32) -> Result<()> {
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
    pub fn command(&mut self, frame: &mut Frame<'_>, actors: GroupId, hud: GroupId) -> Result<()> {
        let scene = &mut *frame.scene;
        if let Some(drag) = frame.input.drag(MouseButton::Left) {
            let rectangle = scene.shapes()?.frame((drag.end - drag.start).abs(), 2.0);
            scene.add_once(hud, rectangle.at(drag.start.midpoint(drag.end)).tint(GOLD))?;
            if drag.is_released {
                self.picking = scene.pick(Pick::within(drag.start, drag.end).only([actors]))?;
            }
        }
        if let Some(hits) = scene.picked(&self.picking) {
            scene.edit_batch(self.batch)?.selected(false).lit(true);
            for hit in hits {
                // Trees and buildings are in this group too.
                let Found::InBatch(batch, index) = hit.found else { continue };
                if batch == self.batch && self.units[index].team == PLAYER {
                    // Unlit, the selected units stand out at night too.
                    scene.edit_in_batch(batch, index)?.selected(true).lit(false);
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
