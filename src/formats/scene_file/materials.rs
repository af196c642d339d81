//! A scene file's materials.

use super::loaded::find;
use super::resolver::Resolver;
use super::values::{Numbers, OneOr};
use crate::{Color, Error, Filter, Light, Material, MaterialMap, Result, Shader, Wrap};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum MaterialEntry {
    Flash,
    Outline { color: Color, width: f32 },
    Selection { color: Color, width: f32 },
    Cutoff(f32),
    Palette { from: Vec<Color>, to: Vec<Vec<Color>> },
    Dissolve { color: Color, width: f32, grain: f32 },
    Lit { ambient: OneOr<[f32; 3]>, lights: Vec<Light>, normals: Option<TextureEntry> },
    Custom(CustomEntry),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a custom material, such as {\"path\": \"wave.glsl\"}")]
pub struct CustomEntry {
    path: String,
    #[serde(default)]
    params: Vec<Numbers>,
    #[serde(default)]
    maps: Vec<TextureEntry>,
    #[serde(default)]
    margin: f32,
    #[serde(default)]
    keeps_alpha: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a texture, such as {\"image\": \"noise\"}")]
pub struct TextureEntry {
    image: Option<String>,
    matching: Option<String>,
    filter: Option<Filter>,
    wrap: OneOr<[Wrap; 2]>,
}

impl TextureEntry {
    fn build(&self, resolver: &Resolver<'_>) -> Result<MaterialMap> {
        let map = match (&self.image, &self.matching) {
            (Some(image), None) => MaterialMap::new(resolver.image(image)?),
            (None, Some(atlas)) => MaterialMap::matching(find(resolver.atlases, "atlas", atlas)?),
            _ => return Err(Error::Keys("a texture needs exactly one of `image` and `matching`".into())),
        };
        Ok(self.filter.map_or(map, |filter| map.filter(filter)).wrap(self.wrap.0))
    }
}

impl MaterialEntry {
    /// Whether any of the material's textures is in the atlas of this name.
    pub fn reads(&self, atlas: &str) -> bool {
        let textures = match self {
            Self::Lit { normals, .. } => normals.as_slice(),
            Self::Custom(custom) => &custom.maps,
            _ => &[],
        };
        let is_in_atlas =
            |image: &str| image.strip_prefix(atlas).is_some_and(|name| name.is_empty() || name.starts_with('/'));
        textures.iter().any(|texture| {
            texture.matching.as_deref() == Some(atlas) || texture.image.as_deref().is_some_and(is_in_atlas)
        })
    }

    /// The path of a custom material's shader.
    pub fn path(&self) -> Option<&str> {
        if let Self::Custom(custom) = self { Some(&custom.path) } else { None }
    }

    pub fn build(self, resolver: &Resolver<'_>, shader: impl FnOnce(&str) -> Result<Shader>) -> Result<Material> {
        let (material, maps) = match self {
            Self::Flash => (Material::flash(), Vec::new()),
            Self::Outline { color, width } => (Material::outline(color, width), Vec::new()),
            Self::Selection { color, width } => (Material::selection(color, width), Vec::new()),
            Self::Cutoff(threshold) => (Material::cutoff(threshold), Vec::new()),
            Self::Palette { from, to } => (Material::palette(&from, &to)?, Vec::new()),
            Self::Dissolve { color, width, grain } => (Material::dissolve(color, width, grain), Vec::new()),
            Self::Lit { ambient, lights, normals } => (Material::lit(ambient.0, &lights), Vec::from_iter(normals)),
            Self::Custom(custom) => {
                let material = Material::new(shader(&custom.path)?);
                let material = material.params(custom.params.iter().map(|numbers| numbers.0));
                (material.margin(custom.margin).keeps_alpha(custom.keeps_alpha), custom.maps)
            }
        };
        maps.iter().try_fold(material, |material, map| material.map(map.build(resolver)?))
    }
}
