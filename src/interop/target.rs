//! Checks a wgpu texture, and finds the Vulkan image behind it.

use super::blitter::begin_pass;
use super::errors::{catching, refusal};
use crate::{Error, Result, embed};
use ash::vk;
use std::panic::{AssertUnwindSafe, catch_unwind};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::TextureMemory;
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

/// The formats that throng can draw into.
const FORMATS: [(Format, vk::Format); 6] = [
    (Format::Rgba8Unorm, vk::Format::R8G8B8A8_UNORM),
    (Format::Rgba8UnormSrgb, vk::Format::R8G8B8A8_SRGB),
    (Format::Bgra8Unorm, vk::Format::B8G8R8A8_UNORM),
    (Format::Bgra8UnormSrgb, vk::Format::B8G8R8A8_SRGB),
    (Format::Rgba16Float, vk::Format::R16G16B16A16_SFLOAT),
    (Format::Rgba32Float, vk::Format::R32G32B32A32_SFLOAT),
];

/// One mip level of one layer of a 2D texture with the usage `RENDER_ATTACHMENT`. A `&Texture` converts into its first.
///
/// It takes the place of a `TextureView`, which does not tell its format, level or layer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WgpuTarget<'a> {
    /// The texture, which may be a surface's.
    pub texture: &'a wgpu::Texture,
    /// The texture's format, or one of its `view_formats`.
    pub format: Format,
    /// The mip level.
    pub mip_level: u32,
    /// The layer of an array, or the face of a cube.
    pub layer: u32,
}

impl<'a> From<&'a wgpu::Texture> for WgpuTarget<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::new(texture)
    }
}

impl<'a> WgpuTarget<'a> {
    /// A texture's first mip level and layer, in its own format.
    pub fn new(texture: &'a wgpu::Texture) -> Self {
        Self { texture, format: texture.format(), mip_level: 0, layer: 0 }
    }

    /// Whether throng can draw into a texture of this format: `Rgba8` or `Bgra8`, `Unorm` or `UnormSrgb`; `Rgba16Float`;
    /// or `Rgba32Float`. All but `Unorm` blend in linear light.
    pub fn supports(format: Format) -> bool {
        vulkan_format(format).is_some()
    }

    /// Sets [`format`](Self::format).
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Sets [`mip_level`](Self::mip_level).
    #[must_use]
    pub fn mip_level(self, mip_level: u32) -> Self {
        Self { mip_level, ..self }
    }

    /// Sets [`layer`](Self::layer).
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// The width and height of its mip level.
    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()].map(|side| side.unbounded_shr(self.mip_level).max(1))
    }

    pub(super) fn allows(&self, usages: Usages) -> bool {
        self.texture.usage().contains(usages)
    }

    /// Whether throng's own copies can serve. They take an image's first level and layer, in the image's own format.
    pub(super) fn is_copyable(&self) -> bool {
        self.allows(Usages::COPY_SRC | Usages::COPY_DST)
            && self.mip_level == 0
            && self.layer == 0
            && self.format == self.texture.format()
    }

    /// Checks what can be told from its descriptor, and describes it with null handles.
    pub(super) fn describe(&self) -> Result<embed::Target> {
        let Self { texture, format, mip_level, layer } = *self;
        let wrong = |text: &str| Err(Error::WrongKind(format!("throng cannot draw into {text}")));
        let Some(format) = vulkan_format(format) else {
            return wrong(&format!("a texture of {format:?}: use one of {:?}", FORMATS.map(|(known, _)| known)));
        };
        if texture.dimension() != wgpu::TextureDimension::D2 {
            return wrong("a texture that is not 2D");
        } else if texture.sample_count() > 1 {
            return wrong("a multisampled texture: draw into its resolve target, after the last pass that resolves");
        } else if !self.allows(Usages::RENDER_ATTACHMENT) {
            return wrong("a texture without the usage RENDER_ATTACHMENT");
        } else if self.allows(Usages::TRANSIENT) {
            return wrong("a texture with the usage TRANSIENT, which keeps nothing between passes");
        }
        let (levels, layers) = (texture.mip_level_count(), texture.depth_or_array_layers());
        if mip_level >= levels || layer >= layers {
            let has = format!("a texture of {levels} mip levels and {layers} layers");
            return Err(Error::OutOfBounds(format!("{has} has no mip level {mip_level} of layer {layer}")));
        }
        let mut usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        if self.is_copyable() {
            usage |= vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        }
        let (image, view, layout) =
            (vk::Image::null(), vk::ImageView::null(), vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL);
        Ok(embed::Target { image, view, format, size: self.size(), usage, before: layout, after: layout })
    }

    pub(super) fn as_copy(&self) -> wgpu::TexelCopyTextureInfo<'a> {
        let origin = wgpu::Origin3d { x: 0, y: 0, z: self.layer };
        wgpu::TexelCopyTextureInfo { mip_level: self.mip_level, origin, ..self.texture.as_image_copy() }
    }

    pub(super) fn view(&self, usage: Usages) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.format),
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(usage),
            base_mip_level: self.mip_level,
            mip_level_count: Some(1),
            base_array_layer: self.layer,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }

    /// Runs `work`, which hands the texture to wgpu, and fails unless wgpu takes it as a live one of this device.
    pub(super) fn verified<T>(&self, device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
        const FOREIGN: &str = "throng cannot draw into a texture of another device";
        self.is_external()?;
        // wgpu compares the devices of one instance. Given another instance's texture, it panics, or takes whichever of
        // its own has the same id. But a texture reports errors to its own device, so a deliberate one settles that.
        let mistake =
            wgpu::TextureViewDescriptor { label: Some(FOREIGN), mip_level_count: Some(0), ..Default::default() };
        let checked = catch_unwind(AssertUnwindSafe(|| {
            let value = catching(device, work)?;
            Ok(catching(device, || self.texture.create_view(&mistake)).is_err().then_some(value))
        }));
        match checked {
            Ok(Ok(Some(value))) => Ok(value),
            Ok(Err(error)) => Err(refusal(Error::WrongKind, "throng cannot draw into this texture", &error)),
            Ok(Ok(None)) | Err(_) => Err(Error::WrongKind(FOREIGN.into())),
        }
    }

    /// Whether its memory is not wgpu's, as that of a surface's texture is not.
    fn is_external(&self) -> Result<bool> {
        // SAFETY: the memory is only looked at.
        unsafe { Ok(matches!(self.texture.as_hal::<Vulkan>().ok_or_else(gone)?.memory(), TextureMemory::External)) }
    }

    /// Ends a command buffer so that raw commands can follow it. wgpu then counts the target as initialised, waits for
    /// a surface to hand it over, and keeps it until the submit has finished.
    pub(super) fn hand_over(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> HandedOver<'a> {
        let view = self.view(Usages::RENDER_ATTACHMENT);
        begin_pass(encoder, &view, load);
        // wgpu leaves a surface's texture ready to present after every command buffer. Nothing tells those from other
        // external textures, so all are left so. The state is that of the whole texture, as throng's barriers are.
        let (state, layout) = if self.is_external().unwrap_or_default() {
            (wgpu::TextureUses::PRESENT, vk::ImageLayout::PRESENT_SRC_KHR)
        } else {
            (wgpu::TextureUses::COLOR_TARGET, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
        };
        let transition = wgpu::TextureTransition { texture: self.texture, selector: None, state };
        encoder.transition_resources(std::iter::empty(), std::iter::once(transition));
        HandedOver { target: *self, view, layout }
    }
}

/// A target as a command buffer of wgpu's has left it.
pub struct HandedOver<'a> {
    target: WgpuTarget<'a>,
    view: wgpu::TextureView,
    layout: vk::ImageLayout,
}

impl HandedOver<'_> {
    /// Lends `record` the Vulkan image, which no thread can destroy meanwhile. That holds a lock of the device's, so
    /// `record` must use no other texture or buffer of wgpu's, and must finish no encoder.
    pub fn lend<T>(&self, record: impl FnOnce(embed::Target) -> Result<T>) -> Result<T> {
        // SAFETY: neither handle is destroyed here. The view's lasts as long as its texture's.
        unsafe {
            let view = self.view.as_hal::<Vulkan>().ok_or_else(gone)?.raw_handle();
            let texture = self.target.texture.as_hal::<Vulkan>().ok_or_else(gone)?;
            let (before, after) = (self.layout, self.layout);
            record(embed::Target { image: texture.raw_handle(), view, before, after, ..self.target.describe()? })
        }
    }
}

fn vulkan_format(format: Format) -> Option<vk::Format> {
    FORMATS.iter().find(|(known, _)| *known == format).map(|&(_, vulkan)| vulkan)
}

fn gone() -> Error {
    let causes = "was destroyed or presented, is invalid, or belongs to another backend";
    Error::WrongKind(format!("throng cannot draw into a texture that {causes}"))
}
