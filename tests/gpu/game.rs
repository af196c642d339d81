//! A random scene in which all features meet: figures, meshes, lights, shadows, masks, fades, effects, texts, stacks
//! and growing batches.

use crate::creature::{ARM, HAND};
use crate::model::Model;
use crate::random::{self, between, color, pick};
use crate::rig::atlas;
use fastrand::Rng;
use std::time::Duration;
use throng::{
    Area, Atlas, BatchId, Blend, Bloom, BoneOverride, Camera, Color, Effect, Filter, Format, Group, GroupId, ImageId,
    LightSource, Lut, Material, MaterialId, Pass, Perspective, Pick, Picking, Play, Projection, Scene, SkeletonInfo,
    Sprite, SpriteId, SpriteMut, Text, Vec2,
};

pub const SIZE: [u32; 2] = [96, 64];
/// How many kinds of view there are. A game's is its seed modulo this.
pub const VIEWS: u64 = 5;
/// The seed of a game with a split view.
pub const SPLIT: u64 = 1;
const GROUPS: usize = 9;

/// A scene and what its edits need. Two with the same seed go through the same states.
pub struct Game {
    pub scene: Scene,
    pub camera: Camera,
    rng: Rng,
    model: Model,
    stack: MaterialId,
    /// The images that are not the model's.
    images: Vec<ImageId>,
    groups: Vec<GroupId>,
    /// One in each group.
    batches: Vec<BatchId>,
    /// A figure in each group, which holds a lamp and a sprite.
    heroes: Vec<SpriteId>,
    /// How many sprites have been given a number.
    numbered: u64,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        Self::on(Model::new([]).1, seed)
    }

    /// Starts a game in a scene that is empty, or that another game has left.
    pub fn on(mut scene: Scene, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let model = random::add_full_art(&mut rng, &mut scene);
        let (stack, nearest) = use_every_feature(&mut scene, &model);
        let images = vec![nearest];
        let groups = Vec::from_iter((0..GROUPS).map(|_| scene.add_group(Group::new())));
        let batches = Vec::from_iter(groups.iter().map(|&group| scene.add_batch(group, []).unwrap()));
        let camera = random::camera(&mut rng, SIZE);
        let mut game =
            Self { scene, camera, rng, model, stack, images, groups, batches, heroes: Vec::new(), numbered: 0 };
        game.choose_view(seed);
        for index in 0..GROUPS {
            game.regroup(index);
            game.grow(index);
            game.add_lettering(index);
            let hero = game.add_hero(index);
            game.heroes.push(hero);
        }
        game
    }

    /// Removes all that it has added, one thing at a time.
    pub fn leave(self) -> Scene {
        let Self { mut scene, model, images, .. } = self;
        (scene.passes, scene.effects, scene.clock) = (Scene::new().passes, Vec::new(), Duration::ZERO);
        scene.groups().into_iter().for_each(|group| scene.remove_group(group).unwrap());
        let is_own = |id: &MaterialId| model.materials.iter().all(|(other, _)| other != id);
        Vec::from_iter(scene.materials().filter(is_own))
            .into_iter()
            .for_each(|id| _ = scene.remove_material(id).unwrap());
        images.into_iter().for_each(|image| _ = scene.remove_atlas(scene.atlas_of(image).unwrap()).unwrap());
        model.remove_from(&mut scene);
        scene
    }

    fn choose_view(&mut self, seed: u64) {
        let halves = [[2, 3, 45, 58], [49, 0, 47, 64]].map(|area| Pass::new().viewport(Area::Pixels(area)));
        match seed % VIEWS {
            0 => {}
            SPLIT => self.scene.passes = vec![halves[0].clone(), halves[1].clone().camera(Camera::new([150, 90]))],
            2 => self.camera = self.camera.resolution([48, 32]).snap(true),
            3 => {
                let atlas = Atlas::scaled_screen_target(0.75, Format::Float).unwrap();
                let target = self.scene.add_image(atlas).unwrap();
                self.images.push(target);
                let shown = self.scene.add_group(Group::new().screen([0.5; 2]));
                self.scene.add(shown, Sprite::new(target)).unwrap();
                let eye = Perspective { distance: 70.0, pitch: 1.0, near: 3.0, ..Perspective::default() };
                let mut tilted = self.camera;
                tilted.projection = Projection::Perspective(eye);
                let world = Pass::new().except([shown]).camera(tilted).target(target);
                self.scene.passes = vec![world.effects([Effect::blur(0.7)]), Pass::new().except([self.groups[0]])];
            }
            _ => {
                self.camera = self.camera.y_up(self.rng.bool());
                self.camera.projection = Projection::Isometric;
            }
        }
    }

    /// Gives a group new settings. Every third may be a mask, and only for those before it, so that there is no cycle.
    fn regroup(&mut self, index: usize) {
        let masks = Vec::from_iter(self.groups.iter().copied().step_by(3).skip(index / 3 + 1));
        let mut group = random::full_group(&mut self.rng, SIZE, &masks);
        group.material = pick(&mut self.rng, &[None, None, None, Some(self.stack)]);
        *self.scene.edit_group(self.groups[index]).unwrap() = group;
    }

    /// A sprite of any kind, with a number of its own.
    fn sprite(&mut self) -> Sprite {
        let rng = &mut self.rng;
        let pixels = pick(rng, &[2.0, 9.0, 20.0, 45.0]);
        let mut sprite = random::sprite(rng, &self.model, SIZE, pixels).selected(rng.bool());
        sprite.material = pick(rng, &[sprite.material, None, None, Some(self.stack)]);
        self.numbered += 1;
        sprite.user(self.numbered)
    }

    /// Pushes sprites on a group's batch, removes a few, and animates one and the new figures.
    fn grow(&mut self, index: usize) {
        let batch = self.batches[index];
        for _ in 0..self.rng.usize(4..30) {
            let sprite = self.sprite();
            let at = self.scene.push(batch, sprite).unwrap();
            if sprite.light.is_none() && self.model.figures().iter().any(|figure| figure.mesh == sprite.mesh) {
                direct(&mut self.rng, skeleton(&self.model), self.scene.edit_in_batch(batch, at).unwrap());
            }
        }
        for _ in 0..3 {
            self.scene.swap_remove(batch, self.rng.usize(..self.scene.batch(batch).unwrap().len())).unwrap();
        }
        if self.rng.bool() {
            let mut sprite = self.scene.edit_in_batch(batch, 0).unwrap();
            sprite.tween_position([48.0, 32.0], 1.0).unwrap().tween_data_at(1, [1.0, 0.0, 0.0, 1.0], 1.0).unwrap();
        }
    }

    fn position(&mut self) -> Vec2 {
        Vec2::new(between(&mut self.rng, -10.0, 80.0), between(&mut self.rng, -10.0, 60.0))
    }

    /// Adds a text or label, and a ring.
    fn add_lettering(&mut self, index: usize) {
        let at = self.position();
        let (rng, font) = (&mut self.rng, self.scene.default_font().unwrap());
        let text = Text::new(font, "W").span("g@", color(rng)).size(pick(rng, &[5.0, 16.0, 40.0])).at(at);
        let text = if rng.bool() { text.outline(color(rng), 1.0) } else { text };
        self.scene.add_text(self.groups[index], &text.in_pixels(rng.bool())).unwrap();
        let ring = self.scene.shapes().unwrap().ring(between(rng, 3.0, 25.0), 2.0).at(at);
        self.scene.add(self.groups[index], ring).unwrap();
    }

    fn add_hero(&mut self, index: usize) -> SpriteId {
        let figure = self.model.figures()[0].at(self.position()).flip_x(self.rng.bool());
        let hero = self.scene.add(self.groups[index], figure).unwrap();
        let lamp = Sprite::new(self.model.art[0].0).shining(random::light(&mut self.rng, 25.0).shadows(true));
        for held in [lamp, self.sprite().at([8.0, 0.0])] {
            let held = self.scene.add(pick(&mut self.rng, &self.groups), held).unwrap();
            self.scene.attach_to_bone(held, hero, HAND).unwrap();
        }
        direct(&mut self.rng, skeleton(&self.model), self.scene.edit(hero).unwrap());
        hero
    }

    /// Makes one round of edits.
    pub fn play(&mut self) {
        let rng = &mut self.rng;
        self.scene.clock += Duration::from_millis(300);
        self.scene.lighting = Some(random::lighting(rng));
        let warm = Lut::from_fn(3, |color| color * color.x.mul_add(0.2, 0.8)).unwrap();
        let effects = [Effect::blur(0.6), Bloom::new().radius(12.0).into(), Effect::grade(warm)];
        self.scene.effects = effects.into_iter().filter(|_| rng.bool()).collect();
        self.scene.edit_mesh(rng.choice(&self.model.meshes).unwrap().0).unwrap().set(&random::mesh(rng)).unwrap();
        for _ in 0..3 {
            let [regrouped, grown, directed] = [(); 3].map(|()| self.rng.usize(..GROUPS));
            self.regroup(regrouped);
            self.grow(grown);
            direct(&mut self.rng, skeleton(&self.model), self.scene.edit(self.heroes[directed]).unwrap());
        }
        let replaced = self.rng.usize(..GROUPS);
        self.scene.remove(self.heroes[replaced]).unwrap();
        self.heroes[replaced] = self.add_hero(replaced);
    }

    /// Asks the next frame for six points and a rectangle.
    pub fn pick(&mut self) -> Vec<Picking> {
        let points = (0..6).map(|step| Pick::at([8.0 + 16.0 * step as f32, 7.0 + 9.0 * step as f32]));
        let picks = points.chain([Pick::within([20.0, 20.0], [70.0, 40.0])]);
        picks.map(|pick| self.scene.pick(pick).unwrap()).collect()
    }

    /// The numbers of the sprites that each pick has found.
    pub fn picked(&mut self, pickings: &[Picking]) -> Vec<Vec<u64>> {
        let users = |picking| Vec::from_iter(self.scene.picked(picking).unwrap().iter().map(|hit| hit.user));
        pickings.iter().map(users).collect()
    }
}

fn skeleton(model: &Model) -> &SkeletonInfo {
    &model.skeleton.as_ref().unwrap().0
}

/// Has a figure play or fade into a clip, and perhaps change its skin or override a bone or a morph.
fn direct(rng: &mut Rng, skeleton: &SkeletonInfo, mut figure: SpriteMut<'_>) {
    let play = Play::new(rng.choice(&skeleton.clips).unwrap().id).phase(rng.f32()).speed(between(rng, 0.3, 2.0));
    if rng.bool() { figure.play_clip(play) } else { figure.cross_fade(play, rng.f32()) }.unwrap();
    match rng.u8(..5) {
        0 => figure.skin(rng.choice(&skeleton.skins).unwrap().id),
        1 => figure.override_bone(ARM, BoneOverride::adding().rotation(between(rng, -3.0, 3.0)).scale([1.5, 1.0])),
        2 => figure.override_morph(0, between(rng, -2.0, 3.0)),
        _ => Ok(figure.clear_overrides()),
    }
    .unwrap();
}

/// Gives the world and the HUD hidden sprites that need every feature, so that few pipelines have to be compiled. It
/// returns the stack of materials and the image that it adds.
pub fn use_every_feature(scene: &mut Scene, model: &Model) -> (MaterialId, ImageId) {
    let outline = scene.add_material(Material::selection(Color::WHITE, 1.0)).unwrap();
    let stack = scene.add_material(Material::stack([outline, model.materials[0].0])).unwrap();
    let sprite = Sprite::new(model.art[0].0).corners([Color::WHITE; 4]).blend(Blend::Screen).in_pixels(true);
    let light = sprite.shining(LightSource::image(1.0).shadows(true));
    let sprites = [sprite.tiled([1.0, 1.0]), sprite.crop([0.0, 0.0, 0.5, 0.5]).blend(Blend::Additive), light];
    let sprites = sprites.into_iter().chain(model.figures()).map(|sprite| sprite.hidden(true));
    let group = Group::new().clip([0.0; 4]).opacity(0.5).material(stack).blocks_light(true).sun_shadows(true);
    for group in [group.layer(-9), group.screen([0.0; 2]).layer(9)] {
        let group = scene.add_group(group);
        scene.add_batch(group, sprites.clone()).unwrap();
        let font = scene.default_font().unwrap();
        scene.add_text(group, &Text::new(font, "W")).unwrap();
        let ring = scene.shapes().unwrap().ring(3.0, 2.0);
        scene.add(group, ring).unwrap();
    }
    (stack, scene.add_image(atlas(1, 1, |_, _| Color::WHITE).filter(Filter::Nearest)).unwrap())
}
