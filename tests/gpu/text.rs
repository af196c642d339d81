//! Fonts and texts.

use crate::damage::{assert_survives_damage, assert_warned, savings};
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::lettering::fallback_font;
use crate::rig::{BLUE, RED, Rig, assert_pixels, assert_same, block, painted, stage};
use std::time::Duration;
use throng::formats::Loader;
use throng::{Align, Color, Font, FontId, Found, Pick, RgbaImage, Scene, Text, Vec2};

/// `A` is a block of 2x3 and `V` one of 1x3, and they kern.
const TEXT: &str = "info face=\"a b\" size=-4 charset=\"\"\ncommon lineHeight=4 base=3\npage id=0 file=\"art\\föñt.PNG\"\nchars count=9\n\
    char id=65 x=0 y=0 width=2 height=3 xoffset=0 yoffset=1 xadvance=4 page=0 chnl=15 letter=\"\"\"\n\
    char id=86 x=2 y=0 width=1 height=3 xoffset=0 yoffset=0 xadvance=2 page=0 chnl=15\n\
    char id=32 xadvance=1\nkerning first=65 second=86 amount=-1\n";
const XML: &str = r#"<font><info size="4"/><common lineHeight="4" base="3"/><pages><page id="0" file="art/föñt.PNG"/></pages><chars>
<char id="65" x="0" y="0" width="2" height="3" yoffset="1" xadvance="4"/><char id="86" x="2" y="0" width="1" height="3" xadvance="2"/>
<char id="32" xadvance="1"/></chars><kernings><kerning first="65" second="86" amount="-1"/></kernings></font>"#;

fn binary() -> Vec<u8> {
    let block = |kind: u8, bytes: &[u8]| [&[kind][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let words = |words: &[i16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let chars = words(&[
        65,
        0,
        0,
        0,
        2,
        3,
        0,
        1,
        4,
        15 << 8,
        86,
        0,
        2,
        0,
        1,
        3,
        0,
        0,
        2,
        15 << 8,
        32,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        1,
        0,
    ]);
    let (info, common) =
        (block(1, &words(&[-4, 0, 0, 0, 0, 0, 0, 0])), block(2, &words(&[4, 3, 3, 3, 1, 0, 0, 0])[..15]));
    [
        b"BMF\x03".into(),
        info,
        common,
        block(3, "art/föñt.PNG\0".as_bytes()),
        block(4, &chars),
        block(5, &words(&[65, 0, 86, 0, -1])),
    ]
    .concat()
}

fn folder(page: RgbaImage) -> Folder {
    let folder = Folder::new();
    page.save_with_format(folder.path("art/föñt.PNG"), image::ImageFormat::Png).unwrap();
    folder
}

fn blocks() -> Font {
    Loader::new().font(folder(painted(3, 3, |_, _| Color::WHITE)).write("f", TEXT)).unwrap()
}

fn drawn(rig: &mut Rig, font: &Font, make: impl FnOnce(FontId) -> Text<'static>) -> RgbaImage {
    let (mut scene, group, _) = stage();
    let text = make(scene.add_font(font.clone()).unwrap());
    scene.add_text(group, &text).unwrap();
    rig.picture(&mut scene)
}

/// One row of each line, with `#` for white.
fn rows(picture: &RgbaImage) -> String {
    let row = |y| String::from_iter((0..picture.width()).map(|x| if picture[(x, y)][0] == 255 { '#' } else { '.' }));
    Vec::from_iter((1..picture.height()).step_by(4).map(row)).join(" ")
}

#[test]
fn the_three_forms_of_bmfont_draw_the_same_kerned_text() {
    let (folder, mut rig) = (folder(painted(3, 3, |_, _| Color::WHITE)), Rig::new([9, 5]));
    for bytes in savings(TEXT).into_iter().chain(savings(XML)).chain([binary()]) {
        let font = Loader::new().font(folder.write("F.FNT", bytes)).unwrap();
        let lit = |x, y| matches!((x, y), (0 | 1 | 6 | 7, 1..=3) | (3, 0..=2));
        assert_pixels(&drawn(&mut rig, &font, |font| Text::new(font, "AV A").tint(RED)), |x, y| {
            if lit(x, y) { RED } else { Color::BLACK }
        });
    }
    assert_refused(
        Loader::new().font(folder.write("f", &dejavu::sans::regular()[..9000])),
        &["f: it is not a whole TrueType"],
    );
    [TEXT.into(), XML.into(), binary()].iter().for_each(|bytes| assert_survives_damage(&folder.write("f", bytes)));
}

/// A text with one part replaced by bytes that need not be UTF-8.
fn with_bytes(text: &str, part: &str, bytes: &[u8]) -> Vec<u8> {
    let (before, after) = text.split_once(part).unwrap();
    [before.as_bytes(), bytes, after.as_bytes()].concat()
}

#[test]
fn a_bmfont_is_the_same_whatever_its_spacing_and_the_fields_that_drawing_does_not_need() {
    let (folder, mut rig) = (folder(painted(3, 3, |_, _| Color::WHITE)), Rig::new([9, 5]));
    let mut files = vec![
        TEXT.replace(' ', "\t").into(),
        TEXT.replace('\n', "\r").into(),
        format!("# Made by a tool.\n\n{TEXT}").into(),
        TEXT.replace("PNG\"", "PNG\"\tother=1").into(),
        format!("<?xml version=\"1.0\"?>\n<!-- <a> -->\n{XML}").into(),
        [binary(), b"\r\n".into()].concat(),
    ];
    // The `info` block may come last.
    let whole = binary();
    files.push([&whole[..4], &whole[25..], &whole[4..25]].concat());
    for stray in [&b"Caf\xe9"[..], b"\x83\x53\x83", b"a\0", b"\x01", b"<", b"&", b">", b"\""] {
        let quoted = |start: &str| [start.as_bytes(), stray, b"\""].concat();
        files.push(with_bytes(TEXT, "face=\"a b\"", &quoted("face=\"")));
        files.push(with_bytes(XML, "<info", &quoted("<info face=\"")));
        files.push(with_bytes(XML, "xadvance=\"4\"", &quoted("xadvance=\"4\" letter=\"")));
        let info = [&whole[9..23], stray, b"\0"].concat();
        files.push([&whole[..5], &(info.len() as u32).to_le_bytes(), &info, &whole[25..]].concat());
    }
    let wanted = drawn(&mut rig, &blocks(), |font| Text::new(font, "AV A"));
    for bytes in files {
        let font = Loader::new().font(folder.write("f", &bytes));
        let font = font.unwrap_or_else(|error| panic!("{}: {error}", bytes.escape_ascii()));
        assert_same(&drawn(&mut rig, &font, |font| Text::new(font, "AV A")), &wanted);
    }
    for fault in ["bmfont-tabs", "bmfont-code-page"] {
        let font = Loader::new().font(format!("tests/faults/{fault}/font.fnt")).unwrap();
        assert!(font.has('A') && font.has('B'));
    }
}

#[test]
fn a_wrong_record_of_a_bmfont_costs_only_itself() {
    let (folder, loader) = (folder(painted(3, 3, |_, _| Color::WHITE)), Loader::new());
    let mut outside = binary();
    let second_x = outside.len() - 15 - 2 * 20 + 4;
    outside[second_x] = 3;
    let mut short_kerning = binary();
    let kerning_length = short_kerning.len() - 14;
    short_kerning[kerning_length] = 9;
    short_kerning.pop();
    for (bytes, has_v, warning) in [
        (TEXT.replace("x=2", "x=3").into(), false, "f: line 6: character 86, 1x3 at 3, 0, is not within a page 0"),
        (TEXT.replace("x=2", "x=two").into(), false, "f: line 6: `x` is \"two\", not a number, so that is left out"),
        (TEXT.replace("=2 page=0", "=2 page=7").into(), false, "is not within a page 7"),
        (TEXT.replace("amount=-1", "amount=NaN").into(), true, "f: line 8: `amount` is \"NaN\""),
        (XML.replace("x=\"2\"", "x=\"2px\"").into(), false, "f: line 2: `x` is \"2px\""),
        (XML.replace("first=\"65\"", "first=\"A\"").into(), true, "f: line 3: `first` is \"A\""),
        (outside, false, "character 86, 1x3 at 3, 0, is not within"),
        (short_kerning, true, "the block ends within a `kerning` record"),
    ] {
        let font = loader.font(folder.write("f", bytes)).unwrap();
        assert_eq!([font.has('A'), font.has('V'), font.has(' ')], [true, has_v, true], "{warning}");
        assert_warned(&loader, &[warning]);
    }
}

#[test]
fn a_text_bmfont_that_is_cut_short_is_told() {
    let (folder, loader) = (folder(painted(3, 3, |_, _| Color::WHITE)), Loader::new());
    let until = |end| loader.font(folder.write("f", TEXT.split(end).next().unwrap()));
    assert_refused(until("xadvance=2"), &["f: line 6: the file ends too soon, after 1 of its 9 `char` records"]);
    let font = until("char id=86").unwrap();
    assert!(font.has('A') && !font.has('V'));
    assert_warned(&loader, &["f: line 5: the file may be cut short"]);
}

#[test]
fn a_bmfont_says_what_its_channels_hold() {
    let page = |x, _| Color::rgb([255, 0, 0][x as usize], [255, 255, 0][x as usize], 0);
    let (folder, mut rig) = (folder(painted(3, 3, page)), Rig::new([3, 1]));
    for (green, wanted) in [(3, [Color::WHITE, BLUE, BLUE]), (1, [Color::WHITE, Color::BLACK, BLUE])] {
        let common = format!("common lineHeight=4 alphaChnl=4 redChnl=0 greenChnl={green} blueChnl=3");
        let text = format!("{common}\npage id=0 file=art/föñt.PNG\nchar id=65 width=3 height=3");
        let (mut scene, group, _) = stage();
        scene.background = BLUE;
        let font = scene.load_font(folder.write("f", text)).unwrap();
        scene.add_text(group, &Text::new(font, "A")).unwrap();
        assert_pixels(&rig.picture(&mut scene), |x, _| wanted[x as usize]);
    }
}

#[test]
fn an_outline_font_with_a_damaged_em_is_refused_before_it_is_rasterised() {
    let (folder, mut bytes) = (Folder::new(), dejavu::sans::regular().to_vec());
    let table = |tag: &[u8]| {
        let entry = bytes.chunks(4).position(|word| word == tag).unwrap() * 4;
        u32::from_be_bytes(bytes[entry + 8..][..4].try_into().unwrap()) as usize
    };
    let (head, hhea) = (table(b"head"), table(b"hhea"));
    bytes[head + 18..][..2].copy_from_slice(&[0, 16]);
    assert_refused(Loader::new().font(folder.write("f", &bytes)), &["f: ", "its lines are 149 ems high"]);
    bytes[hhea + 4..][..4].copy_from_slice(&[0, 16, 0, 0]);
    let (mut scene, group, _) = stage();
    let font = scene.load_font(folder.write("f", &bytes)).unwrap();
    assert_refused(scene.add_text(group, &Text::new(font, "A")), &["f: glyph 36 is damaged"]);
}

#[test]
fn lines_wrap_align_and_measure() {
    let (font, mut rig) = (blocks(), Rig::new([12, 12]));
    for (string, align, wanted) in [
        ("A A A", Align::Left, "##...##..... ##.......... ............"),
        ("A A A", Align::Right, "...##...##.. ........##.. ............"),
        ("A A A", Align::Justify, "##......##.. ##.......... ............"),
        ("A\r\n\nVV", Align::Center, "....##...... ............ ....#.#....."),
        ("A\rV\u{2028}A", Align::Left, "##.......... #........... ##.........."),
        ("V\u{85}A\u{ad}\u{200d}A\u{fe0f}\u{200b}AA", Align::Left, "#........... ##..##...... ##..##......"),
        ("V AAAA", Align::Left, "#........... ##..##..##.. ##.........."),
    ] {
        assert_eq!(
            rows(&drawn(&mut rig, &font, |font| Text::new(font, string).wrap(12.0).align(align))),
            wanted,
            "{string} {align:?}"
        );
    }
    let spaced = drawn(&mut rig, &font, |font| {
        Text::new(font, "AV").kerning(false).letter_spacing(1.0).pivot([1.0, 1.0]).at([12.0, 8.0])
    });
    assert_eq!(rows(&spaced), "............ ....##...#.. ............");

    let mut scene = Scene::new();
    let text = Text::new(scene.add_font(font).unwrap(), "AV A\nA");
    assert_eq!(
        [text.clone(), text.clone().size(8.0).line_spacing(1.5)].map(|text| scene.measure(&text).unwrap()),
        [Vec2::new(10.0, 8.0), Vec2::splat(20.0)]
    );
    assert_refused(scene.measure(&text.size(f32::NAN)), &["a text needs finite values"]);
}

#[test]
fn a_distance_field_stays_sharp_at_any_size() {
    // The outline is upright, three eighths of the way across.
    let folder =
        folder(painted(4, 3, |x, _| [192, 128, 64, 0].map(|grey| Color::rgb(grey, grey, x as u8 * 80))[x as usize]));
    let text = "info size=4\ncommon lineHeight=4 base=3\npage id=0 file=art/föñt.PNG\ndistanceField fieldType=msdf distanceRange=4\nchar id=65 width=4 height=3";
    let font = Loader::new().font(folder.write("f", text)).unwrap();
    let picture = drawn(&mut Rig::new([64, 8]), &font, |font| Text::new(font, "A").size(64.0));
    assert!(
        (0..64).all(|x| x / 2 == 11 || x / 2 == 12 || picture[(x, 4)][0] == if x < 24 { 255 } else { 0 }),
        "{picture:?}"
    );
}

#[test]
fn outline_fonts_are_kerned_shaped_and_ordered_by_direction() {
    let mut scene = Scene::new();
    let font = scene.default_font().unwrap();
    let width = |string: &str, kerning| scene.measure(&Text::new(font, string).size(64.0).kerning(kerning)).unwrap().x;
    // DejaVu Sans has 2,048 units to the em: A and V advance by 1,401 and kern by -131.
    assert_eq!([width("AV", false), width("AV", true)], [2802.0 / 32.0, 2671.0 / 32.0]);
    assert_eq!((width("e\u{301}", true), width("\t", true)), (width("é", true), 4.0 * width(" ", true)));
    assert!(width("سلام", true) < ["س", "ل", "ا", "م"].map(|letter| width(letter, true)).iter().sum::<f32>() * 0.9);

    let spaced = |units| scene.measure(&Text::new(font, "ffi").letter_spacing(units)).unwrap().x;
    assert_eq!((spaced(10.0) - spaced(0.0)).round(), 30.0);

    let mut rig = Rig::new([96, 24]);
    let mut picture = |string: &'static str, font: &Font| drawn(&mut rig, font, |font| Text::new(font, string));
    let plain = picture("a אב b", &Font::default());
    assert!(plain.pixels().filter(|pixel| pixel[0] > 128).count() > 60);
    // An override has the same letters run left to right.
    assert_same(&picture("a \u{202d}בא\u{202c} b", &Font::default()), &plain);
    assert!(
        [[true, false], [false, true], [true, true]]
            .iter()
            .all(|&[bold, italic]| picture("a אב b", &Font::sans(bold, italic)) != plain)
    );
}

#[test]
fn each_grapheme_comes_from_the_first_font_that_has_it_and_emoji_from_one_with_colours() {
    let mut scene = Scene::new();
    let [alone, both] =
        [Font::default(), Font::default().fallback(fallback_font())].map(|font| scene.add_font(font).unwrap());
    let width = |font, string| scene.measure(&Text::new(font, string)).unwrap().x;
    // Every glyph of the fallback is 16 wide, and it too has an `a`. Only it has the mark, which takes its letter along.
    assert_eq!(width(both, "AVa 日😀 אב"), width(alone, "AVa ") + 32.0 + width(alone, " אב"));
    assert_eq!([width(both, "😀"), width(both, "😀\u{fe0e}")], [16.0, width(alone, "😀")]);
    assert_eq!([width(both, "a\u{3099}"), width(both, "語")], [16.0, width(alone, "語")]);
    assert_refused(scene.add_font(Font::default().fallback(blocks())), &["is a BMFont, and only a TrueType"]);

    // A BMFont can have fallbacks too. Their letters take the text's tint, and their emoji do not.
    let font = blocks().fallback(fallback_font());
    let picture = drawn(&mut Rig::new([16, 3]), &font, |font| Text::new(font, "A日😀V").tint(BLUE));
    assert_pixels(&picture, |x, y| match (x, y) {
        (0 | 1, 1..) | (4 | 5 | 12, _) => BLUE,
        (8..12, 0) => Color::WHITE,
        (8..12, _) => RED,
        _ => Color::BLACK,
    });
}

#[test]
fn a_text_that_grows_keeps_its_order_its_motion_and_other_handles() {
    let (mut rig, font) = (Rig::new([40, 12]), blocks());
    let build = |string: &str| {
        let (mut scene, group, white) = stage();
        let font = scene.add_font(font.clone()).unwrap();
        let text = scene.add_text(group, &Text::new(font, string)).unwrap();
        scene.edit_text(text).unwrap().scale(2.0).tween_position([0.0, 4.0], 1.0).unwrap();
        let cover = scene.add(group, block(white, [30, 0, 10, 12], BLUE)).unwrap();
        scene.clock = Duration::from_millis(500);
        (scene, text, cover)
    };
    let (mut scene, text, cover) = build("");
    for string in ["V", "AVAVAVA", "", "AAAAAAAAAAAAAAAAAA", "VA"] {
        let pick = scene.pick(Pick::at([35.0, 5.0])).unwrap();
        let camera = rig.camera();
        rig.draw(&mut scene, &camera).unwrap();
        scene.edit_text(text).unwrap().set(string).unwrap();
        assert_same(&rig.picture(&mut scene), &rig.picture(&mut build(string).0));
        assert_eq!(
            (scene.picked(&pick).unwrap()[0].found, scene.get(cover).unwrap().tint),
            (Found::Sprite(cover), BLUE)
        );
    }
    scene.edit_text(text).unwrap().hidden(true).set("AAA").unwrap().hidden(false).set("A").unwrap();
    assert_same(&rig.picture(&mut scene), &rig.picture(&mut build("A").0));
    scene.remove_batch(text).unwrap();
    assert_eq!(scene.len(), 1);
}

#[test]
fn a_scene_file_holds_fonts_and_texts() {
    let (folder, mut rig) = (folder(painted(3, 3, |_, _| Color::WHITE)), Rig::new([12, 12]));
    folder.write("f.fnt", TEXT);
    let text = r##"{"size": [12, 12], "background": "#000000", "time": 1, "fonts": {"f": {"path": "f.fnt"}}, "groups": [{"sprites": [
        {"text": {"string": "A A A", "font": "f", "wrap": 12, "align": "right"}, "animate": {"velocity": [0, 4]}}]}]}"##;
    let mut file = folder.scene(text).unwrap();
    assert_eq!(rows(&rig.picture_from(&mut file.scene, &file.camera)), "............ ...##...##.. ........##..");
    assert_refused(
        folder.scene(text.replace("\"font\": \"f\"", "\"font\": \"g\"")),
        &["groups[0].sprites[0]: \"g\" names no font"],
    );
    folder.write("vast.fnt", TEXT.replace("size=-4", "size=1000000"));
    let outlined = text.replace("f.fnt", "vast.fnt").replace(r#""wrap": 12"#, r#""size": 16, "outline": {}"#);
    assert_refused(folder.scene(outlined), &["vast.fnt", "may span 256 of its texels"]);
    file.scene.remove_font(file.fonts["f"]).unwrap();
    rig.picture_from(&mut file.scene, &file.camera);
    assert_eq!(rig.counters().invalid, 3);
}
