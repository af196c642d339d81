//! Skeleton files as a SCENE, as `--art`, and in `atlas`.

use crate::shell::Shell;
use image::RgbaImage;

const RED: [u8; 4] = [255, 0, 0, 255];

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("bot.json", include_str!("../skeletons/bot.json"));
    shell.write("bot.atlas", include_str!("../skeletons/bot.atlas"));
    RgbaImage::from_fn(2, 1, |x, _| [RED, [0, 255, 0, 255]][x as usize].into()).save(shell.path("page.png")).unwrap();
    shell
}

fn render(shell: &Shell, line: &str) -> RgbaImage {
    shell.run(&format!("render {line} -o out.png"), 0);
    image::open(shell.path("out.png")).unwrap().into_rgba8()
}

#[test]
fn a_skeleton_shows_each_animation_within_its_cell_and_then_each_skin() {
    let shell = shell();
    // The five cells are 100 px wide, and the second is at the top of its jump.
    let [start, later] = [0, 30].map(|frame| render(&shell, &format!("bot.json --size 500x124 --frame {frame}")));
    let reds = |picture: &RgbaImage, cell: u32| {
        let found = picture.enumerate_pixels().filter(|(x, _, pixel)| x / 100 == cell && pixel.0 == RED);
        Vec::from_iter(found.map(|(x, y, _)| [x, y]))
    };
    assert_eq!([0, 1, 2, 3, 4].map(|cell| reds(&later, cell).is_empty()), [false, false, true, false, true]);
    assert_eq!([0, 1, 3].map(|cell| reds(&start, cell) == reds(&later, cell)), [false, false, true]);
    assert!([&start, &later].iter().flat_map(|picture| reds(picture, 1)).all(|[_, y]| (4..96).contains(&y)));

    shell.refuses("render bot.json -o page.png", 1, "would overwrite");
    std::fs::write(shell.path("bot.skel"), b"\x01\x02\0\x04\x05\x06\x07\x08\x074.2.00\0").unwrap();
    shell.refuses(
        "render bot.skel -o out.png",
        1,
        "bot.skel: it is a binary Spine skeleton: export it from Spine as JSON",
    );
}

#[test]
fn a_skeleton_is_listed_and_is_the_art_of_the_scenes_of_figures_only() {
    let shell = shell();
    let listed = shell.run("atlas bot.json --json", 0).json();
    assert_eq!(listed["skins"], serde_json::json!(["default", "bodies/red", "hats/green"]));
    assert_eq!(
        (&listed["animations"][0]["name"], &listed["animations"][0]["milliseconds"]),
        (&"slide".into(), &2000.into())
    );
    assert!(shell.run("atlas bot.json", 0).out.contains("hats/green"));

    let still = include_str!("../skeletons/bot.json")
        .replace("\"animations\"", "\"unused\"")
        .replace("hats/green\", \"attachments", "none\", \"unused");
    shell.write("still.json", still);
    let picture = render(&shell, "muster --art still.json --sprites 1 --size 200x72");
    let rows = picture.rows().filter(|row| row.clone().any(|pixel| pixel.0 == RED));
    assert_eq!(rows.count(), 48);
    shell.refuses("render crowd --art bot.json -o out.png", 1, "crowd shows no skeleton");
    shell.refuses("render parade --art page.png -o out.png", 1, "parade takes a skeleton as its art");
}
