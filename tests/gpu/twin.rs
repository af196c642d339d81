//! Random edits and mistakes, made to a scene and to a plain model of it.

use crate::model::Model;
use crate::random::{self, pick};
use fastrand::Rng;
use throng::{Atlas, BatchId, Camera, Error, Format, Group, GroupId, Headless, Scene, Sprite, SpriteId};

pub const SIZE: [u32; 2] = [97, 61];

#[expect(clippy::large_enum_variant, reason = "most entries are single sprites")]
pub enum Entry {
    One(SpriteId, Sprite),
    Many(BatchId, Vec<Sprite>),
}

/// A scene, and the same edits made to plain lists.
pub struct Twin {
    pub scene: Scene,
    pub art: Model,
    pub groups: Vec<(GroupId, Group, Vec<Entry>)>,
    pub dead: Vec<SpriteId>,
    /// Sprites added, edited or removed since the last frame.
    pub touched: u64,
}

impl Twin {
    pub fn new((art, mut scene): (Model, Scene)) -> Self {
        let groups = vec![(scene.add_group(Group::new()), Group::new(), Vec::new())];
        Self { scene, art, groups, dead: Vec::new(), touched: 0 }
    }

    pub fn model(&self) -> Model {
        let sprites = |entry: &Entry| match entry {
            Entry::One(_, sprite) => vec![*sprite],
            Entry::Many(_, sprites) => sprites.clone(),
        };
        let groups = self.groups.iter().map(|(_, group, entries)| (*group, entries.iter().flat_map(sprites).collect()));
        let group_ids = self.groups.iter().map(|&(id, ..)| id).collect();
        Model { groups: groups.collect(), group_ids, ..self.art.clone() }
    }

    pub fn edit_sprites(&mut self, rng: &mut Rng, kind: u8) {
        let (scene, count) = (&mut self.scene, pick(rng, &[1, 3, 40, 300]));
        let fresh = |rng: &mut Rng| random::sprite(rng, &self.art, SIZE, 5.0);
        let which = rng.usize(..self.groups.len());
        let (group, _, entries) = &mut self.groups[which];
        self.touched += count as u64;
        match kind {
            0 | 1 => entries.extend(
                (0..count).map(|_| fresh(rng)).map(|sprite| Entry::One(scene.add(*group, sprite).unwrap(), sprite)),
            ),
            2 => {
                let sprites: Vec<_> = (1..count).map(|_| fresh(rng)).collect();
                entries.push(Entry::Many(scene.add_batch(*group, sprites.clone()).unwrap(), sprites));
            }
            3 | 4 => (0..count.min(entries.len())).for_each(|_| match entries.remove(rng.usize(..entries.len())) {
                Entry::One(id, _) => self.dead.extend(scene.remove(id).map(|()| id).ok()),
                Entry::Many(id, sprites) => {
                    self.touched += scene.remove_batch(id).map(|()| sprites.len() as u64).unwrap()
                }
            }),
            _ => (0..count.min(entries.len())).for_each(|_| {
                let (index, new) = (rng.usize(..entries.len()), fresh(rng));
                self.touched += edit(scene, &mut entries[index], new, self.art.full, rng);
            }),
        }
    }

    /// Pushes sprites on some batches, and removes some from within them.
    pub fn resize_batches(&mut self, rng: &mut Rng) {
        for entry in self.groups.iter_mut().flat_map(|(.., entries)| entries) {
            let Entry::Many(batch, sprites) = entry else { continue };
            for _ in 0..pick(rng, &[0, 1, 40]) {
                if sprites.is_empty() || rng.u8(..3) > 0 {
                    sprites.push(random::sprite(rng, &self.art, SIZE, 5.0));
                    self.scene.push(*batch, sprites[sprites.len() - 1]).unwrap();
                } else {
                    let index = rng.usize(..sprites.len());
                    assert_eq!(self.scene.swap_remove(*batch, index).unwrap(), sprites.swap_remove(index));
                }
            }
        }
    }

    /// Gives one of the meshes another shape, and the scene another lighting.
    pub fn edit_art(&mut self, rng: &mut Rng) {
        let (id, mesh) = rng.choice(&mut self.art.meshes).unwrap();
        *mesh = random::mesh(rng);
        self.scene.edit_mesh(*id).unwrap().set(mesh).unwrap();
        self.art.lighting = Some(random::lighting(rng));
        self.scene.lighting = self.art.lighting.clone();
    }

    pub fn edit_groups(&mut self, rng: &mut Rng) {
        let which = rng.usize(..self.groups.len());
        let group = if self.art.full {
            // A mask is an earlier group, so that there is no cycle.
            random::full_group(rng, SIZE, &Vec::from_iter(self.groups[..which.min(3)].iter().map(|&(id, ..)| id)))
        } else if self.art.rich {
            random::rich_group(rng, SIZE)
        } else {
            random::group(rng)
        };
        match rng.u8(..5) {
            0 => self.groups.push((self.scene.add_group(group), group, Vec::new())),
            1 if self.groups.len() > 1 => {
                let (id, _, entries) = self.groups.remove(which);
                self.scene.remove_group(id).unwrap();
                for (user, settings, _) in self.groups.iter_mut().filter(|(_, settings, _)| settings.mask == Some(id)) {
                    (self.scene.edit_group(*user).unwrap().mask, settings.mask) = (None, None);
                }
                self.dead.extend(
                    entries.iter().filter_map(|entry| if let Entry::One(id, _) = entry { Some(*id) } else { None }),
                );
            }
            2 => self.scene.reserve(self.groups[which].0, rng.usize(..5000)).unwrap(),
            3 => {
                let Some(index) = self.groups[0].2.iter().position(|entry| matches!(entry, Entry::One(..))) else {
                    return;
                };
                let entry @ Entry::One(id, _) = self.groups[0].2.remove(index) else { unreachable!() };
                self.scene.regroup(id, self.groups[which].0).unwrap();
                self.groups[which].2.push(entry);
                self.touched += 2;
            }
            _ => (*self.scene.edit_group(self.groups[which].0).unwrap(), self.groups[which].1) = (group, group),
        }
    }

    /// Each of these fails, and must change nothing.
    pub fn make_mistakes(&mut self, rng: &mut Rng, rig: &mut Headless) {
        for &id in self.dead.iter().rev().take(20) {
            assert!(matches!(
                (self.scene.remove(id), self.scene.edit(id).err()),
                (Err(Error::Stale(_)), Some(Error::Stale(_)))
            ));
        }
        let unknown = Sprite::new(bytemuck::Zeroable::zeroed());
        let sprites = (0..70).map(|_| random::sprite(rng, &self.art, SIZE, 50.0)).chain([unknown]);
        assert!(matches!(self.scene.add_batch(self.groups[0].0, sprites), Err(Error::UnknownImage(_))));
        assert!(rig.draw(&mut self.scene, &Camera::new(SIZE).zoom(f32::NAN)).is_err());
    }

    /// Fails a frame halfway through its recording.
    pub fn fail_a_frame(&mut self, rig: &mut Headless) {
        let too_wide =
            self.scene.add_atlas(Atlas::target([rig.gpu().info().max_image + 1, 1], Format::Rgba8).unwrap()).unwrap();
        assert!(rig.draw(&mut self.scene, &Camera::new(SIZE)).is_err());
        self.scene.remove_atlas(too_wide).unwrap();
    }
}

/// Gives an entry some of `new`'s values, and returns how many sprites that touched.
fn edit(scene: &mut Scene, entry: &mut Entry, new: Sprite, is_full: bool, rng: &mut Rng) -> u64 {
    match entry {
        Entry::One(id, old) => {
            assert_eq!(scene.get(*id).unwrap(), *old);
            let mut live = scene.edit(*id).unwrap();
            *old = match rng.u8(..if is_full { 7 } else { 5 }) {
                0 => live.set(new).map(|_| new).unwrap(),
                1 => (live.at(new.position), old.at(new.position)).1,
                2 => (live.tint(new.tint).depth(new.depth), old.tint(new.tint).depth(new.depth)).1,
                3 => (live.rotation(new.rotation).height(new.height), old.rotation(new.rotation).height(new.height)).1,
                5 => {
                    live.light(new.light).unwrap().lit(new.lit).sun_shadow(new.sun_shadow);
                    let mut edited = old.lit(new.lit).sun_shadow(new.sun_shadow);
                    edited.light = new.light;
                    edited
                }
                6 => {
                    live.mesh(new.mesh).unwrap();
                    let mut edited = *old;
                    edited.mesh = new.mesh;
                    edited
                }
                _ => {
                    (
                        live.hidden(new.hidden).flip_x(new.flip_x).blend(new.blend),
                        old.hidden(new.hidden).flip_x(new.flip_x).blend(new.blend),
                    )
                        .1
                }
            };
            0
        }
        Entry::Many(id, old) => {
            let start = rng.usize(..=old.len());
            let range = start..rng.usize(start..=old.len());
            let mut batch = scene.edit_batch(*id).unwrap();
            for (live, old) in batch.range(range.clone()).unwrap().positions().iter_mut().zip(&mut old[range.clone()]) {
                *live += 1.25;
                old.position += 1.25;
            }
            if let Some(old) = old.get_mut(start) {
                *old = batch.sprite(start).unwrap().set(new).map(|_| new).unwrap();
            }
            range.len() as u64
        }
    }
}
