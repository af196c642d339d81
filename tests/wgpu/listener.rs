//! Fails a test of wgpu or Bevy on any validation message.

use std::ffi::c_void;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use throng::ash::{ext, vk};
use wgpu::hal::api::Vulkan;

/// The value of one of wgpu's futures, which only the web leaves pending.
pub fn now<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(value) = std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) else { panic!() };
    value
}

type Messages = Mutex<Vec<String>>;

unsafe extern "system" fn hear(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and `Listener` keeps the messages for as long as the messenger.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    messages.lock().unwrap().push(text.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}

/// Hears all that the validation layer says of an instance, which wgpu's own messenger does not. Dropping it fails the
/// test on any message.
pub struct Listener {
    pub messages: Box<Messages>,
    /// The id of a rule whose messages do not count.
    pub exempt: Option<&'static str>,
    utils: ext::debug_utils::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    #[allow(dead_code, reason = "it keeps the messenger's instance alive, also for tests that never read it")]
    pub instance: wgpu::Instance,
}

impl Listener {
    /// The instance must have the flags `VALIDATION` and `DEBUG`. wgpu switches synchronisation validation on with the layer.
    pub fn on(instance: wgpu::Instance) -> Self {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let messages = Box::<Messages>::default();
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(hear))
            .user_data(std::ptr::from_ref(&*messages).cast_mut().cast());
        // SAFETY: the flag `DEBUG` enables the extension, and the messenger is destroyed before the instance.
        let (utils, messenger) = unsafe {
            let raw = instance.as_hal::<Vulkan>().unwrap().shared_instance();
            let utils = ext::debug_utils::Instance::new(raw.entry(), raw.raw_instance());
            let messenger = utils.create_debug_utils_messenger(&info, None).unwrap();
            (utils, messenger)
        };
        Self { messages, exempt: None, utils, messenger, instance }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // SAFETY: the messenger is this instance's.
        unsafe { self.utils.destroy_debug_utils_messenger(self.messenger, None) };
        let messages = self.messages.get_mut().unwrap();
        messages.retain(|message| self.exempt.is_none_or(|rule| !message.contains(rule)));
        messages.iter().take(5).for_each(|message| eprintln!("{message}\n"));
        assert!(messages.is_empty() || std::thread::panicking(), "{} validation messages", messages.len());
    }
}
