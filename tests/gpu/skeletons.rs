//! Figures: their poses, fades, overrides and bounds, and what hangs on them.

use super::Rig;
use crate::creature::{ARM, BOW, GIANT, HAND, HATTED, Patch, WAVE};
use crate::creature::{assert_shows, bones_of, creature, faded, patches, sampled};
use crate::rig::{assert_same, atlas, block, stage};
use std::time::Duration;
use throng::skeleton::{Attachment, BonePose, Clip, Sample, Slot, Vertex};
use throng::testing::Overrides;
use throng::{Affine2, Blend, BoneOverride, Camera, ClipId, Color, Group, GroupId, ImageId, Order, Play, PosedFigure};
use throng::{Facing, Perspective, Pick, Projection, Scene, Skeleton, SkeletonInfo, Sprite, SpriteId, Tween, Vec2};

const SIZE: [u32; 2] = [80, 72];
const CENTRE: Vec2 = Vec2::new(40.3, 40.2);
/// Of the two images, which are in atlases of their own.
const GREYS: [f32; 2] = [1.0, 0.6];

/// A scene with one figure, which starts at rest in the default skin.
struct Show {
    scene: Scene,
    group: GroupId,
    images: [ImageId; 2],
    skeleton: Skeleton,
    info: SkeletonInfo,
    figure: SpriteId,
}

impl Show {
    fn new(skeleton: Skeleton) -> Self {
        let (mut scene, group, white) = stage();
        let images = [white, scene.add_image(atlas(1, 1, |_, _| Color::rgb(153, 153, 153))).unwrap()];
        let id = scene.add_skeleton(&skeleton, &images).unwrap();
        let info = scene.skeleton(id).unwrap().clone();
        let figure = scene.add(group, Sprite::figure(info.default_skin()).at(CENTRE)).unwrap();
        Self { scene, group, images, skeleton, info, figure }
    }

    fn clip(&self, index: usize) -> ClipId {
        self.info.clips[index].id
    }

    fn edit(&mut self) -> throng::SpriteMut<'_> {
        self.scene.edit(self.figure).unwrap()
    }

    fn cross_fade(&mut self, clip: usize, seconds: f32) {
        let clip = self.clip(clip);
        self.edit().cross_fade(clip, seconds).unwrap();
    }

    fn seek(&mut self, seconds: f64) {
        self.scene.clock = Duration::from_secs_f64(seconds);
    }

    fn sampled(&self, clip: usize, time: f32) -> Sample {
        sampled(&self.skeleton, 0, clip, time)
    }

    fn patches(&self, skins: &[usize], pose: &Sample, place: Affine2) -> Vec<Patch> {
        patches(&self.skeleton, &GREYS, skins, pose, place)
    }

    /// Checks the picture, and the vertices that the CPU finds, against the model of a pose.
    #[track_caller]
    fn check(&mut self, rig: &mut Rig, skins: &[usize], pose: &Sample) {
        let wanted = self.patches(skins, pose, Affine2::from_translation(CENTRE));
        assert_shows(&rig.picture(&mut self.scene), &wanted);
        let mut posed = PosedFigure::default();
        self.scene.figure(self.figure).unwrap().pose(&mut posed);
        let parts = posed.parts.iter().filter(|part| part.image.is_some());
        let got = Vec::from_iter(
            parts.flat_map(|part| &posed.vertices[part.vertices.clone()]).map(|at| at.position + CENTRE),
        );
        let wanted = Vec::from_iter(wanted.into_iter().flat_map(|patch| patch.vertices));
        assert_eq!(got.len(), wanted.len());
        assert!(got.iter().zip(&wanted).all(|(got, wanted)| got.abs_diff_eq(*wanted, 0.01)), "{got:?} for {wanted:?}");
    }
}

#[test]
fn a_figure_is_posed_morphed_and_skinned_and_uploads_nothing_while_it_plays() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    show.check(&mut rig, &[], &show.skeleton.rest_sample(0.0));
    let play = Play::new(show.clip(WAVE)).speed(2.0).phase(0.1);
    show.edit().play_clip(play).unwrap();
    let mut uploads = Vec::new();
    for seconds in [0.0, 0.07, 0.2, 0.33, 0.61, 864_000.07] {
        show.seek(seconds);
        show.check(&mut rig, &[], &show.sampled(WAVE, (0.1 + 2.0 * seconds).fract() as f32));
        uploads.push(rig.counters().upload_bytes);
    }
    assert!(uploads.iter().all(|&bytes| bytes == uploads[0] && bytes < 2048), "{uploads:?}");
    let tenth_day = rig.picture(&mut show.scene);
    show.seek(0.07);
    assert_same(&tenth_day, &rig.picture(&mut show.scene));
    show.edit().stop();
    show.check(&mut rig, &[], &show.skeleton.rest_sample(0.0));
}

#[test]
fn keys_steps_and_the_end_of_a_loop_switch_cleanly() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    let tick = 1.0 / 36_000.0;
    for (clip, seconds, time) in [(WAVE, 0.6, 0.6), (WAVE, 1.0, 0.0), (BOW, 1.0, 1.0), (BOW, 2.0, 2.0)] {
        show.seek(0.0);
        show.cross_fade(clip, 0.0);
        show.seek(seconds - tick);
        show.check(&mut rig, &[], &show.sampled(clip, (seconds - tick) as f32));
        show.seek(seconds);
        show.check(&mut rig, &[], &show.sampled(clip, time));
    }
    show.seek(9.3);
    show.check(&mut rig, &[], &show.sampled(BOW, 2.0));
}

#[test]
fn skins_fall_back_combine_and_have_bones_of_their_own() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    let [giant, hatted] = ["giant", "hatted"].map(|name| show.info.skin(name).unwrap());
    let both = show.scene.combine_skins(&[giant, hatted]).unwrap();
    assert_eq!(show.scene.combine_skins(&[giant, hatted]).unwrap(), both);
    show.edit().skin(both).unwrap();
    let mut rest = show.skeleton.rest_sample(0.0);
    rest.bones[3] = show.skeleton.skins[GIANT].rest[0].1;
    show.check(&mut rig, &[GIANT, HATTED], &rest);
    show.cross_fade(BOW, 0.0);
    show.seek(1.3);
    show.check(&mut rig, &[GIANT, HATTED], &sampled(&show.skeleton, GIANT, BOW, 1.3));
    show.edit().skin(hatted).unwrap();
    show.check(&mut rig, &[HATTED], &show.sampled(BOW, 1.3));
}

#[test]
fn fades_mix_local_poses_by_the_shorter_way_and_may_be_interrupted() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    show.cross_fade(WAVE, 0.0);
    show.seek(0.5);
    show.cross_fade(BOW, 0.4);
    for time in [0.0, 0.1, 0.3] {
        show.seek(0.5 + f64::from(time));
        show.check(&mut rig, &[], &faded(&show.sampled(WAVE, 0.5 + time), &show.sampled(BOW, time), time / 0.4));
    }
    show.cross_fade(WAVE, 0.5);
    for time in [0.0_f32, 0.15, 0.4, 0.5] {
        show.seek(0.8 + f64::from(time));
        let from = faded(&show.sampled(WAVE, (0.8 + time).fract()), &show.sampled(BOW, 0.3 + time), 0.75);
        show.check(&mut rig, &[], &faded(&from, &show.sampled(WAVE, time), time / 0.5));
    }
}

#[test]
fn overrides_aim_bones_and_set_morphs_of_one_figure() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    show.cross_fade(WAVE, 0.0);
    show.seek(0.2);
    let target = CENTRE + Vec2::new(-20.0, 12.0);
    let angle = show.scene.figure(show.figure).unwrap().aim(ARM, target).unwrap();
    let grown = BoneOverride::adding().position([4.0, 2.0]).scale([2.0, 3.0]).weight(0.5);
    show.edit().override_morph(0, -0.7).unwrap().override_bone(HAND, grown).unwrap();
    show.edit().override_bone(ARM, BoneOverride::replacing().rotation(angle)).unwrap();
    let mut pose = show.sampled(WAVE, 0.2);
    pose.bones[ARM].rotation = (target - CENTRE - pose.bones[ARM].position).to_angle();
    pose.bones[HAND].position += Vec2::new(2.0, 1.0);
    pose.bones[HAND].scale *= Vec2::new(1.5, 2.0);
    pose.morphs = vec![(0, -0.7)];
    show.check(&mut rig, &[], &pose);

    show.edit().override_bone(HAND, None).unwrap();
    pose.bones[HAND] = show.sampled(WAVE, 0.2).bones[HAND];
    show.check(&mut rig, &[], &pose);
    show.edit().clear_overrides();
    show.check(&mut rig, &[], &show.sampled(WAVE, 0.2));
}

#[test]
fn a_flipped_figure_is_its_mirror_image() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    show.cross_fade(WAVE, 0.0);
    show.seek(0.45);
    let mirrored = |scale: [f32; 2]| Affine2::from_scale_angle_translation(scale.into(), 0.0, CENTRE);
    show.edit().flip_x(true);
    assert_shows(&rig.picture(&mut show.scene), &show.patches(&[], &show.sampled(WAVE, 0.45), mirrored([-1.0, 1.0])));
    let node = show.scene.add_node(CENTRE).unwrap();
    show.scene.edit_node(node).unwrap().scale_xy([1.2, -0.9]);
    show.scene.attach(show.figure, node).unwrap();
    show.edit().flip_x(false).at(Vec2::ZERO);
    assert_shows(&rig.picture(&mut show.scene), &show.patches(&[], &show.sampled(WAVE, 0.45), mirrored([1.2, -0.9])));
}

#[test]
fn figures_of_different_atlases_sort_whole_among_sprites_in_one_draw() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    let [white, grey] = show.images;
    let other = show.scene.add_skeleton(&show.skeleton, &[grey, white]).unwrap();
    let other = Sprite::figure(show.scene.skeleton(other).unwrap().default_skin());
    let places = [CENTRE + Vec2::new(5.0, 4.0), CENTRE - Vec2::new(7.0, 3.0)];
    show.scene.edit_group(show.group).unwrap().order = Order::Y;
    show.scene.add_batch(show.group, places.map(|place| other.at(place))).unwrap();
    show.scene.add(show.group, block(white, [30, 20, 14, 44], Color::rgba(255, 0, 255, 128))).unwrap();

    let mut veil = Skeleton::default();
    veil.add_bone("", None, BonePose::default());
    veil.add_part(
        Slot::new("").color(Color::rgba(255, 0, 255, 128)),
        Attachment::rectangle(0, 0, [30., 20.], [44., 64.]),
    );
    let rest = show.skeleton.rest_sample(0.0);
    let other = |place| patches(&show.skeleton, &[GREYS[1], GREYS[0]], &[], &rest, Affine2::from_translation(place));
    let own = show.patches(&[], &rest, Affine2::from_translation(CENTRE));
    let veil = patches(&veil, &GREYS, &[], &veil.rest_sample(0.0), Affine2::IDENTITY);
    let wanted = Vec::from_iter([other(places[1]), own, veil, other(places[0])].into_iter().flatten());
    assert_shows(&rig.picture(&mut show.scene), &wanted);
    rig.assert_draws(1);
}

#[test]
fn slots_have_blends_dark_colours_and_concave_clipping_polygons() {
    let mut skeleton = creature();
    let notched =
        [[-20., -22.], [0., -6.], [20., -22.], [14., 4.], [-14., 4.]].map(|at| Vertex::on(ARM, at, Vec2::ZERO));
    let sheet = |top: f32| Attachment::rectangle(1, 0, [-25.0, top], [25.0, top + 14.0]);
    skeleton.add_part(Slot::new("polygon"), Attachment::clipping(notched, 5));
    skeleton.add_part(Slot::new("").color(Color::rgba(250, 120, 0, 200)).dark(Color::rgb(0, 60, 255)), sheet(-26.0));
    skeleton.add_part(Slot::new("").blend(Blend::Additive).color(Color::rgb(90, 0, 90)), sheet(-16.0));
    skeleton.add_part(Slot::new("unclipped").blend(Blend::Multiply), sheet(-7.0));
    let mut turned = skeleton.rest_sample(1.0);
    turned.bones[ARM].rotation = 0.8;
    turned.slots[4].dark = Color::rgb(255, 255, 0);
    skeleton.clips = vec![Clip::new("", [skeleton.rest_sample(0.0), turned])];
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(skeleton));
    show.cross_fade(0, 0.0);
    show.seek(0.4);
    show.check(&mut rig, &[], &show.sampled(0, 0.4));

    let eye = Perspective { distance: 110.0, pitch: 0.9, ..Default::default() };
    let camera = Camera::with(SIZE, Projection::Perspective(eye)).center(CENTRE.as_dvec2());
    show.edit().facing(Facing::Ground);
    let flat = show.patches(&[], &show.sampled(0, 0.4), Affine2::from_translation(CENTRE));
    let foreshortened = Vec::from_iter(flat.into_iter().map(|patch| patch.seen_by(&camera)));
    assert_shows(&rig.picture_from(&mut show.scene, &camera), &foreshortened);
}

#[test]
fn a_figure_is_one_hit_where_it_shows_and_loses_only_the_parts_whose_image_is_removed() {
    let (mut rig, mut show) = (Rig::new(SIZE), Show::new(creature()));
    // These are the trunk, the hand, the empty corner of the figure's box, and all of it.
    let points = [[0.0, 0.0], [21.0, -6.5], [20.0, 4.0]].map(|at| Pick::at(CENTRE + Vec2::from(at)));
    let picks = points.into_iter().chain([Pick::within([0.0, 0.0], [80.0, 72.0])]);
    let pickings = Vec::from_iter(picks.map(|pick| show.scene.pick(pick).unwrap()));
    rig.picture(&mut show.scene);
    assert_eq!(rig.counters().invalid, 0);
    assert_eq!(Vec::from_iter(pickings.iter().map(|it| show.scene.picked(it).unwrap().len())), [1, 1, 0, 1]);

    show.scene.remove_atlas(show.scene.atlas_of(show.images[1]).unwrap()).unwrap();
    let mut hatless = show.skeleton.rest_sample(0.0);
    hatless.slots[2].key = None;
    assert_shows(&rig.picture(&mut show.scene), &show.patches(&[], &hatless, Affine2::from_translation(CENTRE)));
    assert_eq!(rig.counters().invalid, 1);
}

#[test]
fn a_limb_that_swings_into_view_is_never_culled() {
    // Both samples of each clip point away from the view, and only the way between them passes through it.
    let mut pole = Skeleton::default();
    pole.add_bone("", None, BonePose::default().rotation(3.0));
    let tip = pole.add_bone("", Some(0), BonePose::at([100.0, 0.0]));
    let grow = pole.add_morph("");
    pole.add_part(
        Slot::new(""),
        Attachment::rectangle(0, tip, [0.0, -6.0], [40.0, 6.0]).target(grow, [[-260.0, 0.0]; 4]),
    );
    let at =
        |time, angle: f32| pole.rest_sample(time).bones([BonePose::default().rotation(angle), pole.bones[tip].rest]);
    let morphed = at(0.0, 3.0).morphs([(grow, 1.0)]);
    let clips = [vec![at(0.0, -2.5), at(1.0, 2.5)], vec![at(0.0, -1.5)], vec![at(0.0, 1.5)], vec![morphed]];
    pole.clips = clips.map(|samples| Clip::new("", samples)).into();

    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, SIZE);
    let mut show = Show::new(pole);
    let mut is_lit = |show: &mut Show| rig.picture(&mut show.scene).pixels().any(|pixel| pixel[0] != 0);
    show.edit().at([-110.0, 36.0]);
    show.cross_fade(0, 0.0);
    assert!(!is_lit(&mut show));
    show.seek(0.5);
    assert!(is_lit(&mut show), "between two samples");
    show.cross_fade(1, 0.0);
    show.cross_fade(2, 1.0);
    show.seek(1.0);
    assert!(is_lit(&mut show), "in a fade");
    show.cross_fade(3, 0.0);
    assert!(is_lit(&mut show), "by a clip's morph");
    show.edit()
        .stop()
        .at([-900.0, 36.0])
        .override_bone(0, BoneOverride::replacing().rotation(0.0).scale([7.0, 1.0]))
        .unwrap();
    assert!(is_lit(&mut show), "by an overridden bone");
    show.edit().clear_overrides().at([-900.0, 160.0]).override_morph(grow, 4.0).unwrap();
    assert!(is_lit(&mut show), "by an overridden morph");
    show.edit().clear_overrides().at([-110.0, 36.0]);
    assert!(!is_lit(&mut show));
    assert_eq!(rig.counters().visible, 0, "a figure at rest has tight bounds");
}

/// The creature's picture must be the same whether its hand holds a sprite and a figure, or has those as parts.
#[test]
fn what_hangs_on_a_bone_is_where_a_part_would_be_under_any_camera() {
    let [red, blue] = [Color::rgb(255, 0, 0), Color::rgb(0, 90, 255)];
    let mut whole = creature();
    whole.add_part(Slot::new("").color(red), Attachment::rectangle(0, HAND, [7.0, -5.0], [13.0, 5.0]));
    whole.add_part(Slot::new("").color(blue), Attachment::rectangle(0, HAND, [2.0, 5.0], [8.0, 9.0]));
    let mut pet = Skeleton::default();
    pet.add_bone("", None, BonePose::at([2.0, 5.0]));
    pet.add_part(Slot::new("").color(blue), Attachment::rectangle(0, 0, [0.0, 0.0], [6.0, 4.0]));

    let (mut rig, mut whole, mut show) = (Rig::new(SIZE), Show::new(with_added_slots(whole)), Show::new(creature()));
    let sword = show
        .scene
        .add(show.group, Sprite::new(show.images[0]).at([10.0, 0.0]).scale_xy([6.0, 10.0]).tint(red))
        .unwrap();
    let pet = show.scene.add_skeleton(&pet, &show.images).unwrap();
    let pet = show.scene.add(show.group, Sprite::figure(show.scene.skeleton(pet).unwrap().default_skin())).unwrap();
    for child in [sword, pet] {
        show.scene.attach_to_bone(child, show.figure, HAND).unwrap();
    }
    let isometric = Camera::with(SIZE, Projection::Isometric).center(CENTRE.as_dvec2());
    for (step, camera) in [rig.camera(), rig.camera().y_up(true), isometric].into_iter().enumerate() {
        for show in [&mut whole, &mut show] {
            show.cross_fade(WAVE, 0.5);
            show.edit()
                .rotation(0.1 * step as f32)
                .flip_x(step == 1)
                .tween_position(CENTRE + step as f32, Tween::new(1.0))
                .unwrap();
            show.edit().override_bone(HAND, BoneOverride::adding().rotation(0.2 * step as f32)).unwrap();
            show.scene.clock += Duration::from_millis(170);
        }
        // The first frame after the edits is compared, so nothing may lag.
        let got = rig.shot(&mut show.scene, &camera, throng::Culling::Occlusion);
        let wanted = rig.picture_from(&mut whole.scene, &camera);
        assert!(
            [red, blue].iter().all(|color| got
                .pixels()
                .filter(|pixel| pixel.0[..3] == [color.r, color.g, color.b])
                .count()
                > 15)
        );
        let differing = got.pixels().zip(wanted.pixels()).filter(|(got, wanted)| got != wanted).count();
        assert!(differing <= 2, "{differing} pixels differ in step {step}");
    }
    assert!(matches!(show.scene.attach_to_bone(show.figure, pet, 0), Err(throng::Error::Cycle)));
    let socket = show.scene.bone_node(pet, 0).unwrap();
    show.scene.detach(socket).unwrap();
    assert_ne!(show.scene.bone_node(pet, 0).unwrap(), socket);
    show.scene.remove(show.figure).unwrap();
    assert!(show.scene.is_empty() && show.scene.has(socket));
}

/// Gives a creature's samples the slots that were added after them.
fn with_added_slots(mut skeleton: Skeleton) -> Skeleton {
    for sample in skeleton.clips.iter_mut().flat_map(|clip| &mut clip.samples) {
        let added = sample.slots.len()..skeleton.slots.len();
        sample.slots.extend(skeleton.slots[added.clone()].iter().map(|slot| slot.rest));
        if !sample.order.is_empty() {
            sample.order.extend(added);
        }
    }
    skeleton
}

#[test]
fn edited_figures_equal_fresh_ones() {
    let mut rig = Rig::new(SIZE);
    let dress = |show: &mut Show| {
        show.cross_fade(WAVE, 0.0);
        show.cross_fade(BOW, 1.0);
        show.edit().override_bone(ARM, BoneOverride::adding().rotation(1.0)).unwrap();
        let sword = show.scene.add(show.group, block(show.images[0], [8, 0, 6, 6], Color::WHITE)).unwrap();
        show.scene.attach_to_bone(sword, show.figure, HAND).unwrap();
    };
    let mut fresh = Show::new(creature());
    dress(&mut fresh);
    fresh.seek(0.4);

    let mut show = Show::new(creature());
    let early = show.scene.add_skeleton(&creature(), &show.images).unwrap();
    let extra = Sprite::figure(show.scene.skeleton(early).unwrap().default_skin());
    let elsewhere = show.scene.add_group(Group::new());
    let crowd = show.scene.add_batch(elsewhere, [extra; 600]).unwrap();
    for index in 0..600 {
        show.scene.edit_in_batch(crowd, index).unwrap().override_morph(0, 1.0).unwrap();
    }
    show.scene.regroup(show.figure, elsewhere).unwrap();
    dress(&mut show);
    show.scene.remove_skeleton(early).unwrap();
    rig.picture(&mut show.scene);
    assert_eq!(rig.counters().invalid, 600);
    show.scene.remove_batch(crowd).unwrap();
    let sprite = show.scene.get(show.figure).unwrap();
    show.edit().set(sprite.at(Vec2::ZERO)).unwrap();
    let behind = show.scene.add_group(Group::new().layer(-1));
    show.scene.regroup(show.figure, behind).unwrap();
    show.scene.add_skeleton(&creature(), &show.images).unwrap();
    rig.picture(&mut show.scene);
    show.edit().at(CENTRE);
    show.seek(0.4);
    let edited = rig.picture(&mut show.scene);
    assert_same(&edited, &rig.picture(&mut fresh.scene));

    let hand = show.scene.figure(show.figure).unwrap().bone(HAND).unwrap();
    let mut pose = faded(&show.sampled(WAVE, 0.4), &show.sampled(BOW, 0.4), 0.4);
    pose.bones[ARM].rotation += 1.0;
    assert!(hand.abs_diff_eq(Affine2::from_translation(CENTRE) * bones_of(&show.skeleton, &pose)[HAND], 1e-3));
}
