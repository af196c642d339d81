//! The `throng` command.

mod atlas;
mod bench;
mod claims;
mod compare;
mod devices;
mod frame_rate;
mod interrupt;
mod measurer;
mod output;
mod pack;
mod picture_format;
mod preview;
mod render;
mod renderer_options;
mod scene_options;
mod sequence;
mod skeleton_preview;
mod source;
#[cfg(feature = "viewer")]
mod view;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg(feature = "viewer")]
mod watch;

use clap::{Parser, Subcommand};
use std::io::Write;
use std::process::ExitCode;
use std::sync::LazyLock;
use throng::escape;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    if cfg!(feature = "tracy") {
        format!("{} (Tracy {})", env!("CARGO_PKG_VERSION"), throng::profile::TRACY_VERSION)
    } else {
        format!("{} (without Tracy)", env!("CARGO_PKG_VERSION"))
    }
});

/// A GPU-driven sprite renderer on Vulkan.
#[derive(Parser)]
#[command(name = "throng", version = VERSION.as_str())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show a scene in a window, to inspect and edit. Files reload as they change.
    #[cfg(feature = "viewer")]
    View(view::ViewCommand),
    /// Draw a scene to a picture file, to a sequence of them, or as raw video.
    Render(Box<render::RenderCommand>),
    /// Time scenes without a window.
    Bench(Box<bench::BenchCommand>),
    /// Compare two files of benchmark records, without timing anything.
    Compare(compare::CompareCommand),
    /// List the devices, their limits, and what each unusable one lacks.
    Devices(devices::DevicesCommand),
    /// List the images and animations of an atlas or a skeleton.
    Atlas(atlas::AtlasCommand),
    /// Pack images into a TexturePacker-style JSON atlas.
    Pack(pack::PackCommand),
}

/// Reads the command line, or exits with help or a usage error.
fn arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        // A usage error quotes the argument at fault, which may be a file's name from a wildcard.
        let escaped = std::env::args_os().map(|argument| escape::line(&argument.to_string_lossy()));
        Arguments::try_parse_from(escaped).err().unwrap_or(error).exit()
    })
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("throng=warn"))
        .format(|out, record| {
            let level = record.level().as_str().to_lowercase();
            let message = record.args().to_string();
            writeln!(out, "throng: {level}: {}", escape::lines(&message))
        })
        .init();
    interrupt::listen();
    let result = match arguments().command {
        #[cfg(feature = "viewer")]
        Command::View(view) => view.run(),
        Command::Render(render) => render.run(),
        Command::Bench(bench) => bench.run(),
        Command::Compare(compare) => compare.run(),
        Command::Devices(devices) => devices.run(),
        Command::Atlas(atlas) => atlas.run(),
        Command::Pack(pack) => pack.run(),
    };
    throng::profile::flush();
    let status = result.unwrap_or_else(|error| {
        output::tell(format_args!("error: {error}"));
        ExitCode::FAILURE
    });
    interrupt::exit_if_signalled();
    status
}
