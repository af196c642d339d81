//! The Vulkan instance, and the validation layer's messages.

use super::During;
use crate::mutex::lock;
use crate::{Error, Result};
use ash::{ext, khr, vk};
use std::ffi::{CStr, c_void};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// What to tell someone who has no usable device.
pub const DRIVER_ADVICE: &str = "throng needs a Vulkan 1.3 driver. Install the one from your GPU's vendor; on Linux, \
    Mesa (`mesa-vulkan-drivers`, 24 or later) serves AMD and Intel and includes a software driver; on macOS 13 or \
    later, MoltenVK 1.4 or later (`brew install molten-vk vulkan-loader`, or the Vulkan SDK).";

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Enabled where they exist, so that one instance serves both windows and headless use.
const WANTED_EXTENSIONS: [&CStr; 8] = [
    ext::debug_utils::NAME,
    khr::portability_enumeration::NAME,
    khr::surface::NAME,
    khr::xlib_surface::NAME,
    khr::xcb_surface::NAME,
    khr::wayland_surface::NAME,
    khr::win32_surface::NAME,
    ext::metal_surface::NAME,
];

/// The warnings and errors of the validation layer. It outlives its [`Gpu`](crate::Gpu), so that it can report leaks.
#[derive(Clone, Debug, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// The first hundred messages so far.
    pub fn messages(&self) -> Vec<String> {
        lock(&self.0).clone()
    }
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and `log` is the mutex that the instance keeps alive for its messenger.
    let (text, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<Mutex<Vec<String>>>()) };
    let text = text.unwrap_or_default().to_string_lossy();
    log::error!("validation: {text}");
    let mut messages = lock(log);
    if messages.len() < 100 {
        messages.push(text.into_owned());
    }
    vk::FALSE
}

/// Loads the system's Vulkan library. Unlike [`ash::Entry::load`], on macOS it also finds the one of an application
/// bundle, the Vulkan SDK, Homebrew or MacPorts.
///
/// # Errors
/// [`Error::NoDevice`], saying what to install.
pub fn load_vulkan() -> Result<ash::Entry> {
    let elsewhere = if cfg!(target_os = "macos") { macos_libraries() } else { Vec::new() };
    // SAFETY: a library that is installed under Vulkan's name is trusted to be Vulkan, and the entry keeps it loaded.
    let entry = unsafe {
        ash::Entry::load()
            .or_else(|error| elsewhere.iter().find_map(|path| ash::Entry::load_from(path).ok()).ok_or(error))
    };
    entry.map_err(|error| Error::NoDevice(format!("no Vulkan loader was found ({error}).\n{DRIVER_ADVICE}")))
}

/// Where Vulkan is installed on macOS, whose dynamic linker searches none of these folders. MoltenVK itself comes after
/// every loader, since it works without one but then has no layers.
fn macos_libraries() -> Vec<PathBuf> {
    let mut folders = vec![PathBuf::from("@executable_path/../Frameworks")];
    folders.extend(std::env::var_os("VULKAN_SDK").map(|sdk| PathBuf::from(sdk).join("lib")));
    folders.extend(["/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"].map(PathBuf::from));
    let names = ["libvulkan.1.dylib", "libMoltenVK.dylib"];
    names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).collect()
}

/// The loader and an instance.
pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub extensions: Vec<&'static CStr>,
    pub log: ValidationLog,
    messenger: vk::DebugUtilsMessengerEXT,
}

impl Instance {
    pub fn new(validate: bool) -> Result<Self> {
        let entry = load_vulkan()?;
        // SAFETY: a query without arguments.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.during("list extensions")?;
        let has = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let extensions: Vec<_> = WANTED_EXTENSIONS.into_iter().filter(|name| has(name)).collect();
        let mut names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);

        let application = vk::ApplicationInfo::default().engine_name(c"throng").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if has(khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validate {
            names.push(ext::validation_features::NAME.as_ptr());
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: everything that `info` points to outlives the call.
        let raw = match unsafe { entry.create_instance(&info.enabled_extension_names(&names), None) } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                return Err(Error::NoDevice(format!("no Vulkan driver was found.\n{DRIVER_ADVICE}")));
            }
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT) => {
                let advice = "install the Vulkan SDK, or your system's `vulkan-validationlayers` package";
                return Err(Error::Unsupported(format!("the validation layer was not found: {advice}")));
            }
            result => result.during("create a Vulkan instance")?,
        };

        let mut instance =
            Self { entry, raw, extensions, log: ValidationLog::default(), messenger: Default::default() };
        if validate {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(Arc::as_ptr(&self.log.0).cast_mut().cast());
        // SAFETY: every loader has the debug extension, and `log` is dropped after the messenger is destroyed.
        self.messenger = unsafe { self.debug_utils().create_debug_utils_messenger(&info, None) }
            .during("listen to the validation layer")?;
        Ok(())
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device and surfaces own this instance, so they are gone already.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug_utils().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
