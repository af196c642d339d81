//! Captures, and writing them out.

use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{Rig, assert_pixels, bytes, numbered};
use std::io::{ErrorKind, Read};
use throng::{Capture, Error, Scene, Video};

fn capture(rig: &mut Rig, scene: &mut Scene, number: u32) -> Capture {
    scene.background = numbered(number);
    let camera = rig.camera();
    rig.draw(scene, &camera).unwrap();
    rig.capture().unwrap()
}

#[test]
fn captures_keep_their_frames_on_any_thread_and_their_buffers_go_round() {
    let (mut rig, mut scene) = (Rig::new([33, 7]), Scene::new());
    let mut sizes = Vec::new();
    for _ in 0..3 {
        let held = Vec::from_iter((0..5).map(|number| capture(&mut rig, &mut scene, number)));
        sizes.push(rig.gpu().allocated_bytes());
        let check =
            |(capture, number): (Capture, u32)| assert_pixels(&capture.picture().unwrap(), |_, _| numbered(number));
        std::thread::spawn(move || held.into_iter().zip(0..5).rev().for_each(check)).join().unwrap();
    }
    assert_eq!(sizes[1], sizes[2]);

    let (unread, old) = (capture(&mut rig, &mut scene, 1), capture(&mut rig, &mut scene, 2));
    drop(unread);
    rig.resize([2, 2]).unwrap();
    assert!(rig.capture().is_err() && old.is_ready().unwrap());
    assert_eq!(
        (capture(&mut rig, &mut scene, 3).size(), old.picture().unwrap()[(32, 6)].0),
        ([2, 2], bytes(numbered(2)))
    );
}

#[test]
fn a_video_writes_its_frames_in_order_raw_or_as_pngs() {
    let (mut rig, mut scene, folder) = (Rig::new([3, 2]), Scene::new(), Folder::new());
    let ((mut reader, writer), root) = (std::io::pipe().unwrap(), folder.path(""));
    let (mut raw, mut pngs) = (Video::raw(writer), Video::pngs(move |index| root.join(format!("{index}.png"))));
    for number in 0..50 {
        raw.push(capture(&mut rig, &mut scene, number)).unwrap();
        pngs.push(rig.capture().unwrap()).unwrap();
    }
    raw.finish().unwrap();
    drop(pngs);
    let mut written = Vec::new();
    reader.read_to_end(&mut written).unwrap();
    assert_eq!(written, Vec::from_iter((0..50).flat_map(|number| bytes(numbered(number)).repeat(6))));
    for number in 0..50 {
        assert_pixels(&image::open(folder.path(&format!("{number}.png"))).unwrap().into_rgba8(), |_, _| {
            numbered(number)
        });
    }
}

#[test]
fn a_video_that_cannot_be_written_says_why_and_stops() {
    let (mut rig, mut scene, folder) = (Rig::new([3, 2]), Scene::new(), Folder::new());
    let mut raw = Video::raw(std::io::pipe().unwrap().1);
    let failure = (0..100).try_for_each(|number| raw.push(capture(&mut rig, &mut scene, number)));
    assert!(matches!(&failure, Err(Error::Output(error)) if error.kind() == ErrorKind::BrokenPipe), "{failure:?}");
    assert_refused(raw.push(rig.capture().unwrap()), &["has failed"]);

    let path = folder.path("missing/a.png");
    let mut pngs = Video::pngs(move |_| path.clone());
    pngs.push(rig.capture().unwrap()).unwrap();
    assert_refused(pngs.finish(), &["missing/a.png: its folder does not exist"]);
}
