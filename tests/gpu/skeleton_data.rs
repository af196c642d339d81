//! What figures do without a device: events, bounds, and refusing bad skeletons.

use crate::creature::{ARM, BOW, WAVE, creature};
use crate::rig::stage;
use std::time::Duration;
use throng::skeleton::{BonePose, Skeleton, Slot};
use throng::{BoneOverride, Error, Play, PosedFigure, Scene, SkeletonInfo, Sprite, SpriteId};

fn staged() -> (Scene, SkeletonInfo, SpriteId) {
    let (mut scene, group, white) = stage();
    let id = scene.add_skeleton(&creature(), &[white; 2]).unwrap();
    let info = scene.skeleton(id).unwrap().clone();
    let figure = scene.add(group, Sprite::figure(info.default_skin())).unwrap();
    (scene, info, figure)
}

#[test]
fn each_event_passes_once_in_each_loop_however_the_clock_steps() {
    let wave = ["start", "step", "end"];
    for step in [1, 50, 250, 700, 1750] {
        for (once, wanted) in [(false, [&wave[..], &wave, &wave, &wave[..1]].concat()), (true, wave.into())] {
            let (mut scene, info, figure) = staged();
            scene.clock = Duration::from_secs(864_000);
            let end = scene.clock + Duration::from_millis(1750);
            scene.edit(figure).unwrap().play_clip(Play::new(info.clips[WAVE].id).speed(2.0).once(once)).unwrap();
            let mut passed = Vec::new();
            while scene.clock < end {
                let before = scene.clock;
                scene.clock = end.min(before + Duration::from_millis(step));
                passed.extend(scene.figure(figure).unwrap().events(before).map(|event| event.name.clone()));
            }
            assert_eq!(passed, wanted, "in steps of {step} ms");
            let playing = scene.figure(figure).unwrap().playing().unwrap();
            assert_eq!(
                (playing.loops, playing.seconds, playing.is_finished),
                if once { (1, 1.0, true) } else { (3, 0.5, false) }
            );
        }
    }
}

#[test]
fn a_clips_bounds_hold_every_vertex_and_little_else() {
    let (mut scene, info, figure) = staged();
    let mut posed = PosedFigure::default();
    for (skin, clip) in info.skins.iter().flat_map(|skin| info.clips.iter().map(move |clip| (skin.id, clip))) {
        scene.edit(figure).unwrap().skin(skin).unwrap().play_clip(clip.id).unwrap();
        let (mut least, mut most) = (throng::Vec2::MAX, throng::Vec2::MIN);
        for _ in 0..400 {
            scene.figure(figure).unwrap().pose(&mut posed);
            for vertex in &posed.vertices {
                (least, most) = (least.min(vertex.position), most.max(vertex.position));
            }
            scene.clock += Duration::from_secs_f32(clip.seconds / 399.0);
        }
        let [left, top, right, bottom] = scene.clip_bounds(skin, clip.id).unwrap();
        let margins = [least.x - left, least.y - top, right - most.x, bottom - most.y];
        assert!(margins.iter().all(|margin| (0.0..25.0).contains(margin)), "{margins:?} in {}", clip.name);
    }
}

#[test]
fn bad_skeletons_are_refused_with_the_place() {
    type Damage = fn(&mut Skeleton);
    let cases: [(Damage, &str); 11] = [
        (|it| it.bones[1].parent = Some(1), r#"bone "arm": its parent must be an earlier bone"#),
        (|it| it.bones[0].rest.rotation = f32::NAN, r#"bone "body": a bone's pose has NaN"#),
        (|it| it.slots.resize(1025, Slot::default()), "too many slots in a skeleton"),
        (|it| it.attachments[0].image = 2, "attachment 0: there is no image 2"),
        (|it| it.attachments[1].vertices[2].weights[5].bone = 4, "vertex 2: there is no bone 4"),
        (|it| it.attachments[1].triangles[3][0] = 6, "attachment 1: triangle 3 names vertex 6"),
        (|it| it.attachments[1].targets[1].offsets.truncate(6), "it has 6 offsets, and needs one for each of 16"),
        (|it| it.skins[1].entries[0].attachment = 99, r#"skin "giant": there is no attachment 99"#),
        (|it| it.clips[0].samples[1].time = 0.7, r#"clip "wave": it needs samples in order of time"#),
        (|it| it.clips[0].samples[2].order[0] = 2, "sample 2: it lists slot 2 twice"),
        (|it| it.clips[1].variants[0].poses.push(BonePose::default()), "variant 0: it has 5 poses"),
    ];
    let (mut scene, _, white) = stage();
    for (damage, wanted) in cases {
        let mut skeleton = creature();
        damage(&mut skeleton);
        let error = scene.add_skeleton(&skeleton, &[white; 2]).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
    assert_eq!(scene.skeletons().count(), 0);
    scene.add_skeleton(&Skeleton::default(), &[]).unwrap();
}

#[test]
fn misused_figures_are_refused() {
    let (mut scene, info, figure) = staged();
    let image = scene.get(figure).unwrap().image;
    let other = scene.add_skeleton(&creature(), &[image; 2]).unwrap();
    let other = scene.skeleton(other).unwrap().clone();
    assert!(info.clip("run").unwrap_err().to_string().contains(r#"which has ["wave", "bow"]"#));
    assert!(matches!(scene.combine_skins(&[info.default_skin(), other.default_skin()]), Err(Error::WrongKind(_))));
    let mut sprite = scene.edit(figure).unwrap();
    assert!(matches!(sprite.play_clip(other.clips[BOW].id), Err(Error::WrongKind(_))));
    assert!(matches!(sprite.cross_fade(info.clips[BOW].id, -1.0), Err(Error::Value(_))));
    assert!(matches!(sprite.override_bone(4, BoneOverride::adding()), Err(Error::OutOfBounds(_))));
    assert!(matches!(sprite.override_morph(0, f32::INFINITY), Err(Error::Value(_))));
    sprite.play_clip(info.clips[BOW].id).unwrap().skin(other.default_skin()).unwrap();
    assert_eq!(scene.figure(figure).unwrap().playing(), None);
    scene.edit(figure).unwrap().mesh(None).unwrap();
    assert!(matches!(scene.figure(figure), Err(Error::WrongKind(_))));
    scene.remove_skeleton(info.id).unwrap();
    assert!(matches!(scene.edit(figure).unwrap().skin(info.default_skin()), Err(Error::Stale("skeleton"))));
}

#[test]
fn a_figure_that_returns_from_another_skeleton_is_at_rest() {
    let (mut scene, info, figure) = staged();
    let rest = scene.figure(figure).unwrap().local_pose(ARM).unwrap();
    let other = scene.add_skeleton(&creature(), &[scene.get(figure).unwrap().image; 2]).unwrap();
    let other = scene.skeleton(other).unwrap().default_skin();
    let mut sprite = scene.edit(figure).unwrap();
    sprite.play_clip(info.clips[BOW].id).unwrap().override_bone(ARM, BoneOverride::adding().rotation(1.0)).unwrap();
    sprite.skin(other).unwrap().skin(info.default_skin()).unwrap();
    let figure = scene.figure(figure).unwrap();
    assert_eq!((figure.playing(), figure.local_pose(ARM).unwrap()), (None, rest));
}

#[test]
fn putting_skins_on_again_and_again_makes_no_further_skins() {
    let (mut scene, info, _) = staged();
    let [giant, hatted] = ["giant", "hatted"].map(|name| info.skin(name).unwrap());
    let both = scene.combine_skins(&[giant, hatted]).unwrap();
    assert_eq!(scene.combine_skins(&[both, hatted]).unwrap(), both);
    let reversed = scene.combine_skins(&[both, giant]).unwrap();
    assert_ne!(reversed, both);
    assert_eq!(scene.combine_skins(&[reversed, hatted]).unwrap(), both);
}
