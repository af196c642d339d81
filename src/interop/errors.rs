//! Turns wgpu's ways of failing into errors. It reports to a handler that panics by default, and of a lost device it
//! either says nothing or panics.

use crate::{Error, Result};
use ash::vk;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::{Context, Poll, Waker};
use wgpu::ErrorFilter;
use wgpu::hal::api::Vulkan;

/// Runs `work`, and returns the error that it causes on this device in place of its result.
pub fn catching<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
    fn scoped<T>(
        device: &wgpu::Device,
        filter: ErrorFilter,
        work: impl FnOnce() -> Result<T, wgpu::Error>,
    ) -> Result<T, wgpu::Error> {
        let scope = device.push_error_scope(filter);
        let result = work();
        // Only on the web is the answer ever late.
        match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) => Err(error),
            _ => result,
        }
    }
    scoped(device, ErrorFilter::Validation, || {
        scoped(device, ErrorFilter::Internal, || scoped(device, ErrorFilter::OutOfMemory, || Ok(work())))
    })
}

/// An error of wgpu's as throng's. `kind` makes it from its text, which starts with `what`.
pub fn refusal(kind: fn(String) -> Error, what: &str, error: &wgpu::Error) -> Error {
    if let wgpu::Error::OutOfMemory { .. } = error {
        return Error::Vulkan { action: "draw through wgpu", code: vk::Result::ERROR_OUT_OF_DEVICE_MEMORY };
    }
    let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    kind(causes.fold(what.into(), |text, cause| format!("{text}: {cause}")))
}

/// Has `record` fill a Vulkan command buffer of wgpu's. The encoder can take no commands of wgpu's own after that.
pub fn encode_raw<T>(
    device: &wgpu::Device,
    record: impl FnOnce(vk::CommandBuffer) -> Result<T>,
) -> Result<(wgpu::CommandEncoder, T)> {
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("throng") });
    // SAFETY: callers only record into the command buffer, and neither end nor free it. wgpu has none to give only if
    // the device is lost.
    let result =
        unsafe { encoder.as_hal_mut::<Vulkan, _, _>(|raw| record(raw.ok_or(Error::DeviceLost)?.raw_handle())) };
    result.map(|value| (encoder, value))
}

/// Fails if the device was lost or destroyed.
pub fn check_alive(device: &wgpu::Device) -> Result<()> {
    encode_raw(device, |_| Ok(())).map(drop)
}

/// Waits for a submit, or with `None` for nothing, and has wgpu let go of all finished command buffers.
pub fn poll(device: &wgpu::Device, submit: Option<wgpu::SubmissionIndex>) -> Result<()> {
    let kind = submit
        .map_or(wgpu::PollType::Poll, |index| wgpu::PollType::Wait { submission_index: Some(index), timeout: None });
    match catch_unwind(AssertUnwindSafe(|| device.poll(kind))) {
        Ok(Ok(_)) => Ok(()),
        // Without a timeout, the only error is that wgpu refused that submit.
        Ok(Err(_)) => Err(Error::DeviceLost),
        // On a live device, the panic is that of one of the user's callbacks.
        Err(panic) => check_alive(device).map(|()| resume_unwind(panic)),
    }
}
