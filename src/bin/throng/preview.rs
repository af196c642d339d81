//! Scenes that show what is in an atlas or a font, and what a skeleton's preview shares with them.

use throng::{
    Align, Animation, Atlas, Camera, Color, Flipbook, Font, FontId, Group, Result, Scene, Sprite, Text, Vec2,
};

/// The picture's width, unless a size is given.
pub const WIDTH: u32 = 1280;
/// The room for one image and the label under it.
const CELL: Vec2 = Vec2::new(128.0, 150.0);
/// The side of the square that each image is fitted into.
const IMAGE_SIDE: f32 = 112.0;
pub const PAGE: Color = Color::rgb(0x20, 0x23, 0x2b);
pub const CARD: Color = Color::rgb(0x3a, 0x3f, 0x4c);
/// Without a size, a picture stops at this many rows.
const MOST_ROWS: usize = 100;

/// A scene that was made to show a file, with the camera that frames it.
pub struct Preview {
    pub scene: Scene,
    pub camera: Camera,
}

/// What one cell shows.
struct CellContent {
    name: String,
    /// The index of the image, or of the animation's first image.
    image: usize,
    /// The animation to play. It loops, however often its file plays it.
    animation: Option<Animation>,
}

/// A cell's name, which hangs from the middle of its top.
pub fn label(font: FontId, name: &str, is_animation: bool) -> Text<'static> {
    // A long name is cut to its end, which is the part that tells it from its neighbours.
    let cut = name.char_indices().rev().nth(31).map(|(start, _)| format!("…{}", &name[start..]));
    let marker = if is_animation { "▶ " } else { "" };
    let tint = if is_animation { Color::rgb(0xff, 0xd1, 0x66) } else { Color::rgb(0xd0, 0xd4, 0xde) };
    let text = Text::new(font, format!("{marker}{}", cut.as_deref().unwrap_or(name)));
    text.align(Align::Center).pivot([0.5, 0.0]).tint(tint)
}

/// Shows a lone image as it is. Any other atlas becomes a labelled grid of its animations, playing, and then its
/// images.
pub fn atlas(atlas: Atlas, size: Option<[u32; 2]>) -> Result<Preview> {
    let mut scene = Scene::new();
    let cards = scene.add_group(Group::new());
    let pictures = scene.add_group(Group::new());
    let animations = atlas.animations().iter().map(|animation| CellContent {
        name: animation.name.clone(),
        image: animation.frames[0].0,
        animation: Some(animation.clone()),
    });
    let images =
        atlas.names().enumerate().map(|(image, name)| CellContent { name: name.into(), image, animation: None });
    let items: Vec<_> = animations.chain(images).collect();
    let atlas = scene.add_atlas(atlas)?;
    if items[0].name.is_empty() && items.len() == 1 {
        let image = scene.images(atlas)?[0];
        scene.add(pictures, Sprite::new(image).pivot(Vec2::ZERO))?;
        let natural_size = scene.image_size(image)?.as_uvec2().into();
        return Ok(Preview { scene, camera: Camera::new(size.unwrap_or(natural_size)) });
    }

    scene.background = PAGE;
    scene.use_system_fonts(true);
    let font = scene.default_font()?;
    let shapes = scene.shapes()?;
    let width = size.map_or(WIDTH, |[width, _]| width);
    let columns = ((width as f32 / CELL.x) as usize).clamp(1, items.len());
    for (index, CellContent { name, image, animation }) in items.iter().enumerate() {
        let middle = Vec2::new((index % columns) as f32, (index / columns) as f32) * CELL + CELL.x / 2.0;
        scene.add(cards, shapes.rect([IMAGE_SIDE + 8.0; 2]).at(middle).tint(CARD))?;
        let image = scene.images(atlas)?[*image];
        let natural_size = scene.image_size(image)?;
        let fit = IMAGE_SIDE / natural_size.max_element();
        let scale = if fit > 1.0 { fit.floor().min(4.0) } else { fit };
        let sprite = scene.add(
            pictures,
            Sprite::new(image).pivot(Vec2::ZERO).scale(scale).at((middle - natural_size * scale / 2.0).round()),
        )?;
        if let Some(animation) = animation {
            let images = scene.images(atlas)?;
            let frames = animation.frames.iter().map(|&(image, seconds)| (images[image], seconds));
            let flipbook = scene.add_flipbook(Flipbook::new(frames).direction(animation.direction))?;
            scene.edit(sprite)?.play(flipbook)?;
        }
        let label = label(font, name, animation.is_some()).size(10.0).wrap(IMAGE_SIDE + 8.0);
        scene.add_text(pictures, &label.at(middle + Vec2::Y * (IMAGE_SIDE / 2.0 + 5.0)))?;
    }
    let rows = items.len().div_ceil(columns);
    if rows > MOST_ROWS && size.is_none() {
        log::warn!("the first {} of {} images and animations are in view", MOST_ROWS * columns, items.len());
    }
    let whole = (Vec2::new(columns as f32, rows.min(MOST_ROWS) as f32) * CELL).as_uvec2().into();
    Ok(Preview { scene, camera: Camera::new(size.unwrap_or(whole)) })
}

/// Shows a specimen at the font's own size, and at sizes 32 and 72. A font that lacks its letters shows the characters
/// that it has.
pub fn font(font: Font, size: Option<[u32; 2]>) -> Result<Preview> {
    let mut scene = Scene::new();
    scene.background = CARD;
    let mut specimen =
        String::from("Sphinx of black quartz, judge my vow.\nABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 AVATAR (?!&%)");
    if specimen.chars().any(|c| c.is_alphanumeric() && !font.has(c)) {
        specimen =
            ('!'..=char::MAX).filter(|&c| !c.is_control() && !c.is_whitespace() && font.has(c)).take(200).collect();
    }
    let group = scene.add_group(Group::new());
    let font = scene.add_font(font)?;
    let width = size.map_or(WIDTH, |[width, _]| width);
    let specimen = Text::new(font, specimen).wrap((width as f32 - 48.0).max(1.0));
    let mut top = 24.0;
    for text in [specimen.clone(), specimen.clone().size(32.0), specimen.size(72.0)] {
        scene.add_text(group, &text.clone().at([24.0, top]))?;
        top += scene.measure(&text)?.y.round() + 24.0;
    }
    Ok(Preview { scene, camera: Camera::new(size.unwrap_or([width, top as u32])) })
}
