//! Culling by blocks finds the same sprites as testing each one, whatever is done to the scene.

use crate::model::Model;
use crate::random::{self, between, pick};
use crate::rig::{Rig, assert_same};
use fastrand::Rng;
use std::time::Duration;
use throng::testing::Overrides;
use throng::{
    BatchId, Camera, Compute, Culling, Curve, Ease, Emitter, Field, Flipbook, FlipbookId, GroupId, ImageId, Material,
    MaterialId, NodeId, Pass, Scene, Spawn, Sprite, SpriteId, StepShader, Tween, Vec2,
};

const SIZE: [u32; 2] = [160, 120];
/// Sprites lie up to this far from the origin, so that most are well out of view.
const SPREAD: f32 = 900.0;

/// A world much larger than the view. Two that are made from one seed go through the same changes.
struct World {
    rng: Rng,
    art: Model,
    scene: Scene,
    camera: Camera,
    groups: Vec<GroupId>,
    /// One for each group.
    batches: Vec<BatchId>,
    sprites: Vec<SpriteId>,
    node: NodeId,
    flipbook: FlipbookId,
    material: MaterialId,
    /// An image that is removed and replaced while sprites show it.
    passing_image: ImageId,
    emitter: Option<BatchId>,
}

impl World {
    /// Each group starts with a batch of this many sprites, in runs that lie together as a map's tiles do.
    fn new(seed: u64, batch_len: usize, meshes: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (mut art, mut scene) = random::rich_art(&mut rng);
        art.add_meshes(&mut scene, (0..meshes).map(|_| random::mesh(&mut rng)));
        let frames = Vec::from_iter(art.art.iter().map(|(image, _)| *image));
        let mut world = Self {
            camera: Camera::new(SIZE),
            groups: Vec::from_iter((0..3).map(|_| scene.add_group(random::rich_group(&mut rng, SIZE)))),
            batches: Vec::new(),
            sprites: Vec::new(),
            node: scene.add_node([0.0; 2]).unwrap(),
            flipbook: scene.add_flipbook(Flipbook::at_rate(&frames, 7.0)).unwrap(),
            material: scene.add_material(Material::outline(throng::Color::WHITE, 1.0)).unwrap(),
            passing_image: random::art(&mut rng).add_to(&mut scene),
            emitter: None,
            rng,
            art,
            scene,
        };
        for group in world.groups.clone() {
            let mut center = Vec2::ZERO;
            let sprites = Vec::from_iter((0..batch_len).map(|index| {
                center = if index % 40 == 0 { world.point() } else { center };
                world.sprite(12.0).at(center + world.point() / 40.0)
            }));
            world.batches.push(world.scene.add_batch(group, sprites).unwrap());
        }
        // One sprite keeps every shader feature in use, so that few pipelines have to be compiled.
        let hidden = world.sprite(1.0).hidden(true).tiled([1.0; 2]).corners([throng::Color::WHITE; 4]);
        let features = world.scene.add_group(throng::Group::new().clip([0.0; 4]).order(throng::Order::View));
        world.scene.add(features, hidden.blend(throng::Blend::Screen).material(world.material)).unwrap();
        world
    }

    fn point(&mut self) -> Vec2 {
        let spread = pick(&mut self.rng, &[SPREAD, SPREAD / 4.0]);
        Vec2::from([(); 2].map(|()| between(&mut self.rng, -spread, spread)))
    }

    fn sprite(&mut self, pixels: f32) -> Sprite {
        let pixels = pick(&mut self.rng, &[pixels, pixels, 12.0]);
        random::sprite(&mut self.rng, &self.art, SIZE, pixels).at(self.point())
    }

    fn tween(&mut self) -> Tween {
        let ease = pick(&mut self.rng, &[Ease::Linear, Ease::Out(Curve::Elastic), Ease::In(Curve::Back)]);
        let tween = Tween::new(between(&mut self.rng, 0.3, 1.5)).ease(ease);
        if self.rng.bool() { tween.forever().yoyo(true) } else { tween }
    }

    /// Gives one sprite another way of reaching into the view from afar, or of leaving it.
    fn change_sprite(&mut self, may_animate: bool) {
        let (point, fresh, tween) = (self.point(), self.sprite(300.0), self.tween());
        let Self { rng, scene, .. } = self;
        let which = rng.usize(..self.batches.len());
        let index = rng.usize(..scene.batch(self.batches[which]).unwrap().len());
        let old = scene.batch(self.batches[which]).unwrap().get(index).unwrap();
        let mut sprite = scene.edit_in_batch(self.batches[which], index).unwrap();
        // The first group is never animated.
        let changed = match rng.u8(..if may_animate && which > 0 { 15 } else { 10 }) {
            0 | 1 => Ok(sprite.at(point)),
            2 => sprite.set(fresh),
            3 => Ok(sprite.height(point.x)),
            4 => Ok(sprite.hidden(!old.hidden)),
            5 => sprite.set(old.pivot(point / 30.0)),
            6 => sprite.set(Sprite::new(self.passing_image).at(point).scale(9.0)),
            7 => sprite.set(fresh.material(self.material)),
            8 => Ok(sprite.at(pick(rng, &[Vec2::NAN, Vec2::splat(3e38), Vec2::X * 2e9]))),
            9 => Ok(sprite.scale_xy(old.scale * pick(rng, &[0.0, 3.0]))),
            10 | 11 => sprite.tween_position(point, tween),
            12 => sprite.tween_scale(old.scale * 25.0, tween),
            13 => sprite.play(self.flipbook),
            _ => Ok(sprite.launch(point, point.perp())),
        };
        // An edit of a sprite that has been made invalid may be refused, and then is in both worlds.
        drop(changed);
    }

    /// Changes the groups, the tables, or many sprites at once.
    fn change_world(&mut self, steps: &StepShader) {
        let (point, fresh) = (self.point(), self.sprite(40.0));
        let which = self.rng.usize(..self.groups.len());
        let (group, batch) = (self.groups[which], self.batches[which]);
        match self.rng.u8(..13) {
            0 => *self.scene.edit_group(group).unwrap() = random::rich_group(&mut self.rng, SIZE),
            1 => self.scene.edit_batch(batch).unwrap().positions().iter_mut().for_each(|at| *at = at.perp()),
            2 => self.scene.edit_batch(batch).unwrap().poses().iter_mut().for_each(|pose| pose.height = point.x / 4.0),
            3 => {
                for _ in 0..self.scene.batch(batch).unwrap().len() / 2 {
                    let sprite = self.sprite(12.0);
                    self.sprites.push(self.scene.add(group, sprite).unwrap());
                }
            }
            // This leaves enough holes for a defragmentation.
            4 => self.sprites.drain(..).for_each(|id| self.scene.remove(id).unwrap()),
            5 => {
                self.scene.remove_atlas(self.scene.atlas_of(self.passing_image).unwrap()).unwrap();
                self.passing_image = random::art(&mut self.rng).add_to(&mut self.scene);
            }
            6 => self.scene.edit_material(self.material).unwrap().margin = point.x.abs() / 4.0,
            7 => {
                self.sprites.push(self.scene.add(self.groups[2], fresh).unwrap());
                self.scene.attach(self.sprites[self.sprites.len() - 1], self.node).unwrap();
            }
            8 => {
                let emitter = Emitter::stream(fresh, 30.0).spawn(Spawn::Disc(point.x.abs())).life([0.5, 1.5]);
                let emitter = emitter.speed([0.0, point.y.abs()]).gravity(self.point()).sizes([1.0, 6.0]);
                let emitter = if self.rng.bool() { emitter.flipbook(self.flipbook) } else { emitter };
                self.emitter.inspect(|&old| self.scene.remove_batch(old).unwrap());
                self.emitter = Some(self.scene.add_emitter(self.groups[1], &emitter).unwrap());
            }
            9 if self.scene.has_compute() => self.batches.iter().for_each(|&batch| _ = self.scene.stop_compute(batch)),
            9 => {
                let compute = Compute::new(steps.clone(), [pick(&mut self.rng, &[Field::Position, Field::Height])]);
                self.scene.start_compute(batch, compute, |_| Default::default()).unwrap();
            }
            10 => {
                let other = Pass::new().camera(Camera::new(SIZE).zoom(0.3));
                self.scene.passes = if self.rng.bool() { vec![other, Pass::new()] } else { Vec::new() };
            }
            _ => self.camera = random::rich_camera(&mut self.rng, SIZE),
        }
    }

    /// Stretches a mesh towards the view from afar, or replaces it and leaves its sprites invalid.
    fn change_mesh(&mut self) {
        let (point, fresh, which) =
            (self.point(), random::mesh(&mut self.rng), self.rng.usize(..self.art.meshes.len()));
        let (id, _) = &mut self.art.meshes[which];
        match self.rng.u8(..12) {
            0 => {
                self.scene.remove_mesh(*id).unwrap();
                *id = self.scene.add_mesh(&fresh).unwrap();
            }
            1..=3 => _ = self.scene.edit_mesh(*id).unwrap().positions(0, &[point]).unwrap(),
            _ => _ = self.scene.edit_mesh(*id).unwrap().set(&fresh).unwrap(),
        }
    }

    fn advance(&mut self, steps: &StepShader, frame: u32, frames_per_change: u32) {
        self.scene.clock += Duration::from_millis(70);
        (0..12).for_each(|_| self.change_sprite(frame > 3));
        if !self.art.meshes.is_empty() {
            self.change_mesh();
        }
        if frame.is_multiple_of(frames_per_change) {
            self.change_world(steps);
        }
        let (center, node, once) = (self.point(), self.point(), self.sprite(30.0));
        self.camera.center = (center / 2.0).into();
        self.scene.edit_node(self.node).unwrap().at(node);
        if self.rng.bool() {
            self.scene.add_once(self.groups[0], once.at(center / 2.0)).unwrap();
        }
    }
}

/// Draws twin worlds, one with blocks and one without, and compares every frame.
fn compare(
    force_blocks: Option<bool>,
    seeds: u64,
    batch_len: usize,
    frames: u32,
    frames_per_change: u32,
    meshes: usize,
) {
    let glsl = "void update(inout Agent a) { a.position = a.position * 0.99 + 3.0; a.height += 6.0; }";
    let steps = StepShader::new("drift", glsl).unwrap();
    let mut rigs = [force_blocks, Some(false)]
        .map(|force_blocks| Rig::overridden(Overrides { force_blocks, ..Default::default() }, SIZE));
    let (mut visible, mut invalid, mut frames_with_blocks) = (0, 0, 0);
    for seed in 0..seeds {
        let mut worlds = [(); 2].map(|()| World::new(seed, batch_len, meshes));
        for frame in 0..frames {
            let culling = if frame % 11 == 10 { Culling::Off } else { Culling::View };
            let [(picture, counters), (wanted_picture, wanted)] = [0, 1].map(|twin| {
                let (rig, world) = (&mut rigs[twin], &mut worlds[twin]);
                world.advance(&steps, frame, frames_per_change);
                (rig.shot(&mut world.scene, &world.camera, culling), rig.counters())
            });
            let place = format!("seed {seed}, frame {frame}, {:?}", worlds[0].camera);
            assert_eq!([counters.visible, counters.invalid], [wanted.visible, wanted.invalid], "{place}");
            assert_same(&picture, &wanted_picture);
            visible += wanted.visible;
            invalid += wanted.invalid;
            frames_with_blocks += u64::from(counters.buffer_bytes != wanted.buffer_bytes);
        }
    }
    assert!(visible > 1000 && invalid > 100 && frames_with_blocks > seeds * u64::from(frames) / 2);
}

#[test]
fn blocks_that_follow_every_edit_never_go_stale() {
    compare(Some(true), 12, 200, 50, 2, 0);
}

#[test]
fn blocks_follow_meshes_that_grow_and_go() {
    compare(Some(true), 3, 200, 30, 9, 6);
}

#[test]
fn large_groups_give_up_and_regain_their_blocks_without_losing_a_sprite() {
    compare(None, 2, 4200, 110, 5, 0);
}
