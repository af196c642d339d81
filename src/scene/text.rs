//! Texts: batches with a sprite for each glyph.
//!
//! All of a text's sprites are at its position, and differ only in image, pivot and ink. So whatever moves, turns,
//! scales or sorts a sprite does the same to a text as a whole.

use crate::font::layout::Style;
use crate::scene::assets::typeset::{Decoration, GlyphSprite, SpanStart};
use crate::scene::store::column::Move;
use crate::scene::store::edit::forward_to_sprites;
use crate::scene::store::handles::repoint_handle;
use crate::scene::view::pick::SlotShift;
use crate::scene::{BatchId, Color, FontId, GroupId, Scene, Sprite, SpriteMut, Tween};
use crate::{Align, Error, Result, limits};
use bytemuck::Zeroable;
use glam::Vec2;
use std::borrow::Cow;
use std::fmt;

/// A text has sprites for this many glyphs at least, so that a counter seldom has to grow.
const LEAST_ROOM: usize = 4;

/// A string, and how it is laid out and drawn.
///
/// ```
/// # use throng::{Color, Group, Scene, Text};
/// # let mut scene = Scene::new();
/// # let group = scene.add_group(Group::new());
/// let font = scene.default_font()?;
/// let hit = scene.add_text(group, &Text::new(font, "-42").size(20.0).pivot([0.5, 1.0]).at([80.0, 60.0]))?;
/// scene.edit_text(hit)?.launch([0.0, -50.0], [0.0, 0.0]).tween_tint(Color::TRANSPARENT, 0.8)?;
/// scene.remove_after(hit, 0.8)?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Text<'a> {
    font: FontId,
    string: Cow<'a, str>,
    spans: Vec<SpanStart>,
    style: Style,
    decoration: Decoration,
    look: Sprite,
}

impl<'a> Text<'a> {
    /// A white, unwrapped text with its top left at the origin. Each line break, such as `\n`, starts a new line.
    pub fn new(font: FontId, string: impl Into<Cow<'a, str>>) -> Self {
        let style = Style {
            size: None,
            wrap: None,
            align: Align::Left,
            pivot: Vec2::ZERO,
            line_spacing: 1.0,
            letter_spacing: 0.0,
            kerning: true,
            qt_metrics: false,
        };
        let look = Sprite::new(Zeroable::zeroed());
        Self { font, string: string.into(), spans: Vec::new(), style, decoration: Decoration::default(), look }
    }

    /// Appends a string in a colour of its own, or with `None` in the text's tint.
    ///
    /// ```
    /// # use throng::{Color, Scene, Text};
    /// # let font = Scene::new().default_font()?;
    /// let loot = Text::new(font, "You found ").span("250 gold", Color::rgb(255, 200, 0)).span(".", None);
    /// # Ok::<(), throng::Error>(())
    /// ```
    #[must_use]
    pub fn span(mut self, string: &str, color: impl Into<Option<Color>>) -> Self {
        self.spans.push(SpanStart { byte: self.string.len(), color: color.into() });
        self.string.to_mut().push_str(string);
        self
    }

    /// Draws a line around the glyphs, and behind all of them. Its width is in the units of the size, and may be up to
    /// half of that.
    #[must_use]
    pub fn outline(self, color: Color, width: f32) -> Self {
        Self { decoration: Decoration { outline_color: Some(color), outline_width: width, ..self.decoration }, ..self }
    }

    /// Draws the shape of the text and its outline behind both, moved right and down by `offset`.
    #[must_use]
    pub fn shadow(self, color: Color, offset: impl Into<Vec2>) -> Self {
        let decoration = Decoration { shadow_color: Some(color), shadow_offset: offset.into(), ..self.decoration };
        Self { decoration, ..self }
    }

    builders! {
        /// Sets the font.
        font(font: FontId) => font = font;
        /// Sets the font size, in world units to the em. The default is 16, or for a BMFont the size that it was made
        /// at.
        size(size: f32) => style.size = Some(size);
        /// Breaks lines to fit this width, which becomes the width of the text's box.
        wrap(width: f32) => style.wrap = Some(width);
        /// Sets how the lines are aligned within the text's box.
        align(align: Align) => style.align = align;
        /// Sets the point of the text's box that lies at its position, as a fraction from the top left.
        pivot(pivot: impl Into<Vec2>) => style.pivot = pivot.into();
        /// Multiplies the distance between lines.
        line_spacing(factor: f32) => style.line_spacing = factor;
        /// Adds this many world units after each character.
        letter_spacing(units: f32) => style.letter_spacing = units;
        /// Turns kerning on or off.
        kerning(kerning: bool) => style.kerning = kerning;
        /// Softens the shadow's edge over this distance on each side, which may be up to half the size.
        shadow_blur(distance: f32) => decoration.shadow_blur = distance;
        /// Makes the text a label, which stands in the world but has all its lengths
        /// [in pixels](field@Sprite::in_pixels).
        in_pixels(in_pixels: bool) => look.in_pixels = in_pixels;
        /// Sets whether the text is [lit](field@Sprite::lit).
        lit(lit: bool) => look.lit = lit;
        /// Sets whether the text may [block lights](field@Sprite::blocks_light).
        blocks_light(blocks: bool) => look.blocks_light = blocks;
        /// Sets whether the text may cast a [sun shadow](field@Sprite::sun_shadow).
        sun_shadow(casts: bool) => look.sun_shadow = casts;
        /// Sets the position.
        at(position: impl Into<Vec2>) => look.position = position.into();
        /// Sets the colour. Spans, the outline and the shadow keep theirs, and only fade with its alpha.
        tint(tint: Color) => look.tint = tint;
    }

    /// Sets any other field of the glyphs' sprites, such as rotation, depth or material. Their image and pivot cannot
    /// be changed.
    #[must_use]
    pub fn look(self, change: impl FnOnce(Sprite) -> Sprite) -> Self {
        Self { look: change(self.look), ..self }
    }

    /// Makes the text measure as it does in Qt. Tiled fits a text's box to that width, to a 64th of a pixel.
    #[cfg(feature = "formats")]
    pub(crate) fn with_qt_metrics(mut self) -> Self {
        self.style.qt_metrics = true;
        self
    }

    /// The size of the text's box in a font, in world units.
    #[cfg(feature = "formats")]
    pub(crate) fn size_in(&self, font: &crate::Font) -> Result<Vec2> {
        font.layout(&self.string, &self.style, false).map(|layout| layout.box_size())
    }
}

/// What a batch needs beside its sprites in order to be a text.
#[derive(Clone, Copy)]
pub struct TextState {
    font: FontId,
    style: Style,
    decoration: Decoration,
    /// The scale that the glyphs' sprites have when the text's own scale is 1.
    unit: f32,
    /// How many of the batch's sprites show glyphs. The rest are hidden.
    glyphs: usize,
    hidden: bool,
}

/// A text that is borrowed for editing, from [`Scene::edit_text`]. Most methods do for the whole text what the
/// [`SpriteMut`] method of the same name does.
pub struct TextMut<'a> {
    scene: &'a mut Scene,
    id: BatchId,
    state: TextState,
}

impl fmt::Debug for TextMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextMut").field("id", &self.id).field("glyphs", &self.state.glyphs).finish_non_exhaustive()
    }
}

impl TextMut<'_> {
    forward_to_sprites! {
        setters {
            at(position: impl Into<Vec2> => Vec2);
            move_by(offset: impl Into<Vec2> => Vec2);
            height(height: f32 => f32);
            rotation(radians: f32 => f32);
            tint(tint: Color => Color);
            depth(depth: f32 => f32);
            lit(lit: bool => bool);
            launch(velocity: impl Into<Vec2> => Vec2, gravity: impl Into<Vec2> => Vec2);
            stop();
        }
        tweens {
            tween_position(impl Into<Vec2> => Vec2);
            tween_rotation(f32 => f32);
            tween_tint(Color => Color);
        }
    }

    /// Scales the text about its pivot, without drawing its glyphs anew.
    pub fn scale(&mut self, scale: f32) -> &mut Self {
        let scale = scale * self.state.unit;
        self.each(|_, mut glyph| _ = glyph.scale(scale))
    }

    /// Tweens the scale that [`Self::scale`] sets.
    pub fn tween_scale(&mut self, to: impl Into<Vec2>, tween: impl Into<Tween>) -> Result<&mut Self> {
        let to = to.into() * self.state.unit;
        let tween = tween.into();
        self.try_each(|glyph| glyph.tween_scale(to, tween).map(drop))
    }

    /// Hides or shows the text.
    pub fn hidden(&mut self, hidden: bool) -> &mut Self {
        self.state.hidden = hidden;
        self.scene.batches[self.id.0.index].text = Some(self.state);
        let glyphs = self.state.glyphs;
        self.each(|index, mut glyph| _ = glyph.hidden(hidden || index >= glyphs))
    }

    /// Shows another string. The text keeps its place in the order, its animations and its parent. If it outgrows its
    /// sprites, their number is doubled, and the later sprites of its group are uploaded again.
    pub fn set(&mut self, string: &str) -> Result<&mut Self> {
        self.show(string, &[])
    }

    /// Shows another string as [`Self::set`] does, made of [spans](Text::span) with their colours.
    pub fn set_spans(
        &mut self,
        spans: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Option<Color>>)>,
    ) -> Result<&mut Self> {
        let empty = Text::new(self.state.font, "");
        let text = spans.into_iter().fold(empty, |text, (string, color)| text.span(string.as_ref(), color));
        self.show(&text.string, &text.spans)
    }

    fn show(&mut self, string: &str, spans: &[SpanStart]) -> Result<&mut Self> {
        let typeset = self.scene.typeset(self.state.font, string, spans, &self.state.style, self.state.decoration)?;
        let room = self.scene.batch_range(self.id)?.slots().len();
        let count = typeset.glyphs.len();
        if count > room {
            self.scene.grow_batch(self.id, count.max(2 * room) - room)?;
        }
        self.state.glyphs = count;
        let hidden = self.state.hidden;
        let mut glyphs = typeset.glyphs.iter();
        self.hidden(hidden).try_each(|sprite| match glyphs.next() {
            Some(&GlyphSprite { image, pivot, ink }) => sprite.pivot(Some(pivot)).ink(ink).image(image).map(drop),
            // A spare sprite keeps no glyph from being freed, and needs no shader feature.
            None => sprite.ink(None).image(typeset.blank).map(drop),
        })
    }

    /// Edits each of the text's sprites, with its index.
    fn each(&mut self, mut edit: impl FnMut(usize, SpriteMut<'_>)) -> &mut Self {
        let range = self.scene.batches[self.id.0.index];
        for (index, slot) in range.slots().enumerate() {
            edit(index, self.scene.edit_slot(range.group.0.index, slot));
        }
        self
    }

    /// Edits the text's sprites in order, until one edit fails.
    fn try_each(&mut self, mut edit: impl FnMut(&mut SpriteMut<'_>) -> Result<()>) -> Result<&mut Self> {
        let range = self.scene.batches[self.id.0.index];
        range.slots().try_for_each(|slot| edit(&mut self.scene.edit_slot(range.group.0.index, slot)))?;
        Ok(self)
    }
}

impl Scene {
    /// Adds a text, in front of the group's other sprites. It is a batch, and is removed, attached and picked as one.
    pub fn add_text(&mut self, group: GroupId, text: &Text<'_>) -> Result<BatchId> {
        let &Text { font, ref string, ref spans, style, decoration, ref look } = text;
        let typeset = self.typeset(font, string, spans, &style, decoration)?;
        let look = Sprite { scale: look.scale * typeset.unit, mesh: None, ..*look };
        let sprite = |index| match typeset.glyphs.get(index) {
            Some(&GlyphSprite { image, pivot, .. }) => Sprite { image, ..look }.pivot(pivot),
            None => Sprite { image: typeset.blank, hidden: true, ..look },
        };
        let glyphs = typeset.glyphs.len();
        let id = self.add_batch(group, (0..glyphs.max(LEAST_ROOM)).map(sprite))?;
        self.groups.touch(group.index()).columns.texts += 1;
        self.batches[id.0.index].text =
            Some(TextState { font, style, decoration, unit: typeset.unit, glyphs, hidden: look.hidden });
        let slots = self.batches[id.0.index].slots();
        for (slot, glyph) in slots.zip(&typeset.glyphs).filter(|(_, glyph)| glyph.ink.is_some()) {
            self.edit_slot(group.index(), slot).ink(glyph.ink);
        }
        Ok(id)
    }

    /// Borrows a text for editing.
    pub fn edit_text(&mut self, id: BatchId) -> Result<TextMut<'_>> {
        let state = self.batch_range(id)?.text.ok_or_else(|| Error::WrongKind("the batch is not a text".into()))?;
        Ok(TextMut { scene: self, id, state })
    }

    /// The size of a text's box in world units, before any scale. The box is as wide as the wrap width or the widest
    /// line, and as high as all the lines. An outline or a shadow may reach past it.
    pub fn measure(&self, text: &Text<'_>) -> Result<Vec2> {
        self.fonts.layout(text.font, &text.string, &text.style).map(|layout| layout.box_size())
    }

    /// Adds copies of a batch's last sprite to its end, and moves the group's later sprites along.
    fn grow_batch(&mut self, id: BatchId, more: usize) -> Result<()> {
        Error::check_limit("sprites", self.len + more, limits::SPRITES)?;
        if self.computes.iter().any(|running| running.batch == id) {
            return Err(Error::Unchangeable("a text that has a compute step cannot grow".into()));
        }
        let range = self.batch_range(id)?;
        let end = range.slots().end;
        let columns = &mut self.groups.edit(range.group)?.columns;
        let later = Move { from: end..columns.owners.len(), to: end + more };
        columns.repeat(end - 1, more);
        for (slot, &owner) in
            columns.owners.iter().enumerate().skip(end + more).filter(|&(slot, _)| !columns.is_hole(slot))
        {
            repoint_handle(&mut self.sprites, &mut self.batches, owner, slot);
        }
        for pending in &mut self.picks {
            pending.note_shift(range.group.index(), SlotShift::Moves(vec![later.clone()]));
        }
        self.batches[id.0.index].len += more;
        self.len += more;
        Ok(())
    }
}
