//! `throng devices`.

use crate::output::print;
use std::process::ExitCode;
use throng::{DeviceInfo, Gpu, Result};

#[derive(clap::Args)]
pub struct DevicesCommand {
    /// Fail unless this device is usable, and mark it as the one chosen
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
}

impl DevicesCommand {
    pub fn run(self) -> Result<ExitCode> {
        let devices = Gpu::devices()?;
        let chosen = DeviceInfo::choose(&devices, self.device.as_deref()).map(|device| device.index);
        for device in &devices {
            print(describe(device, chosen.as_ref().is_ok_and(|&index| index == device.index)))?;
        }
        chosen.map(|_| ExitCode::SUCCESS)
    }
}

fn describe(device: &DeviceInfo, chosen: bool) -> String {
    let mib = |bytes: u64| format!("{} MiB", bytes >> 20);
    let has = |has| if has { "yes" } else { "no" }.to_owned();
    let [major, minor, patch] = device.vulkan;
    let state = if !device.lacks.is_empty() {
        format!("unusable: lacks {}", device.lacks.join(", "))
    } else if chosen {
        "usable, chosen".into()
    } else {
        "usable".into()
    };
    let rows = [
        ("state", state),
        ("kind", format!("{:?}", device.kind).to_lowercase()),
        ("driver", device.driver.clone()),
        ("Vulkan", format!("{major}.{minor}.{patch}")),
        ("memory", mib(device.memory)),
        ("largest buffer", mib(device.max_buffer)),
        ("largest image", format!("{0}x{0}", device.max_image)),
        ("textures", device.max_textures.to_string()),
        ("subgroup size", device.subgroup_size.to_string()),
        ("drawIndirectCount", has(device.draw_indirect_count)),
        ("multiply and screen", has(device.dual_source_blending)),
        ("BC textures", has(device.bc_textures)),
        ("timestamps", has(device.timestamps)),
        ("pipeline statistics", has(device.pipeline_statistics)),
    ];
    format!(
        "{}: {}\n{}",
        device.index,
        device.name,
        rows.map(|(name, value)| format!("   {name:<21}{value}\n")).concat()
    )
}
