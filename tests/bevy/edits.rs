//! The scene follows every change of an entity in the same frame, and is sent nothing else.

use crate::art::{self, BLOB, SHEET};
use crate::rig::{self, Rig, Tag, Twins, assert_alike, tagged};
use bevy_camera::visibility::{RenderLayers, Visibility};
use bevy_camera::{Camera, ClearColorConfig, Viewport};
use bevy_color::Color;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, UVec2, Vec2, Vec3};
use bevy_sprite::{Anchor, Sprite};
use bevy_transform::components::Transform;
use fastrand::Rng;
use throng::bevy::{ThrongBatch, ThrongSprite};

const TAGS: u32 = 24;

fn random_sprite(rng: &mut Rng) -> Sprite {
    let sprite =
        if rng.bool() { Sprite::from_image(BLOB) } else { Sprite::from_atlas_image(SHEET, art::frame(rng.usize(..4))) };
    let color = Color::srgba_u8(rng.u8(128..), rng.u8(128..), 255, if rng.bool() { 255 } else { rng.u8(100..) });
    Sprite { color, flip_x: rng.bool(), ..sprite }
}

fn random_transform(rng: &mut Rng) -> Transform {
    let position = Vec3::new(rng.f32() * 150.0 - 75.0, rng.f32() * 100.0 - 50.0, rng.f32() * 20.0 - 10.0);
    Transform::from_translation(position).with_scale(Vec3::splat(1.5))
}

/// The first four entities may be parents, and the others their children.
fn random_edit(world: &mut World, rng: &mut Rng) {
    let tag = Tag(rng.u32(..TAGS));
    let (parent, is_parent) = (tagged(world, Tag(rng.u32(..4))).id(), tag.0 < 4);
    let mut entity = tagged(world, tag);
    if entity.take::<Disabled>().is_some() {
        // Bevy misses the changes that are made to an entity while it is disabled.
        return;
    }
    let mut transform = entity.get_mut::<Transform>().unwrap();
    match rng.u32(..13) {
        0 | 1 => transform.translation += Vec3::new(rng.f32() - 0.5, rng.f32() - 0.5, 0.0) * 20.0,
        2 => transform.rotation = Quat::from_rotation_z(rng.f32() * 7.0),
        3 => transform.scale = Vec3::new(1.0 + rng.f32(), if rng.bool() { -1.2 } else { 1.6 }, 1.0),
        4 => transform.translation.z = rng.f32() * 20.0 - 10.0,
        5 => _ = entity.insert(random_sprite(rng)),
        6 => _ = entity.insert(Anchor(Vec2::new(rng.f32(), rng.f32()) - 0.5)),
        7 => {
            _ = entity.insert(
                [Visibility::Hidden, Visibility::Inherited, Visibility::Inherited, Visibility::Visible][rng.usize(..4)],
            )
        }
        8 if entity.contains::<RenderLayers>() => _ = entity.remove::<RenderLayers>(),
        8 => _ = entity.insert(RenderLayers::layer(1)),
        9 if entity.contains::<ChildOf>() => _ = entity.remove::<ChildOf>(),
        9 if !is_parent => _ = entity.insert((ChildOf(parent), Transform::from_xyz(9.0, -5.0, rng.f32()))),
        10 if !is_parent => {
            entity.despawn();
            world.spawn((tag, random_sprite(rng), random_transform(rng)));
        }
        11 => _ = entity.remove::<(Sprite, ThrongSprite)>(),
        _ => _ = entity.insert(random_transform(rng)),
    }
}

#[test]
fn random_edits_show_in_their_frame_as_they_do_with_bevys_sprites() {
    let mut twins = Twins::new();
    twins.edit(|world| {
        let rng = &mut Rng::with_seed(1);
        (0..TAGS).for_each(|tag| _ = world.spawn((Tag(tag), random_sprite(rng), random_transform(rng))));
        let viewport = Some(Viewport { physical_size: UVec2::new(80, 60), ..Default::default() });
        world.spawn((
            rig::camera(),
            Camera { order: 1, viewport, clear_color: ClearColorConfig::None, ..Default::default() },
            RenderLayers::from_layers(&[0, 1]),
        ));
    });
    // Empty batches cut the entities apart as they come, move and go.
    let mut cutters = Vec::new();
    for step in 0..40 {
        twins.edit(|world| {
            let rng = &mut Rng::with_seed(step);
            (0..4).for_each(|_| random_edit(world, rng));
        });
        let (world, mut rng) = (twins.ours.world(), Rng::with_seed(step + 100));
        match rng.u32(..4) {
            0 => cutters.push(world.spawn((ThrongBatch::default(), random_transform(&mut rng))).id()),
            1 => cutters.pop().into_iter().for_each(|cutter| _ = world.despawn(cutter)),
            _ => cutters
                .first()
                .into_iter()
                .for_each(|&cutter| _ = world.entity_mut(cutter).insert(random_transform(&mut rng))),
        }
        twins.compare_again("random edits");
    }
}

#[test]
fn an_entity_can_be_disabled_cloned_and_handed_back_to_bevy() {
    let mut rig = Rig::new();
    let empty = rig.picture();
    let entity = rig.world().spawn((ThrongSprite::from_image(BLOB), Transform::from_scale(Vec3::splat(4.0)))).id();
    let shown = rig.picture();
    rig.world().entity_mut(entity).insert(Disabled);
    assert!(rig.picture() == empty && shown != empty && rig.scene().is_empty());
    rig.world().entity_mut(entity).remove::<Disabled>();
    assert!(rig.picture() == shown);

    let clone = rig.world().entity_mut(entity).clone_and_spawn();
    rig.run(1);
    assert_eq!(rig.scene().len(), 2);
    rig.world().despawn(entity);
    assert!(rig.picture() == shown);

    rig.world().entity_mut(clone).remove::<ThrongSprite>().insert(Sprite::from_image(BLOB));
    rig.run(1);
    assert_alike("handed back", &rig.picture(), &shown);
    assert!(rig.scene().groups().is_empty());
}

#[test]
fn of_many_entities_only_the_changes_are_sent() {
    // That is over one wave of runs, and so takes several threads.
    const COUNT: usize = 70_000;
    let mut rig = Rig::new();
    let place = |i: usize| Transform::from_xyz((i % 300) as f32 * 20.0, (i / 300) as f32 * 20.0, 0.0);
    let entities =
        Vec::from_iter(rig.world().spawn_batch((0..COUNT).map(|i| (ThrongSprite::from_image(BLOB), place(i)))));
    rig.run(2);
    let still = rig.upload();
    assert!(still < 4096, "{still}");
    for &entity in entities.iter().step_by(7000) {
        rig.world().get_mut::<Transform>(entity).unwrap().translation.x += 1.0;
        rig.world().get_mut::<ThrongSprite>(entity).unwrap().color = Color::BLACK;
    }
    let few = rig.upload();
    assert!((still + 1..still + 1000).contains(&few), "{few}");

    let world = rig.world();
    for mut transform in world.query_filtered::<&mut Transform, With<ThrongSprite>>().iter_mut(world) {
        transform.translation.y += 3.0;
    }
    let all = rig.upload() as usize;
    assert!((COUNT * 8..COUNT * 9).contains(&all), "{all}");
    let scene = rig.world().resource::<throng::bevy::ThrongScene>();
    let sprites = scene.groups().into_iter().flat_map(|group| scene.sprites(group).unwrap());
    let found = Vec::from_iter(
        sprites.map(|sprite| (Entity::from_bits(sprite.user), throng::bevy::from_scene(sprite.position))),
    );
    assert_eq!(found.len(), COUNT);
    assert!(
        found
            .iter()
            .all(|&(entity, at)| rig.app.world().get::<Transform>(entity).unwrap().translation.truncate() == at)
    );
    assert!(rig.status().cpu_time() > rig.status().sync_time);
}

#[test]
fn y_sorting_orders_by_the_whole_part_of_z_and_then_from_the_top() {
    let mut twins = Twins::new();
    let places = |seed| {
        let mut rng = Rng::with_seed(seed);
        (0..TAGS)
            .map(move |tag| (Tag(tag), (random_transform(&mut rng).translation * 0.6).with_z(rng.i32(-1..2) as f32)))
    };
    twins.edit(|world| {
        let rng = &mut Rng::with_seed(2);
        (0..TAGS)
            .for_each(|tag| _ = world.spawn((Tag(tag), random_sprite(rng), Transform::from_scale(Vec3::splat(2.0)))));
    });
    twins.ours.run(1);
    twins.ours.settings().y_sort = true;
    for seed in 0..3 {
        for (tag, place) in places(seed) {
            tagged(twins.ours.world(), tag).get_mut::<Transform>().unwrap().translation = place;
            tagged(twins.bevys.world(), tag).get_mut::<Transform>().unwrap().translation =
                place.with_z(place.z - place.y / 100.0);
        }
        twins.compare("y-sorting");
    }
}
