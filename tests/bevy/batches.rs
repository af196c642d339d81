//! A batch looks as Bevy's sprites do when they are children of its entity.

use crate::art::{self, BLOB, LAYOUT, SHEET};
use crate::rig::{Rig, Tag, Twins, tagged};
use bevy_camera::visibility::{RenderLayers, Visibility};
use bevy_color::Color;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_sprite::{Anchor, Sprite};
use bevy_transform::components::Transform;
use throng::bevy::{BatchSprite, ThrongBatch};

const BATCH: Tag = Tag(0);

fn sprite(i: u32) -> BatchSprite {
    let position = Vec2::from_angle(i as f32 * 2.4) * (i as f32).sqrt() * 9.0;
    let color = Color::hsla(i as f32 * 40.0 % 360.0, 0.6, 0.8, 1.0 - (i % 3) as f32 * 0.2).into();
    BatchSprite { position, rotation: i as f32, scale: Vec2::new(1.4, 1.0 + (i % 2) as f32), color, frame: i % 4 }
}

/// Edits the batch, gives Bevy's twin a child for each of its sprites, and compares the two.
#[track_caller]
fn check(twins: &mut Twins, name: &str, edit: impl FnOnce(&mut ThrongBatch)) {
    let y_sort = twins.ours.settings().y_sort;
    let mut entity = tagged(twins.ours.world(), BATCH);
    edit(&mut entity.get_mut().unwrap());
    let (batch, anchor) = (entity.get::<ThrongBatch>().unwrap(), *entity.get::<Anchor>().unwrap());
    let layers = entity.get::<RenderLayers>().cloned().unwrap_or_default();
    let mut parent = tagged(twins.bevys.world(), BATCH);
    parent.despawn_children();
    for (index, own) in (0..batch.len()).map(|index| (index, batch.get(index).unwrap())) {
        let throng::Color { r, g, b, a } = own.color;
        let texture_atlas = batch.layout.as_ref().map(|_| art::frame(own.frame as usize));
        let sprite =
            Sprite { color: Color::srgba_u8(r, g, b, a), texture_atlas, ..Sprite::from_image(batch.image.clone()) };
        let translation = own.position.extend(if y_sort { -own.position.y } else { index as f32 } / 1000.0);
        let transform =
            Transform { translation, rotation: Quat::from_rotation_z(own.rotation), scale: own.scale.extend(1.0) };
        parent.with_child((sprite, transform, anchor, layers.clone()));
    }
    twins.compare(name);
}

#[test]
fn a_batch_follows_its_slices_and_its_entity() {
    let mut twins = Twins::new();
    twins.edit(|world| {
        world.spawn((BATCH, Transform::from_xyz(5.0, -3.0, 1.5), Visibility::default()));
        for (x, z) in [(-30.0, 1.0), (30.0, 2.0)] {
            world.spawn((Sprite::from_image(BLOB), Transform::from_xyz(x, 0.0, z).with_scale(Vec3::splat(5.0))));
        }
    });
    tagged(twins.ours.world(), BATCH).insert(ThrongBatch::from_atlas_image(SHEET, LAYOUT));
    check(&mut twins, "batch", |batch| batch.extend((0..30).map(sprite)));
    check(&mut twins, "edited batch", |batch| {
        batch.positions.iter_mut().for_each(|position| position.x *= 1.5);
        batch.rotations.range_mut(3..9).unwrap().fill(0.5);
        batch.scales.range_mut(20..22).unwrap().fill(Vec2::new(-2.0, 2.0));
        batch.colors[29] = Color::BLACK.into();
        batch.frames.reverse();
    });
    check(&mut twins, "regrown batch", |batch| {
        assert!(batch.swap_remove(2).is_some() && batch.swap_remove(29).is_none());
        batch.truncate(20);
        batch.extend((40..55).map(sprite));
    });
    let earlier = tagged(twins.ours.world(), BATCH).get::<ThrongBatch>().unwrap().clone();
    check(&mut twins, "batch of another image", |batch| (batch.image, batch.layout) = (BLOB, None));
    twins.edit(|world| {
        let transform = Transform::from_xyz(-8.0, 6.0, 2.5).with_rotation(Quat::from_rotation_z(0.6));
        tagged(world, BATCH).insert((transform.with_scale(Vec3::new(1.2, -0.9, 1.0)), Anchor::BOTTOM_RIGHT));
    });
    check(&mut twins, "moved batch", |batch| batch.truncate(25));
    check(&mut twins, "restored batch", |batch| *batch = earlier);
    twins.ours.settings().y_sort = true;
    check(&mut twins, "y-sorted batch", |_| {});
    twins.edit(|world| _ = tagged(world, BATCH).insert(Visibility::Hidden)).compare("hidden batch");
    twins.edit(|world| _ = tagged(world, BATCH).insert(Visibility::Visible)).compare("shown batch");
    twins.edit(|world| _ = tagged(world, BATCH).insert(RenderLayers::layer(3)));
    check(&mut twins, "batch of another layer", |_| {});
    twins.edit(|world| tagged(world, BATCH).despawn()).compare_again("despawned batch");
    assert_eq!(twins.ours.scene().len(), 2);
}

#[test]
fn of_a_large_batch_only_the_stretches_that_differ_are_sent() {
    const COUNT: u32 = 100_000;
    let mut rig = Rig::new();
    let sprites = (0..COUNT).map(|i| BatchSprite::at(Vec2::new((i % 300) as f32, (i / 300) as f32) * 20.0));
    let entity = rig.world().spawn(ThrongBatch::from_image(BLOB).with(sprites)).id();
    rig.run(2);
    let still = rig.upload();
    let mut upload = |edit: fn(&mut ThrongBatch)| {
        edit(&mut rig.world().get_mut(entity).unwrap());
        rig.upload().saturating_sub(still)
    };
    assert_eq!(upload(|batch| batch.scales.fill(Vec2::ONE)), 0);
    assert!((8..4096).contains(&upload(|batch| batch.positions[70_000].x += 1.0)));
    let all = upload(|batch| batch.positions.iter_mut().for_each(|position| position.y += 1.0));
    assert!((u64::from(COUNT) * 8..u64::from(COUNT) * 9).contains(&all), "{all}");
    rig.world().entity_mut(entity).insert(Transform::from_xyz(1.0, 2.0, 3.0));
    assert!(rig.upload() < still + 1024);
}
