//! What lies over the world: health, kills, time, the minimap and the end of a round.

use throng::{Align, Area, BatchId, Camera, Clear, Color, Group, GroupId, Pass, Result, Scene, Text, Vec2};

pub const GOLD: Color = Color::rgb(255, 210, 80);
const BLOOD: Color = Color::rgb(224, 56, 72);
const PANEL: Color = Color::rgb(14, 12, 24);

pub struct Hud {
    status: GroupId,
    map: GroupId,
    /// World units to a pixel of the minimap.
    map_pixel: f32,
    ending: GroupId,
    score: BatchId,
    time: BatchId,
}

impl Hud {
    /// Adds the HUD, and a second pass that draws the minimap of an arena of this radius.
    pub fn new(scene: &mut Scene, radius: f32) -> Result<Self> {
        let shapes = scene.shapes()?;
        let font = scene.default_font()?;
        let [ending, status, top, corner] =
            [[0.5, 0.5], [0.0, 0.0], [0.5, 0.0], [1.0, 0.0]].map(|anchor| scene.add_group(Group::new().screen(anchor)));

        scene.add(status, shapes.rect([236.0, 60.0]).at([130.0, 42.0]).tint(PANEL))?;
        let score = scene.add_text(status, &Text::new(font, "").at([20.0, 46.0]).tint(GOLD))?;
        scene.add(top, shapes.rect([104.0, 40.0]).at([0.0, 32.0]).tint(PANEL))?;
        let time = scene.add_text(top, &Text::new(font, "").size(26.0).pivot([0.5, 0.5]).at([0.0, 32.0]))?;

        scene.add(ending, shapes.rect([16_384.0, 170.0]).tint(PANEL.with_alpha(230)))?;
        scene.add_text(ending, &Text::new(font, "GAME OVER").size(64.0).pivot([0.5, 0.85]).tint(BLOOD))?;
        let keys = Text::new(font, "R to rise again\nEscape to quit").size(18.0).align(Align::Center);
        scene.add_text(ending, &keys.pivot([0.5, 0.0]).at([0.0, 20.0]))?;

        let map = scene.add_group(Group::new());
        let map_pixel = radius / 70.0;
        scene.add(map, shapes.disc(radius).tint(Color::rgb(28, 40, 48)))?;
        scene.add(corner, shapes.rect([148.0; 2]).at([-86.0, 86.0]).tint(GOLD))?;
        let minimap = Pass::new()
            .only([map])
            .camera(Camera::new([144; 2]).center(Vec2::ZERO).zoom(map_pixel.recip()))
            .viewport(Area::Anchored { anchor: [1.0, 0.0], rect: [-158, 14, 144, 144] })
            .clear(Clear::Color(PANEL));
        scene.passes = vec![Pass::new().except([map]), minimap];
        Ok(Self { status, map, map_pixel, ending, score, time })
    }

    /// Marks the hero and the monsters on the minimap for one frame.
    pub fn map(&self, scene: &mut Scene, hero: Vec2, monsters: impl Iterator<Item = Vec2>) -> Result<()> {
        let shapes = scene.shapes()?;
        for position in monsters {
            scene.add_once(self.map, shapes.rect([self.map_pixel; 2]).at(position).tint(BLOOD))?;
        }
        scene.add_once(self.map, shapes.disc(self.map_pixel * 3.0).at(hero).tint(GOLD))
    }

    /// Updates the health bar, the texts and the ending. `health` is from 0 to 1.
    pub fn show(&self, scene: &mut Scene, health: f32, kills: u32, seconds: u32) -> Result<()> {
        bar(scene, self.status, Vec2::new(130.0, 30.0), Vec2::new(220.0, 20.0), health)?;
        scene.edit_text(self.score)?.set(&format!("{kills} kills"))?;
        scene.edit_text(self.time)?.set(&format!("{:02}:{:02}", seconds / 60, seconds % 60))?;
        scene.edit_group(self.ending)?.visible = health <= 0.0;
        Ok(())
    }
}

/// Adds a health bar for one frame. `full` is the fraction of it that is filled.
pub fn bar(scene: &mut Scene, group: GroupId, center: Vec2, size: Vec2, full: f32) -> Result<()> {
    let shapes = scene.shapes()?;
    let left = center - Vec2::X * size.x / 2.0;
    scene.add_once(group, shapes.rect(size + 1.0).at(center).tint(Color::rgb(52, 20, 36)))?;
    scene.add_once(group, shapes.rect([size.x * full.max(0.0), size.y]).pivot([0.0, 0.5]).at(left).tint(BLOOD))
}
