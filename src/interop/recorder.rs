//! Turns draws into wgpu command buffers, paces them, and follows them until they have run or never will.
//!
//! Each *draw* is one frame to the renderer. What the user sees as a frame is a *submit*, which holds any number of draws.

use super::errors::{catching, check_alive, encode_raw, poll, refusal};
use super::proxy::{Proxies, Route};
use super::receipt::{Fate, Receipt};
use super::{WgpuDevice, WgpuTarget};
use crate::embed::{self, Embedded};
use crate::gpu::{Commands, FRAMES_IN_FLIGHT};
use crate::{Camera, Error, Result, Scene, profile};
use ash::vk;
use std::collections::VecDeque;

/// A submit that may not have finished.
struct Submit {
    index: wgpu::SubmissionIndex,
    /// The number of its last draw.
    last_draw: u64,
}

/// It must not be dropped unless [`Self::shut_down`] says so.
pub struct Recorder {
    pub embedded: Embedded,
    /// One for each draw that is recorded and not known to be finished, from the oldest.
    in_flight: VecDeque<Receipt>,
    spare_receipts: Vec<Receipt>,
    /// From the oldest.
    submits: VecDeque<Submit>,
    /// How many draws have been recorded since the last submit.
    open_draws: usize,
    proxies: Proxies,
    pub shared: WgpuDevice,
}

impl Recorder {
    pub fn new(shared: &WgpuDevice) -> Result<Self> {
        check_alive(shared.device())?;
        let mut embedded = Embedded::new(&shared.gpu)?;
        embedded.renderer.removes_once = false;
        Ok(Self {
            embedded,
            in_flight: VecDeque::new(),
            spare_receipts: Vec::new(),
            submits: VecDeque::new(),
            open_draws: 0,
            proxies: Proxies::default(),
            shared: shared.clone(),
        })
    }

    fn route(&self, scene: &mut Scene, camera: &Camera, target: &WgpuTarget<'_>) -> Result<Route> {
        let screen = self.embedded.check(target.describe()?)?;
        if target.is_copyable() {
            return Ok(Route::Direct);
        }
        Route::choose(target, self.embedded.renderer.screen_use(scene, camera, screen)?)
    }

    /// Readies the pipelines that a scene can need, and returns once the driver has finished compiling them.
    pub fn prepare(&mut self, scene: &mut Scene, camera: &Camera, target: WgpuTarget<'_>) -> Result<()> {
        let mut described = target.describe()?;
        if self.route(scene, camera, &target)? != Route::Direct {
            described.usage |= vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        }
        self.embedded.prepare(scene, camera, described)?;
        let (gpu, device) = (&self.shared.gpu, self.shared.device());
        if !gpu.adapter().compiles_on_first_use {
            return Ok(());
        }
        let mut images = Vec::new();
        // SAFETY: the device was just checked, and the command buffer is new. It is dropped or waited for below.
        let (encoder, ()) = encode_raw(device, |raw| unsafe {
            self.embedded.renderer.rehearse(&Commands::new(gpu, raw), &mut images)
        })?;
        let index = catching(device, || self.shared.queue().submit([encoder.finish()]))
            .map_err(|error| refusal(Error::Unsupported, "wgpu refused throng's pipelines", &error))?;
        poll(device, Some(index))
    }

    /// Records a draw, and returns its command buffers. The first of a submit waits until only one earlier submit is
    /// unfinished. An error leaves the earlier draws of this submit as they are.
    ///
    /// # Safety
    /// The command buffers of all draws since the last [`Self::end_submit`] go to the device's queue in one submit and
    /// in order, with any others among the draws; or else none of them ever does. That happens before the next
    /// `end_submit`.
    pub unsafe fn record(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: WgpuTarget<'_>,
    ) -> Result<Vec<wgpu::CommandBuffer>> {
        if self.open_draws == 0 {
            self.wait_until(FRAMES_IN_FLIGHT - 1)?;
        }
        let route = self.route(scene, camera, &target)?;
        let mut receipt = self.spare_receipts.pop().map_or_else(|| Receipt::new(&self.shared), Ok)?;
        // SAFETY: the caller's promise. After an error nothing holds the receipt's token, and otherwise it is kept.
        match unsafe { self.encode(scene, camera, target, route, &mut receipt) } {
            Ok(buffers) => {
                self.in_flight.push_back(receipt);
                self.open_draws += 1;
                Ok(buffers)
            }
            Err(error) => {
                self.proxies = Proxies::default();
                // A lost device makes anything fail, and for reasons that mislead.
                check_alive(self.shared.device()).and(Err(error))
            }
        }
    }

    /// # Safety
    /// As for [`Self::record`]. `receipt` is not pending, and outlives the command buffers.
    unsafe fn encode(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: WgpuTarget<'_>,
        route: Route,
        receipt: &mut Receipt,
    ) -> Result<Vec<wgpu::CommandBuffer>> {
        let Self { embedded, proxies, shared, .. } = self;
        let device = shared.device();
        let new_encoder = || device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("throng") });
        let proxy = catching(device, || (route != Route::Direct).then(|| proxies.get(device, &target)))
            .map_err(|error| refusal(Error::WrongKind, "throng cannot make a texture like this one", &error))?;
        let drawn = proxy.as_ref().map_or(target, WgpuTarget::new);

        let (before, handed_over, after) = target.verified(device, || {
            // A copy would not ask whether the texture can be viewed in the target's format.
            if route == Route::Copy {
                target.view(wgpu::TextureUsages::RENDER_ATTACHMENT);
            }
            let mut before = new_encoder();
            // SAFETY: the caller's promise about the receipt.
            unsafe { receipt.issue(device, &mut before) };
            if route == Route::Copy {
                proxies.transfer(device, &mut before, [target, drawn], None);
            }
            let is_overlay = route == Route::Overlay;
            let load = if is_overlay { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
            let handed_over = drawn.hand_over(&mut before, load);
            let after = proxy.is_some().then(|| {
                let mut after = new_encoder();
                let blend = is_overlay.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                proxies.transfer(device, &mut after, [drawn, target], blend);
                after.finish()
            });
            (before.finish(), handed_over, after)
        })?;

        let record = |image: embed::Target| {
            encode_raw(device, |raw| {
                // SAFETY: the command buffer is new, and of this device, as the image was just seen to be. `before`
                // leaves the image as described, and makes wgpu refuse the submit or else keep the image. The caller
                // vouches for the order, `end_submit` discards draws that never ran, and `shut_down` waits for the rest.
                unsafe {
                    embedded.record_unpaced(raw, scene, camera, image)?;
                    receipt.sign(&Commands::new(&shared.gpu, raw));
                }
                Ok(())
            })
        };
        let (own, ()) = handed_over.lend(record)?;
        let own = catching(device, || own.finish()).map_err(|error| {
            // SAFETY: this draw's command buffers are dropped. If those before it never run either, `end_submit` sees it.
            unsafe { embedded.discard() };
            refusal(Error::Unsupported, "wgpu refused throng's commands", &error)
        })?;
        Ok([before, own].into_iter().chain(after).collect())
    }

    /// Declares that the command buffers recorded so far have been submitted or dropped. Without the submit's `index`,
    /// it makes an empty submit to get one. If the draws never ran, the next uploads the whole scene.
    pub fn end_submit(&mut self, index: Option<wgpu::SubmissionIndex>) {
        let draws = std::mem::take(&mut self.open_draws);
        let Some(last) = self.in_flight.back_mut().filter(|_| draws > 0) else { return };
        if last.fate() == Fate::NeverRan {
            for _ in 0..draws {
                // A receipt can be pending only if its command buffers were leaked.
                let mut receipt = self.in_flight.pop_back().expect("each open draw has a receipt");
                if receipt.fate() == Fate::Pending {
                    std::mem::forget(receipt);
                }
                // SAFETY: the last draw never ran, and so neither did the others of its submit. Earlier submits did.
                unsafe { self.embedded.discard() };
            }
            // wgpu may believe that it has changed their layouts.
            self.proxies = Proxies::default();
            return;
        }
        let index = index.unwrap_or_else(|| self.shared.queue().submit([]));
        self.submits.push_back(Submit { index, last_draw: self.embedded.recorded });
        self.proxies.end_frame();
        profile::frame_mark();
    }

    /// Waits until at most this many submits are unfinished, and reads the results of all finished draws.
    pub fn wait_until(&mut self, unfinished: usize) -> Result<()> {
        self.read_finished();
        let Some(Submit { index, last_draw }) = self.submits.iter().rev().nth(unfinished) else {
            return Ok(());
        };
        let (last_draw, zone) = (*last_draw, profile::zone("wait for GPU"));
        poll(self.shared.device(), Some(index.clone()))?;
        drop(zone);
        self.read_finished();
        // The receipts decide, and not the wait, so that memory which may be in use is never reused.
        if self.embedded.stats().frame < last_draw {
            check_alive(self.shared.device())?;
            return Err(Error::Sequence("an earlier frame's command buffers were never submitted".into()));
        }
        Ok(())
    }

    /// Reads the results of the draws that have finished by now, without waiting.
    pub fn poll(&mut self) -> Result<()> {
        poll(self.shared.device(), None).map(|()| self.read_finished())
    }

    fn read_finished(&mut self) {
        let mut finished = self.embedded.stats().frame;
        while self.in_flight.len() > self.open_draws
            && let Some(receipt) = self.in_flight.pop_front_if(|receipt| receipt.fate() == Fate::Finished)
        {
            self.spare_receipts.push(receipt);
            finished += 1;
        }
        // SAFETY: wgpu has seen those draws finish, since they have run and it has let go of them.
        unsafe { self.embedded.finished(finished) };
        self.submits.retain(|submit| submit.last_draw > finished);
    }

    /// Waits for all submits, and returns whether it can be dropped. It cannot if a command buffer that was never
    /// submitted still exists, or if the wait failed.
    pub fn shut_down(&mut self) -> bool {
        self.end_submit(None);
        // Whether or not the wait succeeds, the receipts tell whether anything may still run.
        let _ = self.wait_until(0);
        let _ = self.poll();
        self.in_flight.iter_mut().all(|receipt| receipt.fate() != Fate::Pending)
    }
}
