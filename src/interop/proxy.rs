//! Textures that take a frame in place of a target that throng cannot copy to and from, when the frame needs copies.

use super::WgpuTarget;
use super::blitter::Blitter;
use crate::render::ScreenUse;
use crate::{Error, Result};
use wgpu::TextureUsages as Usages;

/// A proxy is dropped once this many frames have not used it.
const IDLE_FRAMES: u64 = 4;

/// How a frame reaches its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// It is drawn in the target itself.
    Direct,
    /// It is drawn in a proxy that starts as a copy of the target, and is copied back.
    Copy,
    /// It is drawn in a clear proxy, which is then laid over the target. That serves a target which cannot be read.
    Overlay,
}

impl Route {
    /// The route to a target that is not [copyable](WgpuTarget::is_copyable).
    pub fn choose(target: &WgpuTarget<'_>, screen_use: ScreenUse) -> Result<Self> {
        let ScreenUse { needs_copies, prefers_copies, needs_contents } = screen_use;
        if !needs_copies && !prefers_copies {
            Ok(Self::Direct)
        } else if target.allows(Usages::COPY_SRC) || target.allows(Usages::TEXTURE_BINDING) {
            Ok(Self::Copy)
        } else if !needs_contents {
            Ok(Self::Overlay)
        } else if !needs_copies {
            Ok(Self::Direct)
        } else {
            let remedy = "give it, or its surface, the usage COPY_SRC or TEXTURE_BINDING";
            Err(Error::WrongKind(format!("this frame must read what the texture holds: {remedy}")))
        }
    }
}

struct Proxy {
    texture: wgpu::Texture,
    idle_frames: u64,
}

/// One proxy for each size and format in use, and the pipelines that draw one texture into another.
#[derive(Default)]
pub struct Proxies {
    proxies: Vec<Proxy>,
    blitters: Vec<Blitter>,
}

impl Proxies {
    /// The proxy for a target. Its contents are those of its last use.
    pub fn get(&mut self, device: &wgpu::Device, target: &WgpuTarget<'_>) -> wgpu::Texture {
        let [width, height] = target.size();
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let fits = |proxy: &&mut Proxy| proxy.texture.size() == size && proxy.texture.format() == target.format;
        if let Some(proxy) = self.proxies.iter_mut().find(fits) {
            proxy.idle_frames = 0;
            return proxy.texture.clone();
        }
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("throng's proxy"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: target.format,
            usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST,
            view_formats: &[],
        });
        self.proxies.push(Proxy { texture: texture.clone(), idle_frames: 0 });
        texture
    }

    /// Records a copy between two targets of one size and format, or with `blend` lays one over the other. It draws
    /// where their usages allow no copy.
    pub fn transfer(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        [from, to]: [WgpuTarget<'_>; 2],
        blend: Option<wgpu::BlendState>,
    ) {
        if blend.is_none() && from.allows(Usages::COPY_SRC) && to.allows(Usages::COPY_DST) {
            let [width, height] = to.size();
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            return encoder.copy_texture_to_texture(from.as_copy(), to.as_copy(), size);
        }
        let output = wgpu::ColorTargetState { blend, ..to.format.into() };
        let blitter = match self.blitters.iter().position(|known| known.output == output) {
            Some(index) => &self.blitters[index],
            None => self.blitters.push_mut(Blitter::new(device, output)),
        };
        let (from, to) = (from.view(Usages::TEXTURE_BINDING), to.view(Usages::RENDER_ATTACHMENT));
        blitter.draw(device, encoder, &from, &to);
    }

    /// Counts a frame, and drops the proxies that have long been idle. wgpu keeps those that are still in use.
    pub fn end_frame(&mut self) {
        self.proxies.iter_mut().for_each(|proxy| proxy.idle_frames += 1);
        self.proxies.retain(|proxy| proxy.idle_frames <= IDLE_FRAMES);
    }
}
