//! The scene's copies of the images that sprites show. An image is copied when a sprite first asks for it.

use super::resources::{ThrongStatus, at};
use crate::{Atlas, AtlasId, Error, Filter, ImageId, Result, RgbaImage, Scene, Wrap};
use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_image::{Image, ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor, TextureAtlasLayout};
use bevy_math::{URect, UVec2};
use bevy_platform::collections::{HashMap, HashSet};
use wgpu::{TextureDimension, TextureFormat, TextureUsages};

/// One of Bevy's images, as an atlas of the scene.
pub struct SceneImage {
    atlas: AtlasId,
    /// The atlas as a lone image. It shares its texels with the scene's.
    lone: Atlas,
    pub size: UVec2,
    pub wrap: [Wrap; 2],
    pub whole: ImageId,
    /// The image for each rectangle of the layouts that it has been used with. As an image of its own, a frame hides
    /// other sprites far better than a crop would.
    frames: HashMap<URect, ImageId>,
}

impl SceneImage {
    /// The image that shows exactly this rectangle of a layout, if the rectangle lies within the whole.
    pub fn frame(&mut self, scene: &mut Scene, layout: &TextureAtlasLayout, rect: URect) -> Result<Option<ImageId>> {
        if let Some(&known) = self.frames.get(&rect) {
            return Ok(Some(known));
        }
        if !self.holds(rect) {
            return Ok(None);
        }
        self.install(scene, &layout.textures)?;
        Ok(self.frames.get(&rect).copied())
    }

    fn holds(&self, rect: URect) -> bool {
        rect.min.cmplt(rect.max).all() && rect.max.cmple(self.size).all()
    }

    /// Gives the scene the atlas anew, with these frames besides those that it has. All images keep their ids.
    fn install(&mut self, scene: &mut Scene, more: &[URect]) -> Result<()> {
        let mut rects = Vec::from_iter(self.frames.keys().chain(more).copied().filter(|&rect| self.holds(rect)));
        rects.sort_unstable_by_key(|rect| [rect.min.y, rect.min.x, rect.max.y, rect.max.x]);
        rects.dedup();
        let mut atlas = self.lone.clone().region("", [0, 0, self.size.x, self.size.y])?;
        for rect in &rects {
            let area = [rect.min.x, rect.min.y, rect.width(), rect.height()];
            atlas = atlas.region(format!("{area:?}"), area)?;
        }
        scene.replace_atlas(self.atlas, atlas)?;
        self.frames = rects.into_iter().zip(scene.images(self.atlas)?[1..].iter().copied()).collect();
        Ok(())
    }
}

/// Bevy's assets, which an app may lack.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub images: Option<&'a Assets<Image>>,
    pub layouts: Option<&'a Assets<TextureAtlasLayout>>,
}

/// The assets whose sprites must be worked out again.
#[derive(Default)]
pub struct Outdated {
    pub images: HashSet<AssetId<Image>>,
    pub layouts: HashSet<AssetId<TextureAtlasLayout>>,
}

impl Outdated {
    pub fn is_empty(&self) -> bool {
        self.images.is_empty() && self.layouts.is_empty()
    }

    pub fn concerns(&self, image: AssetId<Image>, layout: Option<AssetId<TextureAtlasLayout>>) -> bool {
        self.images.contains(&image) || layout.is_some_and(|layout| self.layouts.contains(&layout))
    }
}

/// All images that sprites have asked for.
#[derive(Default)]
pub struct Images {
    /// An image is `None` while it has not arrived, or cannot be shown.
    wanted: HashMap<AssetId<Image>, Option<SceneImage>>,
    wanted_layouts: HashSet<AssetId<TextureAtlasLayout>>,
    pub outdated: Outdated,
    /// The images whose texels have to come from the device, once Bevy has had a frame to make their textures.
    to_fetch: Vec<AssetId<Image>>,
    /// Those for which it has had that frame.
    fetchable: HashSet<AssetId<Image>>,
    /// The sampler of the images that name none.
    pub default_sampler: ImageSamplerDescriptor,
}

impl Images {
    /// The scene's copy of an image, unless it has yet to arrive.
    pub fn get(
        &mut self,
        scene: &mut Scene,
        sources: Sources<'_>,
        status: &mut ThrongStatus,
        id: AssetId<Image>,
    ) -> Option<&mut SceneImage> {
        if !self.wanted.contains_key(&id) {
            self.wanted.insert(id, None);
            self.load(scene, sources, status, id);
            // No sprite has been worked out without it.
            self.outdated.images.remove(&id);
        }
        self.wanted.get_mut(&id)?.as_mut()
    }

    /// A layout, unless it has yet to arrive. From now on its changes count.
    pub fn layout<'a>(
        &mut self,
        sources: Sources<'a>,
        id: AssetId<TextureAtlasLayout>,
    ) -> Option<&'a TextureAtlasLayout> {
        self.wanted_layouts.insert(id);
        sources.layouts?.get(id)
    }

    pub fn follow_image(
        &mut self,
        scene: &mut Scene,
        sources: Sources<'_>,
        status: &mut ThrongStatus,
        event: &AssetEvent<Image>,
    ) {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } if self.wanted.contains_key(&id) => {
                self.load(scene, sources, status, id);
            }
            // Bevy too goes on showing an image that has been removed, until its last handle is dropped.
            AssetEvent::Unused { id } => {
                self.cancel_fetch(id);
                if let Some(Some(image)) = self.wanted.remove(&id) {
                    _ = scene.remove_atlas(image.atlas);
                }
            }
            _ => {}
        }
    }

    pub fn follow_layout(&mut self, event: &AssetEvent<TextureAtlasLayout>) {
        match *event {
            AssetEvent::Unused { id } => _ = self.wanted_layouts.remove(&id),
            AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } => {
                self.outdated.layouts.extend(self.wanted_layouts.get(&id));
            }
            AssetEvent::LoadedWithDependencies { .. } => {}
        }
    }

    /// Forgets the images whose atlases the user has taken out of the scene, so that they are copied again.
    pub fn forget_removed(&mut self, scene: &Scene) {
        let is_gone = |image: &Option<SceneImage>| image.as_ref().is_some_and(|it| scene.images(it.atlas).is_err());
        self.outdated.images.extend(self.wanted.extract_if(|_, image| is_gone(image)).map(|(id, _)| id));
    }

    /// Copies an image into the scene, or asks for its texels.
    fn load(&mut self, scene: &mut Scene, sources: Sources<'_>, status: &mut ThrongStatus, id: AssetId<Image>) {
        let Some(image) = sources.images.and_then(|images| images.get(id)) else { return };
        if status.check(check(image).map_err(|error| at(id, error))).is_none() {
            return;
        }
        match plain_levels(image) {
            Some(levels) => {
                // The texture still has the older texels.
                self.cancel_fetch(id);
                status.check(self.set(scene, id, &image.sampler, levels));
            }
            None => self.to_fetch.push(id),
        }
    }

    fn cancel_fetch(&mut self, id: AssetId<Image>) {
        self.to_fetch.retain(|&other| other != id);
        self.fetchable.remove(&id);
    }

    /// Gives the scene the texels that `levels_of` fetches, which is `None` while Bevy has yet to make the texture.
    pub fn fetch(
        &mut self,
        scene: &mut Scene,
        assets: &Assets<Image>,
        status: &mut ThrongStatus,
        levels_of: impl Fn(AssetId<Image>) -> Option<Result<Vec<RgbaImage>>>,
    ) {
        for id in std::mem::take(&mut self.fetchable) {
            let Some(image) = assets.get(id) else { continue };
            match levels_of(id) {
                None | Some(Err(Error::DeviceLost)) => self.to_fetch.push(id),
                Some(Err(error)) => status.report(at(id, error)),
                Some(Ok(levels)) => _ = status.check(self.set(scene, id, &image.sampler, levels)),
            }
        }
        self.fetchable.extend(self.to_fetch.drain(..));
    }

    /// Gives an image new texels, as mip levels in sRGB with straight alpha.
    fn set(
        &mut self,
        scene: &mut Scene,
        id: AssetId<Image>,
        sampler: &ImageSampler,
        levels: Vec<RgbaImage>,
    ) -> Result<()> {
        let sampler = match sampler {
            ImageSampler::Default => &self.default_sampler,
            ImageSampler::Descriptor(own) => own,
        };
        let filter = if sampler.mag_filter == ImageFilterMode::Nearest { Filter::Nearest } else { Filter::Linear };
        let wrap = [sampler.address_mode_u, sampler.address_mode_v].map(|mode| match mode {
            ImageAddressMode::Repeat => Wrap::Repeat,
            ImageAddressMode::MirrorRepeat => Wrap::Mirror,
            ImageAddressMode::ClampToEdge | ImageAddressMode::ClampToBorder => Wrap::Clamp,
        });
        let size = levels.first().map_or(UVec2::ZERO, |first| first.dimensions().into());
        let lone = Atlas::from_srgb_levels(levels).map_err(|error| at(id, error))?.filter(filter);
        let entry = self.wanted.entry(id).or_default();
        if entry.as_ref().is_none_or(|old| old.size != size || old.wrap != wrap) {
            self.outdated.images.insert(id);
        }
        if let Some(image) = entry {
            (image.lone, image.size, image.wrap) = (lone, size, wrap);
            return image.install(scene, &[]);
        }
        let atlas = scene.add_atlas(lone.clone()).map_err(|error| at(id, error))?;
        *entry = Some(SceneImage { atlas, lone, size, wrap, whole: scene.images(atlas)?[0], frames: HashMap::new() });
        Ok(())
    }
}

/// Fails for an image that a sprite of throng's cannot show.
fn check(image: &Image) -> Result<()> {
    let descriptor = &image.texture_descriptor;
    if descriptor.dimension != TextureDimension::D2 || descriptor.sample_count != 1 {
        return Err(Error::WrongKind("a sprite needs an image of two dimensions, with one sample".into()));
    }
    if descriptor.usage.intersects(TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING) {
        let message =
            "a ThrongSprite cannot show an image that a camera or shader draws into: use Bevy's Sprite for it";
        return Err(Error::Unsupported(message.into()));
    }
    Ok(())
}

/// An image's mip levels, if the CPU has them in throng's own format.
fn plain_levels(image: &Image) -> Option<Vec<RgbaImage>> {
    let descriptor = &image.texture_descriptor;
    let format = image.texture_view_descriptor.as_ref().and_then(|view| view.format).unwrap_or(descriptor.format);
    if format != TextureFormat::Rgba8UnormSrgb || descriptor.size.depth_or_array_layers != 1 {
        return None;
    }
    let mut rest = image.data.as_deref()?;
    let level = |level| {
        let size = descriptor.mip_level_size(level)?;
        let bytes = rest.split_off(..(size.width as usize).checked_mul(size.height as usize)?.checked_mul(4)?)?;
        RgbaImage::from_raw(size.width, size.height, bytes.to_vec())
    };
    (0..descriptor.mip_level_count).map(level).collect()
}
