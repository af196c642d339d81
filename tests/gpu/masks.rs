//! Masks, and opacity that fades a group as one picture.

use super::Rig;
use crate::errors::assert_refused;
use crate::random::pick;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, atlas, block, bytes, custom, stage};
use fastrand::Rng;
use throng::{
    Affine2, Area, Atlas, Blend, Camera, Clear, Color, Format, Group, GroupId, ImageId, Order, Pass, Pick, RgbaImage,
    Scene, Sprite, Vec3, Vec4,
};

/// Adds a group of whole-pixel blocks.
fn add_blocks(scene: &mut Scene, white: ImageId, group: Group, blocks: &[([u32; 4], Color)]) -> GroupId {
    let id = scene.add_group(group);
    for (user, &(rect, color)) in (1..).zip(blocks) {
        scene.add(id, block(white, rect, color).user(user)).unwrap();
    }
    id
}

struct ModelBlock {
    rect: [u32; 4],
    color: Color,
    blend: Blend,
}

struct ModelGroup {
    blocks: Vec<ModelBlock>,
    opacity: f32,
    mask: Option<usize>,
    inverted: bool,
}

impl ModelGroup {
    /// Paints the group's blocks over a pixel, which clamps after each.
    fn paint(&self, [x, y]: [u32; 2], behind: Vec4) -> Vec4 {
        let covers = |ModelBlock { rect: [left, top, width, height], .. }: &&ModelBlock| {
            (*left..left + width).contains(&x) && (*top..top + height).contains(&y)
        };
        self.blocks.iter().filter(covers).fold(behind, |behind, block| {
            let straight = Vec4::from(bytes(block.color).map(f32::from)) / 255.0;
            let color = straight.with_w(1.0) * straight.w;
            match block.blend {
                Blend::Additive => (behind + color.with_w(0.0)).min(Vec4::ONE),
                Blend::Multiply => behind * (color + 1.0 - color.w).with_w(1.0),
                Blend::Screen => behind + color - behind * color,
                _ => color + behind * (1.0 - color.w),
            }
        })
    }

    /// The group as one picture, faded and masked.
    fn flattened(&self, groups: &[Self], pixel: [u32; 2]) -> Vec4 {
        let alpha = self.mask.map(|mask| groups[mask].flattened(groups, pixel).w);
        let share = alpha.map_or(1.0, |alpha| if self.inverted { 1.0 - alpha } else { alpha });
        self.paint(pixel, Vec4::ZERO) * self.opacity * share
    }
}

fn random_groups(rng: &mut Rng, count: usize) -> Vec<ModelGroup> {
    const BLENDS: [Blend; 6] =
        [Blend::Alpha, Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen];
    let random_block = |rng: &mut Rng| ModelBlock {
        rect: [rng.u32(..60), rng.u32(..40), rng.u32(1..50), rng.u32(1..40)],
        color: Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), pick(rng, &[255, 255, 200, 90])),
        blend: pick(rng, &BLENDS),
    };
    let random_group = |index: usize| ModelGroup {
        blocks: Vec::from_iter((0..rng.usize(..7)).map(|_| random_block(rng))),
        opacity: pick(rng, &[1.0, 1.0, 1.0, 0.7, 0.3, 0.0]),
        // Every fifth group may be a mask, and only for those before it, so that there is no cycle.
        mask: Some(rng.usize(..count) / 5 * 5).filter(|&mask| mask > index),
        inverted: rng.bool(),
    };
    Vec::from_iter((0..count).map(random_group))
}

#[test]
fn random_masks_opacities_and_blends_agree_with_a_model_within_a_level() {
    let mut rig = Rig::new([75, 50]);
    for seed in 0..24 {
        let (rng, (mut scene, first, white)) = (&mut Rng::with_seed(seed), stage());
        scene.background = Color::rgb(200, 120, 40);
        // These cover nothing, and give every scene the same shaders.
        for blend in [Blend::Additive, Blend::Multiply, Blend::Screen] {
            scene.add(first, block(white, [900, 0, 1, 1], RED).blend(blend)).unwrap();
        }
        let groups = random_groups(rng, if seed % 2 == 0 { 7 } else { 36 });
        let ids = Vec::from_iter(groups.iter().map(|group| scene.add_group(Group::new().opacity(group.opacity))));
        for (group, &id) in groups.iter().zip(&ids) {
            let settings = scene.edit_group(id).unwrap();
            settings.mask = group.mask.map(|mask| ids[mask]);
            settings.mask_inverted = group.inverted;
            scene.add_batch(id, group.blocks.iter().map(|it| block(white, it.rect, it.color).blend(it.blend))).unwrap();
        }
        let is_drawn = |&index: &usize| groups.iter().all(|group| group.mask != Some(index));
        let drawn = Vec::from_iter((0..groups.len()).filter(is_drawn).map(|index| &groups[index]));
        assert_near(&rig.picture(&mut scene), |x, y| {
            let pixel = drawn.iter().fold(Vec4::new(200.0, 120.0, 40.0, 255.0) / 255.0, |behind, group| {
                if group.opacity == 1.0 && group.mask.is_none() {
                    return group.paint([x, y], behind);
                }
                let layer = group.flattened(&groups, [x, y]);
                (layer + behind * (1.0 - layer.w)).min(Vec4::ONE)
            });
            pixel.truncate() * 255.0
        });
    }
}

#[test]
fn a_soft_mask_stays_on_its_group_when_turned_scrolled_split_or_enlarged() {
    let (mut rig, (mut scene, ground, white)) = (Rig::new([96, 64]), stage());
    let soft = scene.add_image(atlas(4, 4, |x, y| Color::rgba(9, 9, 9, (x * y * 28) as u8))).unwrap();
    let placed = Group::new().transform(Affine2::from_angle_translation(0.4, [30.0, 6.0].into())).origin([5.5, 3.25]);
    let [mask, content] = [placed, placed.order(Order::Y)].map(|group| scene.add_group(group));
    scene.add_batch(mask, [0.0, 11.0].map(|x| Sprite::new(soft).at([x + 9.0, 16.0]).scale(7.0).rotation(x))).unwrap();
    scene.add_batch(content, [block(white, [0, 9, 30, 30], RED), block(white, [9, 0, 9, 30], GREEN)]).unwrap();
    scene.add(ground, block(white, [0, 0, 200, 200], BLUE)).unwrap();
    scene.background = Color::TRANSPARENT;

    let halves = vec![
        Pass::new().viewport(Area::Pixels([3, 5, 41, 55])).camera(Camera::new([70, 60])),
        Pass::new().viewport(Area::Pixels([47, 2, 49, 60])).camera(Camera::new([90, 60]).rotation(2.0).zoom(1.3)),
    ];
    let scissored = vec![Pass::new().scissor(Area::Pixels([37, 19, 40, 40])).clear(Clear::Keep)];
    let enlarged = vec![Pass::new().camera(Camera::new([96, 64]).resolution([48, 32]).zoom(0.5))];
    for (passes, inverted) in [(halves, false), (scissored, true), (enlarged, false)] {
        let mut picture = |scene: &mut Scene, groups: &[GroupId]| {
            scene.passes = Vec::from_iter(passes.iter().map(|pass| pass.clone().only(groups.iter().copied())));
            rig.picture(scene)
        };
        *scene.edit_group(content).unwrap() = placed.order(Order::Y);
        let [behind, alphas, colors] = [ground, mask, content].map(|group| picture(&mut scene, &[group]));
        *scene.edit_group(content).unwrap() = placed.order(Order::Y).mask(mask).mask_inverted(inverted).opacity(0.8);
        let masked = picture(&mut scene, &[ground, content]);
        assert!(masked.pixels().filter(|pixel| (20..180).contains(&pixel[0])).count() > 40);
        assert_near(&masked, |x, y| {
            let at = |picture: &RgbaImage| Vec4::from(picture[(x, y)].0.map(f32::from));
            let layer = at(&colors) * 0.8 * (f32::from(inverted) - at(&alphas).w / 255.0).abs();
            (layer + at(&behind) * (1.0 - layer.w / 255.0)).truncate()
        });
    }
}

#[test]
fn hundreds_of_layers_that_fill_the_view_all_show_in_a_few_draws_and_no_more_memory() {
    // The view is wider than one region of the tiled rasteriser.
    let (mut rig, (mut scene, _, white)) = (Rig::without_blocks([2000, 3]), stage());
    let mut memory = Vec::new();
    for count in [4, 200] {
        for index in scene.groups().len() as u32 / 3..count {
            let hole = add_blocks(&mut scene, white, Group::new(), &[([0, 0, index * 10, 3], RED)]);
            let whole = [([0, 0, 2000, 3], RED), ([0, 0, 2000, 3], Color::rgb(index as u8, 255, 0))];
            add_blocks(&mut scene, white, Group::new().mask(hole).mask_inverted(true), &whole);
            add_blocks(&mut scene, white, Group::new(), &[([index * 10, 0, 5, 1], BLUE)]);
        }
        assert_pixels(&rig.picture(&mut scene), |x, y| match (x / 10).min(count - 1) {
            index if y == 0 && x < index * 10 + 5 => BLUE,
            index => Color::rgb(index as u8, 255, 0),
        });
        let counters = rig.counters();
        // Five gaps, and four runs in each of two regions.
        assert!(counters.draw_calls <= 13, "{counters:?}");
        memory.push(counters.memory_bytes());
    }
    assert!(memory[1] < memory[0] + 500_000, "{memory:?}");
}

#[test]
fn a_layer_and_a_mask_deeper_than_one_lap_lose_nothing() {
    let (mut rig, (mut scene, ground, white)) = (Rig::new([4, 1]), stage());
    // The ground's last sprite is in the draw's second command.
    scene.add_batch(ground, vec![block(white, [0, 0, 4, 1], GREEN); 17_000]).unwrap();
    scene.add(ground, block(white, [0, 0, 4, 1], BLUE)).unwrap();
    let half = Color::rgba(255, 0, 0, 128);
    let mask = add_blocks(&mut scene, white, Group::new(), &[([0, 0, 1, 1], half)]);
    let content = add_blocks(&mut scene, white, Group::new().mask(mask).opacity(0.5), &[([0, 0, 4, 1], GREEN)]);
    add_blocks(&mut scene, white, Group::new().opacity(0.5), &[([1, 0, 1, 1], RED)]);
    for group in [mask, content] {
        scene.add_batch(group, (0..35_000).map(|_| block(white, [1, 0, 2, 1], RED))).unwrap();
    }
    let wanted = [[0.0, 64.0, 191.0], [191.0, 0.0, 64.0], [128.0, 0.0, 128.0], [0.0, 0.0, 255.0]];
    // From its second frame on, a large group is culled by blocks.
    for _ in 0..2 {
        assert_near(&rig.picture(&mut scene), |x, _| Vec3::from(wanted[x as usize]));
    }
}

#[test]
fn a_mask_may_show_a_target_through_a_material_and_layers_fade_in_linear_light() {
    let (mut rig, (mut scene, mask, white)) = (Rig::new([3, 1]), stage());
    let target = scene.add_image(Atlas::target([3, 1], Format::Rgba8).unwrap()).unwrap();
    let seen = add_blocks(&mut scene, white, Group::new(), &[([1, 0, 2, 1], RED)]);
    let by_red = scene.add_material(custom("return f.color.rrrr;")).unwrap();
    scene.add(mask, Sprite::new(target).pivot([0.0; 2]).material(by_red)).unwrap();
    let lights = scene.add_group(Group::new().mask(mask).opacity(0.5));
    for rect in [[0, 0, 3, 1], [2, 0, 1, 1], [2, 0, 1, 1]] {
        scene.add(lights, block(white, rect, RED).blend(Blend::Additive)).unwrap();
    }
    scene.passes = vec![Pass::new().only([seen]).target(target), Pass::new().except([seen])];
    rig.set_format(Format::Half).unwrap();
    let pickings = [0.0, 1.0].map(|x| scene.pick(Pick::at([x, 0.0])).unwrap());
    rig.picture(&mut scene);
    assert_eq!(Vec::from_iter(rig.read_floats().unwrap().pixels().map(|pixel| pixel[0])), [0.0, 0.5, 1.5]);
    assert_eq!(pickings.map(|picking| scene.picked(&picking).unwrap().len()), [0, 1]);
}

#[test]
fn picks_find_neither_a_mask_nor_what_it_hides() {
    let (mut rig, (mut scene, ground, white)) = (Rig::new([200, 8]), stage());
    scene.add(ground, block(white, [0, 0, 200, 8], BLUE).user(9)).unwrap();
    let content = add_blocks(&mut scene, white, Group::new(), &[([0, 0, 90, 8], RED), ([120, 0, 40, 8], RED)]);
    let faint = Color::rgba(0, 0, 0, 20);
    let holes = [([10, 0, 20, 8], RED), ([40, 0, 20, 8], faint), ([50, 0, 20, 8], faint), ([170, 0, 9, 8], RED)];
    let mask = add_blocks(&mut scene, white, Group::new(), &holes);
    let mut found = |scene: &mut Scene, settings: Group| {
        *scene.edit_group(content).unwrap() = settings;
        let pixels = [5.0, 15.0, 45.0, 55.0, 172.0].map(|x| Pick::at([x, 4.0]));
        let picks = pixels.into_iter().chain([Pick::within([0.0, 0.0], [200.0, 8.0])]);
        let pickings = Vec::from_iter(picks.map(|pick| scene.pick(pick).unwrap()));
        let camera = rig.camera();
        rig.render(scene, &camera).unwrap();
        rig.finish().unwrap();
        Vec::from_iter(pickings.iter().flat_map(|picking| scene.picked(picking).unwrap()).map(|hit| hit.user))
    };
    // One faint sprite of the mask lets less than a tenth through, and two let more.
    assert_eq!(found(&mut scene, Group::new().mask(mask)), [9, 1, 9, 1, 9, 9, 1]);
    assert_eq!(found(&mut scene, Group::new().mask(mask).mask_inverted(true)), [1, 9, 1, 1, 9, 9, 1, 2]);
    assert_eq!(found(&mut scene, Group::new().mask(mask).opacity(0.5)), [9, 1, 9, 9, 9, 9, 1]);
}

#[test]
fn a_mask_counts_as_empty_once_hidden_or_removed_and_is_drawn_once_unused() {
    let (mut rig, (mut scene, _, white)) = (Rig::new([3, 1]), stage());
    let mask = add_blocks(&mut scene, white, Group::new(), &[([1, 0, 2, 1], GREEN)]);
    let content = add_blocks(&mut scene, white, Group::new(), &[([0, 0, 2, 1], RED)]);
    let (plain, plain_counters) = (rig.picture(&mut scene), rig.counters());
    let mut shows = |scene: &mut Scene, settings: Group, wanted: [Color; 3]| {
        *scene.edit_group(content).unwrap() = settings;
        assert_pixels(&rig.picture(scene), |x, _| wanted[x as usize]);
    };
    let (masked, black) = (Group::new().mask(mask), Color::BLACK);
    shows(&mut scene, masked, [black, RED, black]);
    shows(&mut scene, masked.visible(false), [black; 3]);
    shows(&mut scene, masked.opacity(f32::NAN), [black; 3]);
    shows(&mut scene, masked.opacity(7.0), [black, RED, black]);
    scene.edit_group(mask).unwrap().visible = false;
    shows(&mut scene, masked, [black; 3]);
    scene.edit_group(mask).unwrap().visible = true;
    shows(&mut scene, Group::new().opacity(1.0).mask_inverted(true), [RED, RED, GREEN]);
    assert_same(&rig.picture(&mut scene), &plain);
    let counters = rig.counters();
    assert_eq!((counters.dispatches, counters.draw_calls), (plain_counters.dispatches, plain_counters.draw_calls));

    *scene.edit_group(content).unwrap() = masked.mask_inverted(true);
    assert_pixels(&rig.picture(&mut scene), |x, _| [RED, black, black][x as usize]);
    scene.remove_group(mask).unwrap();
    // This group takes the removed one's place in the table, and is no mask.
    add_blocks(&mut scene, white, Group::new(), &[([2, 0, 1, 1], BLUE)]);
    assert_pixels(&rig.picture(&mut scene), |x, _| [RED, RED, BLUE][x as usize]);
}

#[test]
fn cycles_long_chains_and_masks_that_show_their_own_target_are_refused() {
    let (mut rig, (mut scene, first, white)) = (Rig::new([2, 1]), stage());
    let camera = rig.camera();
    scene.add(first, block(white, [0, 0, 1, 1], GREEN)).unwrap();
    let whole = [([0, 0, 2, 1], RED)];
    let last = (0..8).fold(first, |mask, _| add_blocks(&mut scene, white, Group::new().mask(mask), &whole));
    scene.edit_group(first).unwrap().mask = Some(last);
    assert_refused(rig.draw(&mut scene, &camera), &["the masks form a cycle"]);
    let ninth = scene.add_group(Group::new());
    scene.edit_group(first).unwrap().mask = Some(ninth);
    assert_refused(rig.draw(&mut scene, &camera), &["too many masks in a chain"]);
    scene.edit_group(first).unwrap().mask = None;
    assert_pixels(&rig.picture(&mut scene), |x, _| [RED, Color::BLACK][x as usize]);

    let target = scene.add_image(Atlas::target([2, 1], Format::Rgba8).unwrap()).unwrap();
    scene.add(first, Sprite::new(target)).unwrap();
    scene.passes = vec![Pass::new().only([last]).target(target)];
    assert_refused(rig.draw(&mut scene, &camera), &["samples its own target"]);
}

#[test]
fn a_prepared_scene_makes_no_pipeline_when_a_masked_group_appears_or_a_fade_ends() {
    let (mut rig, (mut scene, _, white)) = (Rig::new([4, 4]), stage());
    let square = [([0, 0, 3, 3], RED)];
    let mask = add_blocks(&mut scene, white, Group::new(), &square);
    let content = add_blocks(&mut scene, white, Group::new().mask(mask).visible(false), &square);
    let faded = add_blocks(&mut scene, white, Group::new().opacity(0.0), &square);
    let camera = rig.camera();
    rig.prepare(&mut scene, &camera).unwrap();
    for (opacity, visible) in [(0.5, false), (1.0, false), (1.0, true)] {
        scene.edit_group(faded).unwrap().opacity = opacity;
        scene.edit_group(content).unwrap().visible = visible;
        scene.pick(Pick::at([1.0, 1.0])).map(|_picking| rig.picture(&mut scene)).unwrap();
    }
    rig.finish().unwrap();
    assert_eq!(rig.totals().counters.pipelines_made, 0);
}

#[test]
fn a_faded_group_shows_in_a_pass_after_one_that_draws_nothing() {
    let (mut rig, (mut scene, empty, white)) = (Rig::new([8, 8]), stage());
    let faded = add_blocks(&mut scene, white, Group::new().opacity(0.5), &[([0, 0, 8, 8], RED)]);
    scene.passes = vec![Pass::new().only([empty]), Pass::new().only([faded]).clear(Clear::Keep)];
    assert_near(&rig.picture(&mut scene), |_, _| Vec3::X * 127.5);
}
