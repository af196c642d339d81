// Stands in for the `bevy` crate, since this package depends only on some of Bevy's parts. A game has no such file.

use bevy_app::{PluginGroup, PluginGroupBuilder};

#[allow(unused_imports, reason = "the example, the tests and the manual each use a part of it")]
pub mod prelude {
    pub use super::DefaultPlugins;
    pub use bevy_app::prelude::*;
    pub use bevy_asset::prelude::*;
    pub use bevy_camera::prelude::*;
    pub use bevy_color::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_image::prelude::*;
    pub use bevy_math::prelude::*;
    pub use bevy_time::prelude::*;
    pub use bevy_transform::prelude::*;
    pub use bevy_ui::prelude::*;
}

pub struct DefaultPlugins;

impl PluginGroup for DefaultPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(bevy_log::LogPlugin::default())
            .add(bevy_app::TaskPoolPlugin::default())
            .add(bevy_diagnostic::FrameCountPlugin)
            .add(bevy_time::TimePlugin)
            .add(bevy_transform::TransformPlugin)
            .add(bevy_input::InputPlugin)
            .add(bevy_window::WindowPlugin::default())
            .add(bevy_a11y::AccessibilityPlugin)
            .add(bevy_asset::AssetPlugin::default())
            .add(bevy_winit::WinitPlugin::default())
            .add(bevy_render::RenderPlugin::default())
            .add(bevy_image::ImagePlugin::default())
            .add(bevy_mesh::MeshPlugin)
            .add(bevy_camera::CameraPlugin)
            .add(bevy_render::pipelined_rendering::PipelinedRenderingPlugin)
            .add(bevy_core_pipeline::CorePipelinePlugin)
            .add(bevy_sprite::SpritePlugin)
            .add(bevy_sprite_render::SpriteRenderPlugin)
            .add(bevy_text::TextPlugin)
            .add(bevy_ui::UiPlugin)
            .add(bevy_ui_render::UiRenderPlugin)
    }
}
