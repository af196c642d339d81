//! A GPU-driven sprite renderer on Vulkan.
//!
//! All sprites of a [`Scene`] live in one buffer on the device, which receives only what changes. Compute shaders
//! cull, sort and compact them, and one indirect draw call a pass draws them all.
//!
//! Put [`Atlas`]es, [`Group`]s and [`Sprite`]s in a scene, and draw it through a [`Camera`], with [`Headless`] or in
//! a window with `App`. World units are pixels at zoom 1, with x right and y down; angles are radians, clockwise.

mod abi;
mod atlas;
#[cfg(feature = "bench")]
pub mod bench;
#[cfg(feature = "bevy")]
pub mod bevy;
#[cfg(feature = "bench")]
pub mod demos;
pub mod embed;
mod error;
pub mod escape;
mod files;
#[cfg(feature = "text")]
mod font;
#[cfg(feature = "formats")]
pub mod formats;
mod glsl;
mod gpu;
#[cfg(feature = "inspector")]
mod inspector;
#[cfg(feature = "wgpu")]
mod interop;
pub mod limits;
mod mutex;
mod named;
pub mod profile;
mod render;
pub mod save;
mod scene;
mod submit;
#[cfg(feature = "formats")]
mod undo;
#[cfg(any(feature = "bench", feature = "inspector"))]
mod units;
#[cfg(feature = "surface")]
mod window;

pub use ash;
pub use atlas::{Animation, Atlas, Direction, Filter, Format, Grid, ImageInfo, Patch, Wrap};
#[cfg(feature = "egui")]
pub use egui;
pub use error::{Cause, Error, Result};
#[cfg(feature = "text")]
pub use font::{Align, Font};
pub use glam::{self, Affine2, DVec2, Vec2, Vec3, Vec4};
pub use glsl::{Shader, StepShader};
#[doc(hidden)]
pub use gpu::testing;
pub use gpu::{DeviceInfo, DeviceKind, Gpu, GpuOptions, Invocations, ValidationLog};
pub use image::{Rgba32FImage, RgbaImage};
#[cfg(feature = "inspector")]
pub use inspector::{Inspector, Tool};
#[cfg(feature = "wgpu")]
pub use interop::{WgpuDevice, WgpuFrame, WgpuRenderer, WgpuTarget};
pub use render::{
    Budgets, Counters, Culling, DispatchTime, LightView, OverBudget, Precision, Settings, Stage, Stats, StepProgress,
    Totals,
};
pub use scene::skeleton::{self, Skeleton};
pub use scene::{
    Agent, Area, AtlasId, Batch, BatchId, BatchMut, BatchSlices, Blend, Bloom, Bone, Camera, Clear, Color, Compute,
    ComputeMut, Curve, Ease, Effect, Emitter, Facing, Field, Fill, Flipbook, FlipbookId, Found, Group, GroupId,
    GroupPick, Handle, Hit, ImageId, Key, LentSlice, Light, Lut, Material, MaterialId, MaterialMap, Mesh, MeshId,
    MeshMut, NodeId, NodeMut, Order, Parent, Pass, PassId, Perspective, Pick, Picking, Play, Playing, Pose, Projection,
    Ramp, Raster, Reading, Rig, RigId, Scene, Selection, Shapes, Spawn, Sprite, SpriteId, SpriteMut, SpriteNow,
    TargetReading, Tiling, Tween, Vertex,
};
pub use scene::{
    BoneOverride, ClipId, ClipInfo, ClipNow, Figure, PosedFigure, PosedPart, SkeletonId, SkeletonInfo, SkinId, SkinInfo,
};
pub use scene::{DirectionalLight, FoundLight, LightShape, LightSource, Lighting, PassLighting};
#[cfg(feature = "text")]
pub use scene::{FontId, Text, TextMut};
pub use submit::{Capture, Headless, Video, save_png};
#[cfg(feature = "wgpu")]
pub use wgpu;
#[cfg(feature = "window")]
pub use window::{App, Closer, Drag, Frame, Input};
#[cfg(feature = "window")]
pub use winit::{self, event::MouseButton, keyboard::KeyCode};
#[cfg(feature = "surface")]
pub use {
    raw_window_handle,
    window::{PresentMode, WindowRenderer},
};

/// Runs the manual's programs as doc tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../docs/materials.md")]
#[doc = include_str!("../docs/views.md")]
#[doc = include_str!("../docs/effects.md")]
#[doc = include_str!("../docs/lights.md")]
#[doc = include_str!("../docs/masks.md")]
#[doc = include_str!("../docs/meshes.md")]
#[doc = include_str!("../docs/animation.md")]
#[doc = include_str!("../docs/skeletons.md")]
#[doc = include_str!("../docs/textures.md")]
#[doc = include_str!("../docs/video.md")]
struct Topics;

#[cfg(all(doctest, feature = "formats", feature = "window"))]
#[doc = include_str!("../docs/formats.md")]
#[doc = include_str!("../docs/text.md")]
struct Assets;

#[cfg(all(doctest, feature = "inspector"))]
#[doc = include_str!("../docs/viewer.md")]
#[doc = include_str!("../docs/embedding.md")]
struct Windows;

#[cfg(all(doctest, feature = "bevy-dev"))]
#[doc = include_str!("../docs/wgpu-and-bevy.md")]
struct WgpuAndBevy;

#[cfg(all(doctest, feature = "window"))]
#[doc = include_str!("../README.md")]
struct Readme;
