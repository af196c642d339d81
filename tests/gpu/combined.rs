//! Random scenes in which masks, fades, effects, texts, stacks and growing batches all meet.

use crate::model::Model;
use crate::random::{self, between, color, pick};
use crate::rig::{Rig, assert_same, atlas};
use fastrand::Rng;
use std::time::Duration;
use throng::testing::Overrides;
use throng::{
    Area, Atlas, BatchId, Blend, Camera, Color, Culling, Effect, Filter, Format, Group, GroupId, Material, MaterialId,
    Pass, Perspective, Pick, Projection, Raster, RgbaImage, Scene, Sprite, Text, Vec2,
};

const SIZE: [u32; 2] = [96, 64];
const GROUPS: usize = 9;

/// A scene and what its edits need. Two with the same seed go through the same states.
struct Game {
    rng: Rng,
    model: Model,
    scene: Scene,
    camera: Camera,
    stack: MaterialId,
    groups: Vec<GroupId>,
    /// One in each group.
    batches: Vec<BatchId>,
    /// How many sprites have been given a number.
    numbered: u64,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (model, mut scene) = random::rich_art(&mut rng);
        let outline = scene.add_material(Material::selection(Color::WHITE, 1.0)).unwrap();
        let stack = scene.add_material(Material::stack([outline, model.materials[0].0])).unwrap();
        let groups = Vec::from_iter((0..GROUPS).map(|_| scene.add_group(Group::new())));
        let batches = Vec::from_iter(groups.iter().map(|&group| scene.add_batch(group, []).unwrap()));
        let camera = random::camera(&mut rng, SIZE);
        let mut game = Self { rng, model, scene, camera, stack, groups, batches, numbered: 0 };
        game.use_every_feature();
        game.choose_view(seed);
        for index in 0..GROUPS {
            game.regroup(index);
            game.grow(index);
            game.add_lettering(index);
        }
        game
    }

    /// Gives the world and the HUD a hidden sprite that needs every feature, so that few pipelines have to be compiled.
    fn use_every_feature(&mut self) {
        self.scene.add_image(atlas(1, 1, |_, _| Color::WHITE).filter(Filter::Nearest)).unwrap();
        let sprite = Sprite::new(self.model.art[0].0).hidden(true).corners([Color::WHITE; 4]).blend(Blend::Screen);
        let group = Group::new().clip([0.0; 4]).opacity(0.5).material(self.stack);
        for group in [group.layer(-9), group.screen([0.0; 2]).layer(9)] {
            let group = self.scene.add_group(group);
            self.scene.add_batch(group, [sprite.tiled([1.0, 1.0]), sprite.crop([0.0, 0.0, 0.5, 0.5])]).unwrap();
        }
    }

    fn choose_view(&mut self, seed: u64) {
        let halves = [[2, 3, 45, 58], [49, 0, 47, 64]].map(|area| Pass::new().viewport(Area::Pixels(area)));
        match seed {
            0 => {}
            1 => self.scene.passes = vec![halves[0].clone(), halves[1].clone().camera(Camera::new([150, 90]))],
            2 => self.camera = self.camera.resolution([48, 32]).snap(true),
            _ => {
                let atlas = Atlas::scaled_screen_target(0.75, Format::Float).unwrap();
                let target = self.scene.add_image(atlas).unwrap();
                let shown = self.scene.add_group(Group::new().screen([0.5; 2]));
                self.scene.add(shown, Sprite::new(target)).unwrap();
                let eye = Perspective { distance: 70.0, pitch: 1.0, near: 3.0, ..Perspective::default() };
                let mut tilted = self.camera;
                tilted.projection = Projection::Perspective(eye);
                let world = Pass::new().except([shown]).camera(tilted).target(target);
                self.scene.passes = vec![world.effects([Effect::blur(0.7)]), Pass::new().except([self.groups[0]])];
            }
        }
    }

    /// Gives a group new settings. Every third may be a mask, and only for those before it, so that there is no cycle.
    fn regroup(&mut self, index: usize) {
        let rng = &mut self.rng;
        let mut group =
            random::rich_group(rng, SIZE).opacity(pick(rng, &[1.0, 1.0, 1.0, 0.6])).mask_inverted(rng.bool());
        group.mask = Some(rng.usize(..GROUPS) / 3 * 3).filter(|&mask| mask > index).map(|mask| self.groups[mask]);
        group.material = pick(rng, &[None, None, None, Some(self.stack)]);
        *self.scene.edit_group(self.groups[index]).unwrap() = group;
    }

    /// Pushes sprites on a group's batch, removes a few, and animates one.
    fn grow(&mut self, index: usize) {
        let (rng, batch) = (&mut self.rng, self.batches[index]);
        for _ in 0..rng.usize(4..30) {
            let pixels = pick(rng, &[2.0, 9.0, 20.0, 45.0]);
            let mut sprite = random::sprite(rng, &self.model, SIZE, pixels).selected(rng.bool());
            sprite.material = pick(rng, &[sprite.material, None, None, Some(self.stack)]);
            self.numbered += 1;
            self.scene.push(batch, sprite.user(self.numbered)).unwrap();
        }
        for _ in 0..3 {
            self.scene.swap_remove(batch, rng.usize(..self.scene.batch(batch).unwrap().len())).unwrap();
        }
        if rng.bool() {
            let mut sprite = self.scene.edit_in_batch(batch, 0).unwrap();
            sprite.tween_position([48.0, 32.0], 1.0).unwrap().tween_data_at(1, [1.0, 0.0, 0.0, 1.0], 1.0).unwrap();
        }
    }

    /// Adds a text or label, and a ring.
    fn add_lettering(&mut self, index: usize) {
        let (rng, font) = (&mut self.rng, self.scene.default_font().unwrap());
        let at = Vec2::new(between(rng, -10.0, 80.0), between(rng, -10.0, 60.0));
        let text = Text::new(font, "W").span("g@", color(rng)).size(pick(rng, &[5.0, 16.0, 40.0])).at(at);
        let text = if rng.bool() { text.outline(color(rng), 1.0) } else { text };
        self.scene.add_text(self.groups[index], &text.in_pixels(rng.bool())).unwrap();
        let ring = self.scene.shapes().unwrap().ring(between(rng, 3.0, 25.0), 2.0).at(at);
        self.scene.add(self.groups[index], ring).unwrap();
    }

    /// Makes one round of edits.
    fn play(&mut self) {
        self.scene.clock += Duration::from_millis(300);
        self.scene.effects = vec![Effect::blur(pick(&mut self.rng, &[0.0, 0.6, 0.6]))];
        for _ in 0..3 {
            let [regrouped, grown] = [(); 2].map(|()| self.rng.usize(..GROUPS));
            self.regroup(regrouped);
            self.grow(grown);
        }
    }

    fn observe(&mut self, rig: &mut Rig, culling: Culling) -> Observation {
        let points = (0..6).map(|step| Pick::at([8.0 + 16.0 * step as f32, 7.0 + 9.0 * step as f32]));
        let picks = points.chain([Pick::within([20.0, 20.0], [70.0, 40.0])]);
        let pickings = Vec::from_iter(picks.map(|pick| self.scene.pick(pick).unwrap()));
        let picture = rig.shot(&mut self.scene, &self.camera, culling);
        rig.finish().unwrap();
        let users = |picking| Vec::from_iter(self.scene.picked(picking).unwrap().iter().map(|hit| hit.user));
        Observation { picture, hits: pickings.iter().map(users).collect() }
    }
}

/// What one frame shows, and the numbers of the sprites that each of its picks finds.
struct Observation {
    picture: RgbaImage,
    hits: Vec<Vec<u64>>,
}

#[test]
fn culling_history_and_the_rasteriser_change_neither_pictures_nor_picks() {
    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, SIZE);
    // Each seed has another kind of view.
    for seed in 0..4 {
        let [indirect, tiled] = [Raster::Indirect, Raster::Tiled].map(|raster| {
            println!("seed {seed}, {raster:?}");
            rig.settings().raster = raster;
            let [mut edited, mut fresh] = [seed; 2].map(Game::new);
            for _ in 0..2 {
                rig.shot(&mut edited.scene, &edited.camera, Culling::Occlusion);
                edited.play();
                fresh.play();
            }
            let edited = edited.observe(&mut rig, Culling::Occlusion);
            let fresh = fresh.observe(&mut rig, Culling::Off);
            assert_same(&edited.picture, &fresh.picture);
            assert_eq!(edited.hits, fresh.hits);
            edited
        });
        assert!(indirect.hits.concat().len() > 5);
        assert_eq!(indirect.hits, tiled.hits);
        // The rasterisers round differently, and may disagree on a pixel at the edge of a quad that the view cuts.
        let channels = indirect.picture.iter().zip(tiled.picture.iter());
        assert!(channels.filter(|(one, other)| one.abs_diff(**other) > 2).count() < 100);
    }
}
