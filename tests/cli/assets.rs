//! `pack` and `atlas`, and `render` on maps, atlases and fonts.

use crate::shell::Shell;
use image::RgbaImage;

fn shell() -> Shell {
    let shell = Shell::new();
    for (name, side) in [("a.png", 4), ("b.png", 6)] {
        RgbaImage::from_fn(side, side, |x, _| [200, 0, 0, if x == 0 { 0 } else { 255 }].into())
            .save(shell.path(name))
            .unwrap();
    }
    shell
}

fn size(shell: &Shell, line: &str) -> (u32, u32) {
    shell.run(&format!("render {line} -o out.png"), 0);
    image::image_dimensions(shell.path("out.png")).unwrap()
}

#[test]
fn pack_writes_what_atlas_lists_and_overwrites_nothing_else() {
    let shell = shell();
    shell.run("pack a.png b.png -o sheet.json", 0);
    shell.run("pack b.png a.png -o sheet.json --max-size 8", 0);
    let images = &shell.run("atlas sheet.json --json", 0).json()["images"];
    assert_eq!(
        (&images[0]["name"], &images[0]["size"], &images[1]["name"]),
        (&"b.png".into(), &vec![6, 6].into(), &"a.png".into())
    );
    assert!(shell.run("atlas sheet-1.json", 0).out.contains("a.png   4x4"));
    assert_eq!((size(&shell, "sheet.json"), size(&shell, "a.png")), ((256, 150), (4, 4)));

    let before = ["a.png", "sheet.png"].map(|name| std::fs::read(shell.path(name)).unwrap());
    shell.refuses("pack a.png -o a.json", 1, "would overwrite");
    shell.refuses("pack b.png -o a.json", 1, "a.png: it is in the way");
    shell.refuses("pack a.png -o a.png", 1, "must end in .json");
    shell.refuses("pack a.png ./a.png -o c.json", 1, "has the name \"a.png\" too");
    shell.refuses("pack b.png -o c.json --max-size 4", 1, "b.png: with its padding it is 7x8");
    shell.refuses("render sheet.json -o sheet.png", 1, "would overwrite");
    assert_eq!(["a.png", "sheet.png"].map(|name| std::fs::read(shell.path(name)).unwrap()), before);
}

#[test]
fn a_map_renders_whole_on_its_own_colour_and_a_font_as_a_specimen() {
    let shell = shell();
    shell.write("m.tmx", r##"<map orientation="orthogonal" width="3" height="1" tilewidth="4" tileheight="4" backgroundcolor="#0000ff">
        <imagelayer parallaxx="0" offsetx="4"><image source="a.png"/></imagelayer><objectgroup><object/></objectgroup></map>"##);
    assert_eq!((size(&shell, "m.tmx --size 7x9"), size(&shell, "m.tmx")), ((7, 9), (12, 4)));
    let picture = image::open(shell.path("out.png")).unwrap().into_rgba8();
    assert_eq!([4, 5, 8].map(|x| picture[(x, 0)].0), [[0, 0, 255, 255], [200, 0, 0, 255], [0, 0, 255, 255]]);
    assert!(shell.run("render m.tmx -o out.png", 0).err.contains("warn: m.tmx: objects that are shapes"));
    shell.refuses("render m.tmx --level Cave -o out.png", 1, "only an LDtk project");
    std::fs::write(shell.path("f.ttf"), dejavu::sans::regular()).unwrap();
    assert_eq!(size(&shell, "f.ttf").0, 1280);
}
