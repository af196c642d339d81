//! Users' compute steps.

use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, block, stage};
use std::time::Duration;
use throng::{Agent, BatchId, Camera, Color, Compute, Field, Scene, Sprite, StepShader, Vec4};

fn step(body: &str, owns: &[Field]) -> Compute {
    Compute::new(
        StepShader::new("test", &format!("void update(inout Agent a) {{ {body} }}")).unwrap(),
        owns.iter().copied(),
    )
}

fn read(rig: &mut Rig, scene: &mut Scene, batch: BatchId) -> Vec<Agent> {
    let reading = scene.read_compute(batch).unwrap();
    rig.draw(scene, &Camera::new([1, 1])).unwrap();
    rig.finish().unwrap();
    reading.get().unwrap().unwrap().to_vec()
}

#[test]
fn results_survive_growth_defragmentations_and_edits_and_move_a_sprite_into_view() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([30, 2]), stage());
    let before = Vec::from_iter((0..3000).map(|_| scene.add(group, Sprite::new(white).hidden(true)).unwrap()));
    let batch =
        scene.add_batch(group, [0, 1].map(|y| block(white, [0, y, 1, 1], RED).at([-4.5, y as f32 + 0.5]))).unwrap();
    let walk =
        step("a.position.x += a.state[0].x * param(0).x; a.tint = vec4(0.0);", &[Field::Position]).params([[1.0; 4]]);
    scene.start_compute(batch, walk, |index| [Vec4::splat(index as f32 + 1.0); 2]).unwrap();
    let mut before = before.into_iter();
    for frame in 0..16 {
        scene.clock = Duration::from_secs(frame.into()) / 60;
        before.by_ref().take(300).for_each(|id| scene.remove(id).unwrap());
        scene.add_batch(group, vec![Sprite::new(white).hidden(true); 1 << frame]).unwrap();
        let color = [RED, GREEN, BLUE][frame as usize % 3];
        scene.edit_batch(batch).unwrap().tints().fill(color);
        scene.edit_batch(batch).unwrap().positions().fill([9.0, 9.0].into());
        // It draws twice, and the clock stands still between.
        assert_pixels(&rig.picture(&mut scene), |x, y| if x + 5 == frame * (y + 1) { color } else { Color::BLACK });
    }
    scene.edit_compute(batch).unwrap().params[0].x = -2.0;
    scene.clock += Duration::from_millis(50);
    let agents = read(&mut rig, &mut scene, batch);
    assert_eq!(
        (agents[0].position.x, agents[1].position.x, agents[1].tint, agents[1].state[1].w),
        (4.5, 13.5, RED, 2.0)
    );

    scene.edit_batch(batch).unwrap().positions().fill([0.5, 0.5].into());
    rig.picture(&mut scene);
    let late = scene.read_compute(batch).unwrap();
    scene.stop_compute(batch).unwrap();
    assert_refused(late.get(), &["ended before"]);
    assert_pixels(&rig.picture(&mut scene), |x, y| if x + y == 0 { RED } else { Color::BLACK });
    assert_refused(scene.read_compute(batch), &["no compute step"]);
}

#[test]
fn a_step_sees_its_neighbours_and_sums_as_the_last_left_them_however_the_clock_got_there() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    scene.clock = Duration::from_secs(864_000);
    let [other, batch] = [7, 1000].map(|count| scene.add_batch(group, vec![Sprite::new(white); count]).unwrap());
    let body = "a.height = mod(agent((agent_index() + 1) % agent_count()).height + float(sum(agent_index() % 3) + step_number()), 97.0);
        add_to_sum(int(a.height) % 4, 1); a.rotation += step_seconds(); a.scale.y = random(0); a.tint.g = 0.0;";
    let compute = step(body, &[Field::Height, Field::Rotation, Field::Scale, Field::Tint]).sums(3).rate(10.0);
    scene
        .edit_batch(batch)
        .unwrap()
        .poses()
        .iter_mut()
        .zip(0..)
        .for_each(|(pose, index)| pose.height = (index * index % 97) as f32);
    scene.start_compute(other, step("a.state[1].x += 1.0;", &[]), |_| Default::default()).unwrap();
    scene.start_compute(batch, compute, |_| Default::default()).unwrap();
    let model = |steps: usize| {
        let (mut heights, mut sums) = (Vec::from_iter((0..1000).map(|index| index * index % 97)), [0; 4]);
        for number in 0..steps {
            heights =
                Vec::from_iter((0..1000).map(|index| (heights[(index + 1) % 1000] + sums[index % 3] + number) % 97));
            sums = std::array::from_fn(|sum| heights.iter().filter(|&height| height % 4 == sum).count());
        }
        heights
    };
    for steps in [1, 2, 9, 4, 9, 0, 12] {
        scene.clock = Duration::from_millis(864_000_000 + steps as u64 * 100 + 50);
        match steps {
            4 => scene.remove_batch(other).unwrap(),
            // Another renderer picks the scene up.
            12 => rig = Rig::new([1, 1]),
            _ => {}
        }
        let agents = read(&mut rig, &mut scene, batch);
        assert!(agents.iter().map(|agent| agent.pose.height as usize).eq(model(steps)), "after {steps} steps");
        let mean = agents.iter().map(|agent| agent.pose.scale.y).sum::<f32>() / 1000.0;
        assert!(
            (agents[5].pose.rotation - steps as f32 / 10.0).abs() < 1e-5
                && (steps == 0 || (mean - 0.5).abs() < 0.04 && agents[5].tint.g == 0)
        );
    }
    // More than a frame may take are refused, and the state stays.
    let now = std::mem::replace(&mut scene.clock, Duration::from_secs(2_000_000));
    assert_refused(rig.draw(&mut scene, &Camera::new([1, 1])), &["too many compute steps due", "1000000"]);
    scene.clock = now;
    assert!(read(&mut rig, &mut scene, batch).iter().map(|agent| agent.pose.height as usize).eq(model(12)));
}

#[test]
fn a_long_catch_up_is_split_over_submissions_reports_progress_and_counts_as_one_frame() {
    let options = throng::GpuOptions { pipeline_statistics: true, ..Default::default() };
    let (mut rig, (mut scene, group, white)) = (Rig::with(options, [1, 1]), stage());
    let (sender, reports) = std::sync::mpsc::channel();
    rig.on_catch_up(move |progress| sender.send((progress.done, progress.due)).unwrap());
    // The first submission ends part way through the large batch's first step.
    let [small, large] = [3, 70_000].map(|count| scene.add_batch(group, vec![Sprite::new(white); count]).unwrap());
    let count = "a.position = vec2(a.position.x + 1.0, float(sum(0))); add_to_sum(0, 1);";
    scene.start_compute(small, step(count, &[Field::Position]).sums(1), |_| Default::default()).unwrap();
    scene.start_compute(large, step(count, &[Field::Position]).sums(1).rate(0.05), |_| Default::default()).unwrap();
    scene.clock = Duration::from_secs(100);
    let early = scene.read_compute(small).unwrap();
    assert!(read(&mut rig, &mut scene, large).iter().all(|agent| agent.position.to_array() == [5.0, 70_000.0]));
    assert!(early.get().unwrap().unwrap().iter().all(|agent| agent.position.to_array() == [6000.0, 3.0]));
    assert_eq!((rig.stats().frame, rig.counters().steps_behind), (1, 0));

    let reports = Vec::from_iter(reports.try_iter());
    assert!(reports.len() > 2 && reports.is_sorted() && reports.ends_with(&[(6005, 6005)]), "{reports:?}");
}

#[test]
fn a_bad_step_is_refused_with_its_file_line_and_cause() {
    for (glsl, cause) in [
        ("void update(inout Agent a) {\n a.speed = 1.0; }", "swarm.glsl:2: error: 'speed'"),
        ("void step(inout Agent a) {}", "must define `void update(inout Agent a)`"),
        ("void update(inout Agent a) { barrier(); }", "cannot wait for other threads"),
    ] {
        assert_refused(StepShader::new("swarm.glsl", glsl), &[cause]);
    }
    let (mut scene, group, _) = stage();
    let empty = scene.add_batch(group, []).unwrap();
    assert_refused(
        scene.start_compute(empty, step("", &[]).rate(0.0), |_| Default::default()),
        &["a compute step must be"],
    );
    assert_refused(
        scene.start_compute(empty, step("", &[]).sums(usize::MAX), |_| Default::default()),
        &["too many sums"],
    );
    scene.start_compute(empty, step("", &[Field::Tint]), |_| Default::default()).unwrap();
    assert_eq!(read(&mut Rig::new([1, 1]), &mut scene, empty), []);
}
