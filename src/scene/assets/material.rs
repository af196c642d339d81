//! A material as plain data, and the built-in ones.

use crate::scene::{AtlasId, Color, ImageId, MaterialId};
use crate::{Error, Filter, Result, Shader, Wrap, abi};
use glam::{Vec3, Vec4};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scene) enum Source {
    Image(ImageId),
    Atlas(AtlasId),
}

/// One of a material's textures, with its sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaterialMap {
    pub(in crate::scene) source: Source,
    pub(in crate::scene) filter: Option<Filter>,
    pub(in crate::scene) wrap: [Wrap; 2],
}

impl From<ImageId> for MaterialMap {
    fn from(image: ImageId) -> Self {
        Self::new(image)
    }
}

impl MaterialMap {
    /// The same image for every sprite, clamped, with its atlas's filter.
    pub fn new(image: ImageId) -> Self {
        Self { source: Source::Image(image), filter: None, wrap: Default::default() }
    }

    /// For each sprite, the image that has the same place in this atlas as the sprite's has in its own: a sheet of
    /// normal maps for a sheet of frames. It is cropped and tiled as the sprite is. An atlas of one image serves all
    /// sprites; in another, a sprite without a match is skipped and counted as invalid.
    pub fn matching(atlas: AtlasId) -> Self {
        Self { source: Source::Atlas(atlas), filter: None, wrap: Default::default() }
    }

    builders! {
        /// Overrides the atlas's filter.
        filter(filter: Filter) => filter = Some(filter);
        /// Sets how x and y go on past the image's edges.
        wrap(wrap: [Wrap; 2]) => wrap = wrap;
    }
}

/// A light for [`Material::lit`]. Places are around the origin of the sprite's group: x, y and height. Colours
/// multiply the sprite's, and may pass 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Light {
    /// Parallel light.
    Directional {
        /// The way to the light.
        toward: Vec3,
        /// Red, green and blue.
        color: Vec3,
    },
    /// Light from a point, which fades to nothing at its radius.
    Point {
        /// Where it is.
        position: Vec3,
        /// How far it reaches.
        radius: f32,
        /// Red, green and blue.
        color: Vec3,
    },
}

/// A way of colouring sprites: a shader, and what it reads. Any mix of materials is drawn in order, in one draw call.
///
/// ```
/// # use throng::{Atlas, Group, Material, Scene, Shader, Sprite};
/// # let mut scene = Scene::new();
/// # let ship = scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
/// # let group = scene.add_group(Group::new());
/// let glsl = "vec4 material(Fragment f) { return f.color * mix(param(0).x, 1.0, cycle(f.data.x)); }";
/// let blink = scene.add_material(Material::new(Shader::new("blink.glsl", glsl)?).params([[0.2; 4]]))?;
/// scene.add(group, Sprite::new(ship).material(blink).data([0.5, 0.0, 0.0, 0.0]))?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Materials with equal shaders share their code. Changing it compiles the pass's shader again.
    pub shader: Shader,
    /// What `param()` reads. Changing them uploads only those that differ.
    pub params: Vec<Vec4>,
    /// What `map()` reads.
    pub maps: [Option<MaterialMap>; 4],
    /// Texels by which its sprites reach past their images on each side, for outlines and glows.
    pub margin: f32,
    /// A promise that it returns `f.color`'s alpha, and no colour where that is zero. Only then do its sprites hide
    /// others from the draw.
    pub keeps_alpha: bool,
    /// The materials that a [stack](Self::stack) applies. If there are any, the other fields are not used.
    pub members: Vec<MaterialId>,
}

impl Material {
    /// A material with no parameters, textures or margin.
    pub fn new(shader: Shader) -> Self {
        Self { shader, params: Vec::new(), maps: [None; 4], margin: 0.0, keeps_alpha: false, members: Vec::new() }
    }

    pub(super) fn built_in(branch: u32) -> Self {
        Self::new(Shader::built_in(branch))
    }

    builders! {
        /// Sets the parameters.
        params(params: impl IntoIterator<Item = impl Into<Vec4>>) => params = params.into_iter().map(Into::into).collect();
        /// Sets the margin.
        margin(texels: f32) => margin = texels;
        /// Makes or withdraws the promise of [`Self::keeps_alpha`](#structfield.keeps_alpha).
        keeps_alpha(keeps: bool) => keeps_alpha = keeps;
    }

    /// Gives it a texture, in the first free slot.
    pub fn map(mut self, map: impl Into<MaterialMap>) -> Result<Self> {
        let full = Error::Limit { what: "textures in a material", asked: 5, limit: 4 };
        *self.maps.iter_mut().find(|slot| slot.is_none()).ok_or(full)? = Some(map.into());
        Ok(self)
    }

    /// Lays a colour over each sprite. The sprite's `data` is that colour, with its strength as alpha: a [`Color`]
    /// converts to it.
    pub fn flash() -> Self {
        Self::built_in(abi::BRANCH_FLASH).keeps_alpha(true)
    }

    /// Draws a line of this many texels around what is opaque, also where that is past the image's edge.
    pub fn outline(color: Color, width: f32) -> Self {
        Self::built_in(abi::BRANCH_OUTLINE).params([color.into(), Vec4::X * width]).margin(width.ceil())
    }

    /// As [`Self::outline`], for only those of its sprites that are `selected`. The others cost no margin.
    pub fn selection(color: Color, width: f32) -> Self {
        Self::outline(color, width).params([color.into(), Vec4::new(width, 1.0, 0.0, 0.0)])
    }

    /// Makes pixels with at least this alpha opaque, and drops the rest. The tint's alpha still fades the sprite.
    pub fn cutoff(threshold: f32) -> Self {
        Self::built_in(abi::BRANCH_CUTOFF).params([Vec4::splat(threshold)])
    }

    /// Replaces each of the colours `from` with its fellow in one of the `palettes`, and leaves others as they are.
    /// The first of the sprite's `data` is the palette's index; past the last, nothing is replaced.
    pub fn palette(from: &[Color], palettes: &[impl AsRef<[Color]>]) -> Result<Self> {
        if let Some(odd) = palettes.iter().position(|palette| palette.as_ref().len() != from.len()) {
            let (got, wanted) = (palettes[odd].as_ref().len(), from.len());
            return Err(Error::Size(format!("palette {odd} has {got} colours, and there are {wanted} to replace")));
        }
        let colors = from.iter().chain(palettes.iter().flat_map(AsRef::as_ref)).map(|&color| Vec4::from(color));
        Ok(Self::built_in(abi::BRANCH_PALETTE)
            .params([Vec4::splat(from.len() as f32)].into_iter().chain(colors))
            .keeps_alpha(true))
    }

    /// Eats each sprite away in blots of about `grain` texels, behind an edge of this colour whose `width` runs from
    /// 0 to 1. The sprite's `data` starts with how far that has gone, from 0 to 1, and a seed.
    pub fn dissolve(edge: Color, width: f32, grain: f32) -> Self {
        Self::built_in(abi::BRANCH_DISSOLVE).params([edge.into(), Vec4::new(width, grain, 0.0, 0.0)])
    }

    /// Lights each sprite, right under any rotation, flip and camera. Its first [`Self::map`] is the normal map, with
    /// red to the image's right and green to its top. Without one, sprites are flat.
    ///
    /// Each pixel visits all of `lights`. For many lights, for maps and for shadows, use
    /// [`Scene::lighting`](crate::Scene::lighting).
    pub fn lit(ambient: impl Into<Vec3>, lights: &[Light]) -> Self {
        let mut material = Self::built_in(abi::BRANCH_LIT).keeps_alpha(true);
        material.set_lights(ambient, lights);
        material
    }

    /// Replaces the parameters of a [`Self::lit`] material.
    pub fn set_lights(&mut self, ambient: impl Into<Vec3>, lights: &[Light]) {
        self.params.clear();
        self.params.push(ambient.into().extend(0.0));
        self.params.extend(lights.iter().flat_map(|light| match *light {
            Light::Directional { toward, color } => [color.extend(0.0), toward.extend(0.0)],
            Light::Point { position, radius, color } => [color.extend(0.0), position.extend(radius.max(1e-9))],
        }));
    }
}
