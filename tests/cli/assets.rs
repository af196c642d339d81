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

#[test]
fn pack_replaces_and_removes_only_its_own_pages_and_does_not_pack_them() {
    let shell = shell();
    shell.write("a.json", r#"{"frames": {}, "meta": {"image": "a.png"}}"#);
    shell.refuses("pack b.png -o a.json", 1, "a.png: it is in the way");
    shell.run("pack a.png -o s-1.json", 0);
    shell.refuses("pack a.png b.png --max-size 8 -o s.json", 1, "s-1.json: it is in the way");

    let shell = self::shell();
    for options in ["--max-size 8", "--max-size 8", ""] {
        assert!(shell.run(&format!("pack . -o s.json {options}"), 0).err.contains("packed 2 images"));
        assert_eq!(["s-1.json", "s-1.png"].map(|name| shell.path(name).exists()), [!options.is_empty(); 2]);
    }
    shell.refuses("pack s.png -o s.json", 1, "would overwrite");
}

#[test]
fn a_font_that_lacks_letters_shows_those_that_it_has() {
    let shell = shell();
    shell.write("f.fnt", "common lineHeight=6\npage id=0 file=b.png\nchar id=9829 width=6 height=6 xadvance=6");
    assert!(!shell.run("render f.fnt -o out.png", 0).err.contains("no glyph"));
    assert!(image::open(shell.path("out.png")).unwrap().into_rgba8().pixels().any(|pixel| pixel.0 == [200, 0, 0, 255]));
    shell.write(
        "s.json",
        r#"{"fonts": {"f": {"path": "f.fnt"}}, "groups": [{"sprites": [{"text": {"string": "x", "font": "f"}}]}]}"#,
    );
    assert!(shell.run("render s.json -o out.png", 0).err.contains("f.fnt has no glyph for 'x'"));
}
