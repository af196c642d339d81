//! The game's pictures, all made in code.

use throng::{Atlas, Color, Filter, Flipbook, FlipbookId, ImageId, Result, RgbaImage, Scene, Vec2};

/// The hero, three monsters, a grave and a blade, side by side. All face right.
const SHEET: [&str; 12] = [
    "....BB.......................wwwww.....y........y...................",
    "...BBBb.....................wwwwwww....yy......yy......sss..........",
    "..BBBBbb....................ww##w##.....yRRRRRRy......sssSS.........",
    "BBByyyybbb..................ww##w##.....RRRRRRRR.....sssssSS........",
    "..ffffff..y......GGGG........www#w......RRRyRRyR.....sss#sSS..y.....",
    "..ff#ff#..y....GGwGGGGg......swsws....rRRRRRRRRRRr...ss###SS..ywwwww",
    "..wwwwww..s...GGwGGGGGGg....s.www....rrRRRw#w#wRRrr..sss#sSS.yyssss.",
    ".BBwwwwbbff...GGGG#GG#Gg...w.sssss.w.rr.RRRRRRRR.rr..sss#sSS..y.....",
    ".BBBwwbbb.s..GGGGG#GG#Ggg..w..www..w.ww.rRRRRRRr.ww..sssssSS........",
    ".BByyyybb.s..GGGGGGGGGggg....sssss......rrrrrrrr.....sssssSS........",
    ".BBBBbbbb.s..gGGGGGGGgggg....w...w......rrr..rrr....gsgssSSgg.......",
    "..SS..SS..s...gggggggggg.....ww..ww.....rrr..rrr....ggggggggg.......",
];
/// The columns at which the sheet's drawings start and end.
const CUTS: [usize; 7] = [0, 12, 26, 37, 52, 61, 68];
const INK: Color = Color::rgb(18, 14, 30);

pub struct Art {
    pub hero: Figure,
    pub monsters: [Figure; 3],
    pub grave: ImageId,
    pub blade: ImageId,
    pub grass: ImageId,
    /// A white disc that fades outwards, with a radius of 1 at [`Art::LIGHT_SCALE`].
    pub glow: ImageId,
    /// A disc like `glow`, but brightest at its rim.
    pub ring: ImageId,
}

/// The images of the hero or a monster.
#[derive(Clone, Copy)]
pub struct Figure {
    pub image: ImageId,
    pub walk: FlipbookId,
}

impl Art {
    pub const LIGHT_SCALE: f32 = 1.0 / 64.0;

    pub fn new(scene: &mut Scene) -> Result<Self> {
        let mut figure = |index| -> Result<Figure> {
            let frames = [scene.add_image(drawing(index, 0)?)?, scene.add_image(drawing(index, 1)?)?];
            Ok(Figure { image: frames[0], walk: scene.add_flipbook(Flipbook::at_rate(&frames, 5.0))? })
        };
        Ok(Self {
            hero: figure(0)?,
            monsters: [figure(1)?, figure(2)?, figure(3)?],
            grave: scene.add_image(drawing(4, 0)?)?,
            blade: scene.add_image(drawing(5, 0)?)?,
            grass: scene.add_image(grass()?)?,
            glow: scene.add_image(light(|radius| (1.0 - radius).max(0.0).powi(2))?)?,
            ring: scene.add_image(light(|radius| radius.powi(8).min((1.0 - radius) * 30.0))?)?,
        })
    }
}

/// The colour of a letter of the sheet. A dot has none.
fn paint(letter: u8) -> Option<Color> {
    Some(match letter {
        b'#' => INK,
        b'w' => Color::rgb(236, 232, 218),
        b's' => Color::rgb(150, 156, 172),
        b'S' => Color::rgb(96, 100, 122),
        b'B' => Color::rgb(70, 140, 255),
        b'b' => Color::rgb(44, 84, 196),
        b'G' => Color::rgb(110, 196, 88),
        b'g' => Color::rgb(56, 128, 72),
        b'R' => Color::rgb(214, 62, 66),
        b'r' => Color::rgb(140, 36, 62),
        b'y' => Color::rgb(255, 210, 80),
        b'f' => Color::rgb(255, 196, 156),
        _ => return None,
    })
}

/// One drawing of the sheet, with an outline, a pivot at its feet, and its body sunk by `crouch` pixels.
fn drawing(index: usize, crouch: i32) -> Result<Atlas> {
    let columns = CUTS[index]..CUTS[index + 1];
    let at = |x: i32, y: i32| {
        let row = SHEET.get(usize::try_from(if y < 11 { y - crouch } else { y }).ok()?)?;
        paint(*row.as_bytes()[columns.clone()].get(usize::try_from(x).ok()?)?)
    };
    let picture = RgbaImage::from_fn(columns.len() as u32 + 2, 14, |x, y| {
        let (x, y) = (x as i32 - 1, y as i32 - 1);
        let outline = at(x - 1, y).or(at(x + 1, y)).or(at(x, y - 1)).or(at(x, y + 1)).map(|_| INK);
        at(x, y).or(outline).unwrap_or(Color::TRANSPARENT).into()
    });
    Atlas::from_picture(picture)?.filter(Filter::Nearest).pivot("", [0.5, 1.0])
}

fn grass() -> Result<Atlas> {
    let mut picture = RgbaImage::from_fn(128, 128, |x, y| {
        let shade = fastrand::Rng::with_seed((x / 8 * 16 + y / 8).into()).u8(..5);
        Color::rgb(26 + shade, 38 + shade, 46 + shade).into()
    });
    for _ in 0..70 {
        let (x, y) = (fastrand::u32(..125), fastrand::u32(..126));
        for (right, down) in [(0, 0), (1, 1), (2, 0), (2, 1)] {
            picture[(x + right, y + down)] = Color::rgb(42, 66, 64).into();
        }
    }
    Ok(Atlas::from_picture(picture)?.filter(Filter::Nearest))
}

/// A white disc whose opacity follows from the distance to its centre, which is 1 at its rim.
fn light(opacity: impl Fn(f32) -> f32) -> Result<Atlas> {
    Atlas::from_picture(RgbaImage::from_fn(128, 128, |x, y| {
        let radius = (Vec2::new(x as f32, y as f32) - 63.5).length() * Art::LIGHT_SCALE;
        Color::WHITE.with_alpha((opacity(radius) * 255.0) as u8).into()
    }))
}
