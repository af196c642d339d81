//! Meshes and their counts, against plain lists.

use super::*;
use crate::scene::{BatchId, Color, Group, GroupId, Scene, Sprite, SpriteId};
use fastrand::Rng;

fn random_mesh(rng: &mut Rng) -> Mesh {
    let count = *rng.choice(&[0, 3, 4, 9, 40, 700, 5000]).unwrap();
    let points = Vec::from_iter((0..count).map(|_| Vec2::new(rng.f32(), rng.f32()) * 20.0 - 10.0));
    let triangles = Vec::from_iter((0..rng.u32(..=count * 2)).map(|_| [(); 3].map(|()| rng.u32(..count))));
    let (mut mesh, color) = (Mesh::covering(&points, triangles), if rng.bool() { Color::WHITE } else { Color::BLACK });
    mesh.paint(|_| color);
    mesh
}

/// A scene that is edited at random, with what its meshes should be.
struct World {
    scene: Scene,
    plain: Sprite,
    meshes: Vec<(MeshId, Mesh)>,
    /// Each group, and a batch in it.
    groups: Vec<(GroupId, BatchId)>,
    sprites: Vec<SpriteId>,
}

impl World {
    fn edit(&mut self, rng: &mut Rng) -> Result<()> {
        let Self { scene, meshes, groups, sprites, .. } = self;
        let sprite = Sprite { mesh: rng.choice(&*meshes).filter(|_| rng.u8(..4) > 0).map(|(id, _)| *id), ..self.plain };
        let (group, batch) = groups[rng.usize(..groups.len())];
        sprites.retain(|&id| scene.contains(id));
        match (rng.u8(..14), rng.choice(&*sprites).copied(), rng.choice(0..meshes.len())) {
            (0, ..) => {
                let mesh = random_mesh(rng);
                meshes.push((scene.add_mesh(&mesh)?, mesh));
            }
            (1, _, Some(index)) => scene.remove_mesh(meshes.swap_remove(index).0)?,
            (2, _, Some(index)) => {
                meshes[index].1 = random_mesh(rng);
                scene.edit_mesh(meshes[index].0)?.set(&meshes[index].1)?;
            }
            (3, Some(id), _) => scene.remove(id)?,
            (4, Some(id), _) => _ = scene.edit(id)?.set(sprite)?,
            (5, Some(id), _) => _ = scene.edit(id)?.mesh(sprite.mesh)?,
            (6, Some(id), _) => scene.regroup(id, group)?,
            (7, ..) => scene.add_once(group, sprite)?,
            (8, ..) => _ = scene.push(batch, sprite)?,
            (9, ..) if !scene.batch(batch)?.is_empty() => _ = scene.swap_remove(batch, 0)?,
            (10, ..) => assert!(scene.add_batch(group, [sprite, Sprite::new(bytemuck::Zeroable::zeroed())]).is_err()),
            (11, ..) if rng.u8(..20) == 0 => {
                scene.remove_group(group)?;
                groups.retain(|&(other, _)| other != group);
                let group = scene.add_group(Group::new());
                groups.push((group, scene.add_batch(group, [sprite; 70])?));
            }
            _ => sprites.push(scene.add(group, sprite)?),
        }
        Ok(())
    }

    fn check(&mut self) {
        let Self { scene, meshes, groups, .. } = self;
        scene.count_meshes();
        for (id, mesh) in &*meshes {
            assert_eq!(scene.mesh(*id).unwrap(), *mesh);
            let MeshRecord { bounds: [left, top, right, bottom], reach, .. } = *scene.meshes.record(*id).unwrap();
            let is_bounded =
                |at: Vec2| at.clamp([left, top].into(), [right, bottom].into()) == at && at.length() <= reach;
            assert!(mesh.vertices.iter().all(|vertex| is_bounded(vertex.position)));
        }
        for &(group, _) in &*groups {
            let needs = Vec::from_iter(scene.sprites(group).unwrap().filter_map(|it| scene.meshes.needs(it.mesh?)));
            let pieces = needs.iter().map(|needs| u64::from(needs.pieces)).sum();
            let features = needs.iter().fold(0, |all, needs| all | needs.features);
            let uses = scene.groups.slab[group.index()].columns.mesh_uses.as_ref();
            assert_eq!(uses.map_or((0, 0), |uses| (uses.pieces, uses.features())), (pieces, features));
        }
    }
}

#[test]
fn tables_and_counts_follow_every_edit_and_memory_comes_back() {
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::new());
    let plain = scene.shapes().unwrap().rect(Vec2::ONE);
    let groups = [(); 3].map(|()| scene.add_group(Group::new()));
    let groups = groups.map(|group| (group, scene.add_batch(group, []).unwrap())).into();
    let mut world = World { scene, plain, meshes: Vec::new(), groups, sprites: Vec::new() };
    for _ in 0..400 {
        (0..rng.u8(..12)).for_each(|_| world.edit(rng).unwrap());
        world.check();
        world.scene.groups.clear_changes();
        world.scene.remove_all_once();
    }
    world.meshes.drain(..).for_each(|(id, _)| world.scene.remove_mesh(id).unwrap());
    world.check();
    assert!(world.scene.meshes.vertices.table.len() < 4096 && world.scene.meshes.triangles.table.len() < 4096);
}

#[test]
fn a_mesh_that_keeps_growing_seldom_reshapes_its_groups_and_never_others() {
    let mut scene = Scene::new();
    let plain = scene.shapes().unwrap().rect(Vec2::ONE);
    let [(growing, own), (_, other)] = [(); 2].map(|()| {
        let (mesh, group) = (scene.add_mesh(&Mesh::grid([2.0; 2], [1; 2])).unwrap(), scene.add_group(Group::new()));
        scene.add(group, plain.mesh(mesh)).unwrap();
        (mesh, group)
    });
    let mut reshapes = [0; 2];
    for frame in 0..1000 {
        scene.edit_mesh(growing).unwrap().positions(3, &[Vec2::new(1.0 + frame as f32, 1.0)]).unwrap();
        scene.count_meshes();
        for (count, group) in reshapes.iter_mut().zip([own, other]) {
            *count += u32::from(scene.groups.slab[group.index()].columns.mesh_uses.as_ref().unwrap().are_reshaped);
        }
        scene.groups.clear_changes();
    }
    assert_eq!(reshapes, [10, 0]);
}

#[test]
fn a_strip_keeps_its_width_round_bends_and_through_repeated_points() {
    let points = [[0.0, 0.0], [0.0, 0.0], [10.0, 0.0], [10.0, 0.0], [10.0, 30.0], [10.0, 20.0]].map(Vec2::from);
    let tops = [[0.0, -1.0], [0.0, -1.0], [11.0, -1.0], [11.0, -1.0], [11.0, 30.0], [9.0, 20.0]].map(Vec2::from);
    let strip = Mesh::strip(&points, 2.0);
    assert_eq!((strip.vertices.len(), strip.triangles.len()), (12, 10));
    for (index, (pair, along)) in strip.vertices.chunks(2).zip([0.0, 0.0, 0.2, 0.2, 0.8, 1.0]).enumerate() {
        assert!(pair[0].position.abs_diff_eq(tops[index], 1e-5), "{pair:?}");
        assert!(pair[0].position.midpoint(pair[1].position).abs_diff_eq(points[index], 1e-5));
        assert_eq!([pair[0].uv, pair[1].uv], [Vec2::new(along, 0.0), Vec2::new(along, 1.0)]);
    }
    for points in [&[][..], &[Vec2::ONE], &[Vec2::ONE; 3]] {
        assert!(Scene::new().add_mesh(&Mesh::strip(points, 2.0)).is_ok());
    }
}

#[test]
fn a_wrong_mesh_or_edit_is_refused_with_its_cause_and_changes_nothing() {
    let (mut scene, grid) = (Scene::new(), Mesh::grid([4.0; 2], [1; 2]));
    let id = scene.add_mesh(&grid).unwrap();
    let mut mesh = scene.edit_mesh(id).unwrap();
    let vast = Mesh::new(vec![grid.vertices[0]; 65_537], []);
    for (result, cause) in [
        (mesh.positions(1, &[Vec2::ONE, Vec2::NAN]).map(drop), "the position of vertex 2 is [NaN, NaN]"),
        (mesh.uvs(0, &[Vec2::INFINITY]).map(drop), "the uv of vertex 0 is [inf, inf]"),
        (mesh.colors(3, &[Color::BLACK; 2]).map(drop), "3..5 is out of range in a mesh of 4 vertices"),
        (mesh.set(&Mesh::new(grid.vertices.clone(), [[0; 3], [0, 4, 1]])).map(drop), "triangle 1 names vertex 4"),
        (mesh.set(&vast).map(drop), "too many vertices in a mesh"),
    ] {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{result:?}");
    }
    assert_eq!(scene.mesh(id).unwrap(), grid);

    scene.remove_mesh(id).unwrap();
    assert_ne!(scene.add_mesh(&grid).unwrap(), id);
    let (group, sprite) = (scene.add_group(Group::new()), scene.shapes().unwrap().rect(Vec2::ONE));
    for result in [scene.remove_mesh(id), scene.edit_mesh(id).map(drop), scene.add(group, sprite.mesh(id)).map(drop)] {
        assert!(matches!(result, Err(Error::Stale("mesh"))));
    }
}
