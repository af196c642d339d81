//! The JSON scene file.

use crate::{
    Affine2, AtlasId, Blend, Camera, Color, Error, Filter, Grid, Group, GroupId, ImageId, Order, Result, Scene, Sprite,
    Vec2,
};
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

/// The newest version of the format. A file that names none is version 1.
const VERSION: u32 = 1;

/// A count of pixels, which programs that write JSON also spell `320.0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Pixels(u32);

impl TryFrom<f64> for Pixels {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(Self(number as u32)).filter(|whole| f64::from(whole.0) == number);
        whole.ok_or_else(|| format!("{number} is not a whole number of pixels from 0 to {}", u32::MAX))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "[f32; 4]")]
struct Crop([f32; 4]);

impl TryFrom<[f32; 4]> for Crop {
    type Error = String;

    fn try_from(edges @ [left, top, right, bottom]: [f32; 4]) -> Result<Self, String> {
        let sound = [0.0, left, right, 1.0].is_sorted() && [0.0, top, bottom, 1.0].is_sorted();
        sound
            .then_some(Self(edges))
            .ok_or_else(|| format!("crop {edges:?} is not left, top, right and bottom, from 0 to 1"))
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
struct Document<'a> {
    version: u32,
    size: [Pixels; 2],
    background: Color,
    camera: CameraEntry,
    atlases: BTreeMap<String, AtlasEntry>,
    #[serde(borrow)]
    groups: Vec<GroupEntry<'a>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Default for Document<'_> {
    fn default() -> Self {
        let (camera, atlases, groups) = Default::default();
        Self { version: 1, size: [1280, 720].map(Pixels), background: Color::TRANSPARENT, camera, atlases, groups }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a camera")]
struct CameraEntry {
    center: Option<[f64; 2]>,
    zoom: Option<f32>,
    rotation: f32,
    snap: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an atlas, such as {\"path\": \"hero.png\"}")]
struct AtlasEntry {
    path: String,
    #[serde(default)]
    filter: Filter,
    grid: Option<GridEntry>,
    #[serde(default)]
    regions: BTreeMap<String, [Pixels; 4]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a grid")]
struct GridEntry {
    cell: [Pixels; 2],
    #[serde(default)]
    margin: Pixels,
    #[serde(default)]
    spacing: Pixels,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a group")]
struct GroupEntry<'a> {
    name: Option<String>,
    order: Order,
    layer: i32,
    position: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    origin: [f64; 2],
    parallax: Option<[f32; 2]>,
    tint: Option<Color>,
    visible: Option<bool>,
    #[serde(borrow)]
    sprites: Vec<SpriteEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sprite")]
struct SpriteEntry<'a> {
    #[serde(borrow)]
    image: Cow<'a, str>,
    #[serde(default)]
    position: [f32; 2],
    #[serde(default)]
    height: f32,
    scale: Option<[f32; 2]>,
    #[serde(default)]
    rotation: f32,
    pivot: Option<[f32; 2]>,
    crop: Option<Crop>,
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
    tint: Option<Color>,
    #[serde(default)]
    blend: Blend,
    #[serde(default)]
    depth: f32,
    #[serde(default)]
    hidden: bool,
}

/// What a scene file holds.
#[non_exhaustive]
pub struct SceneFile {
    /// Its atlases, groups, sprites and background.
    pub scene: Scene,
    /// Its camera, whose `size` is the picture's.
    pub camera: Camera,
    /// Its atlases by name.
    pub atlases: HashMap<String, AtlasId>,
    /// Its named groups. Of two with one name, the later.
    pub groups: HashMap<String, GroupId>,
}

impl SceneFile {
    /// Reads a scene file and the images that it names. `size` overrides the file's own.
    ///
    /// # Errors
    /// [`Error::File`], with the place in the file and the cause.
    pub fn load(path: impl AsRef<Path>, size: Option<[u32; 2]>) -> Result<Self> {
        let _zone = crate::profile::zone("load scene file");
        let path = path.as_ref();
        let text = super::read_text(path)?;
        let parsed = serde_json::from_str::<Document<'_>>(&text);
        // A newer file is told from a faulty one even when it has keys that are unknown here.
        let declared = || serde_json::from_str(&text).map_or(VERSION, |Versioned { version }| version);
        let version = parsed.as_ref().map_or_else(|_| declared(), |document| document.version);
        if version > VERSION {
            return Err(Error::file(path, format!("it is version {version}, and this throng reads up to {VERSION}")));
        }
        let document = parsed.map_err(|error| Error::file(path, error))?;
        let at = |place: &str, error: Error| Error::file(path, format!("{place}: {error}"));
        let own_size = document.size.map(|side| side.0);
        crate::atlas::picture::check_size(own_size).map_err(|error| at("size", error))?;
        let camera = document.camera.build(size.unwrap_or(own_size)).map_err(|error| at("camera", error))?;

        let mut file = Self { scene: Scene::new(), camera, atlases: HashMap::new(), groups: HashMap::new() };
        file.scene.background = document.background;
        for (name, entry) in document.atlases {
            let added = entry.load(path).and_then(|atlas| file.scene.add_atlas(atlas));
            let id = added.map_err(|error| at(&format!("atlases.{name}"), error))?;
            file.atlases.insert(name, id);
        }
        for (g, entry) in document.groups.into_iter().enumerate() {
            let group = file.scene.add_group(entry.build());
            file.scene.reserve(group, entry.sprites.len()).map_err(|error| at(&format!("groups[{g}]"), error))?;
            for (s, sprite) in entry.sprites.iter().enumerate() {
                let added = file.image(&sprite.image).and_then(|image| file.scene.add(group, sprite.build(image)));
                added.map_err(|error| at(&format!("groups[{g}].sprites[{s}]"), error))?;
            }
            file.groups.extend(entry.name.map(|name| (name, group)));
        }
        Ok(file)
    }

    /// An image by the name that sprites use in the file: `ATLAS` or `ATLAS/NAME`.
    pub fn image(&self, reference: &str) -> Result<ImageId> {
        // Names on both sides may hold slashes of their own.
        let splits = reference.match_indices('/').map(|(slash, _)| (&reference[..slash], &reference[slash + 1..]));
        let found = |(atlas, name)| Some(self.scene.image(*self.atlases.get(atlas)?, name));
        match [(reference, "")].into_iter().chain(splits).filter_map(found).min_by_key(Result::is_err) {
            Some(result) => result,
            None => {
                let mut names: Vec<_> = self.atlases.keys().collect();
                names.sort();
                names.truncate(8);
                Err(Error::UnknownImage(format!("{reference:?} names no atlas of the file, which has {names:?}")))
            }
        }
    }
}

impl CameraEntry {
    fn build(&self, size: [u32; 2]) -> Result<Camera> {
        let camera = Camera::new(size).zoom(self.zoom.unwrap_or(1.0)).rotation(self.rotation).snap(self.snap);
        camera.check()?;
        Ok(camera.center(self.center.map_or(camera.center / f64::from(camera.zoom), Into::into)))
    }
}

impl AtlasEntry {
    fn load(self, file: &Path) -> Result<crate::Atlas> {
        let mut atlas = super::load_atlas(super::beside(file, &self.path))?.filter(self.filter);
        if (self.grid.is_some() || !self.regions.is_empty()) && atlas.names().ne([""]) {
            return Err(Error::Invalid(
                "`grid` and `regions` need a lone PNG file, and this atlas has images already".into(),
            ));
        }
        if let Some(GridEntry { cell, margin, spacing }) = self.grid {
            atlas = atlas.grid("", Grid { cell: cell.map(|side| side.0), margin: margin.0, spacing: spacing.0 })?;
        }
        self.regions.into_iter().try_fold(atlas, |atlas, (name, rect)| atlas.region(name, rect.map(|value| value.0)))
    }
}

impl GroupEntry<'_> {
    fn build(&self) -> Group {
        let scale = self.scale.map_or(Vec2::ONE, Vec2::from);
        Group {
            order: self.order,
            layer: self.layer,
            transform: Affine2::from_scale_angle_translation(scale, self.rotation, self.position.into()),
            origin: self.origin.into(),
            parallax: self.parallax.map_or(Vec2::ONE, Vec2::from),
            tint: self.tint.unwrap_or(Color::WHITE),
            visible: self.visible.unwrap_or(true),
        }
    }
}

impl SpriteEntry<'_> {
    fn build(&self, image: ImageId) -> Sprite {
        Sprite {
            image,
            position: self.position.into(),
            height: self.height,
            scale: self.scale.map_or(Vec2::ONE, Vec2::from),
            rotation: self.rotation,
            pivot: self.pivot.map(Vec2::from),
            crop: self.crop.map(|crop| crop.0),
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            tint: self.tint.unwrap_or(Color::WHITE),
            blend: self.blend,
            depth: self.depth,
            hidden: self.hidden,
        }
    }
}
