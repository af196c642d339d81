//! Laying each camera's part of the sheet into Bevy's main pass, as one item among its transparent ones. Bevy then sees
//! to multisampling, viewports, the order of cameras and all that follows the main pass.

use super::draw::Sheet;
use bevy_app::App;
use bevy_asset::{Assets, Handle};
use bevy_camera::CompositingSpace;
use bevy_core_pipeline::core_2d::{CORE_2D_DEPTH_FORMAT, Transparent2d};
use bevy_core_pipeline::tonemapping::{
    Tonemapping, TonemappingLuts, get_lut_bind_group_layout_entries, get_lut_bindings,
};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{FloatOrd, Vec4};
use bevy_render::camera::ExtractedCamera;
use bevy_render::render_asset::RenderAssets;
use bevy_render::render_phase::{
    Draw, DrawError, DrawFunctionId, DrawFunctions, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy_render::render_resource::binding_types::{texture_2d, uniform_buffer};
use bevy_render::render_resource::*;
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::texture::{FallbackImage, GpuImage};
use bevy_render::view::{ExtractedView, Msaa, ViewUniform, ViewUniformOffset, ViewUniforms};
use bevy_render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};
use bevy_shader::{Shader, ShaderDefVal};

/// An opaque mesh at the sheet's own z lies behind it, as it does behind a sprite of Bevy's, however each depth was rounded.
const DEPTH_BIAS: f32 = f32::EPSILON;

pub fn add_systems(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("../../shaders/bevy/composite.wgsl"), "throng/composite.wgsl");
    let shader = app.world_mut().resource_mut::<Assets<Shader>>().add(shader);
    let render_app = app.sub_app_mut(RenderApp);
    let Some(functions) = render_app.world().get_resource::<DrawFunctions<Transparent2d>>() else { return };
    let draw_function = functions.write().add(DrawSheet);
    let [lut, lut_sampler] = get_lut_bind_group_layout_entries();
    let sheet = texture_2d(TextureSampleType::Float { filterable: false });
    let entries = (uniform_buffer::<ViewUniform>(true), lut, lut_sampler, sheet, uniform_buffer::<Vec4>(false));
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries);
    render_app
        .insert_resource(Composite {
            shader,
            draw_function,
            layout: BindGroupLayoutDescriptor::new("throng", &entries),
        })
        .init_gpu_resource::<SpecializedRenderPipelines<Composite>>()
        .init_gpu_resource::<ViewBindings>()
        .add_systems(Render, (queue.in_set(RenderSystems::Queue), bind.in_set(RenderSystems::PrepareBindGroups)));
}

#[derive(Resource)]
struct Composite {
    shader: Handle<Shader>,
    layout: BindGroupLayoutDescriptor,
    draw_function: DrawFunctionId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CompositeKey {
    format: TextureFormat,
    samples: u32,
    /// The tonemapping that a camera without HDR leaves to whatever draws.
    tonemapping: Tonemapping,
    /// The define for the conversion from the sheet's values to those that the camera blends, if they differ.
    conversion: Option<&'static str>,
}

impl SpecializedRenderPipeline for Composite {
    type Key = CompositeKey;

    fn specialize(&self, key: CompositeKey) -> RenderPipelineDescriptor {
        let method = match key.tonemapping {
            Tonemapping::None => None,
            Tonemapping::Reinhard => Some("REINHARD"),
            Tonemapping::ReinhardLuminance => Some("REINHARD_LUMINANCE"),
            Tonemapping::AcesFitted => Some("ACES_FITTED"),
            Tonemapping::AgX => Some("AGX"),
            Tonemapping::SomewhatBoringDisplayTransform => Some("SOMEWHAT_BORING_DISPLAY_TRANSFORM"),
            Tonemapping::TonyMcMapface => Some("TONY_MC_MAPFACE"),
            Tonemapping::BlenderFilmic => Some("BLENDER_FILMIC"),
            Tonemapping::KhronosPbrNeutral => Some("PBR_NEUTRAL"),
        };
        let mut shader_defs = Vec::from_iter(key.conversion.map(ShaderDefVal::from));
        if let Some(method) = method {
            shader_defs.extend([
                "TONEMAP_IN_SHADER".into(),
                format!("TONEMAP_METHOD_{method}").into(),
                ShaderDefVal::UInt("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX".into(), 1),
                ShaderDefVal::UInt("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX".into(), 2),
            ]);
        }
        let blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        RenderPipelineDescriptor {
            label: Some("throng".into()),
            layout: vec![self.layout.clone()],
            vertex: VertexState { shader: self.shader.clone(), shader_defs: shader_defs.clone(), ..Default::default() },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs,
                targets: vec![Some(ColorTargetState { format: key.format, blend, write_mask: ColorWrites::ALL })],
                ..Default::default()
            }),
            depth_stencil: Some(DepthStencilState {
                format: CORE_2D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState { count: key.samples, ..Default::default() },
            ..Default::default()
        }
    }
}

/// Gives each camera that has a shot an item in its transparent phase.
fn queue(
    sheet: Res<Sheet>,
    composite: Res<Composite>,
    cache: Res<PipelineCache>,
    mut pipelines: ResMut<SpecializedRenderPipelines<Composite>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    views: Query<(Entity, &ExtractedCamera, &ExtractedView, &Msaa, Option<&Tonemapping>)>,
) {
    for (entity, camera, view, msaa, tonemapping) in &views {
        let main_entity = view.retained_view_entity.main_entity;
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let conversion = match camera.compositing_space {
            Some(CompositingSpace::Srgb) if sheet.is_encoded() => Some("SRGB_SHEET"),
            Some(CompositingSpace::Srgb) => Some("SRGB_OUTPUT"),
            Some(CompositingSpace::Oklab) => Some("OKLAB_OUTPUT"),
            Some(CompositingSpace::Linear) | None => None,
        };
        let tonemapping = tonemapping.copied().filter(|_| !camera.hdr).unwrap_or(Tonemapping::None);
        let key = CompositeKey { format: view.target_format, samples: msaa.samples(), tonemapping, conversion };
        // Bevy compiles in the background, so the pipeline is asked for before the first sprite needs it.
        let pipeline = pipelines.specialize(&cache, &composite, key);
        let Some(shot) = sheet.shot(main_entity.id()) else { continue };
        phase.add_transient(Transparent2d {
            // Bevy's own sprites at the same z are in front.
            sort_key: FloatOrd(shot.z.next_down()),
            // The camera's entity may be a sprite of Bevy's too, whose item this must not replace.
            entity: (entity, Entity::PLACEHOLDER.into()),
            pipeline,
            draw_function: composite.draw_function,
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        });
    }
}

#[derive(Default)]
struct ViewBinding {
    /// The offset from a pixel of the camera's target to its texel of the sheet, and the depth.
    placement: UniformBuffer<Vec4>,
    group: Option<BindGroup>,
}

/// What the shader reads for each view of the render world that has a shot.
#[derive(Resource, Default)]
struct ViewBindings(EntityHashMap<ViewBinding>);

/// What it takes to find the lookup table of a tonemapping.
#[derive(SystemParam)]
struct Luts<'w> {
    images: Res<'w, RenderAssets<GpuImage>>,
    luts: Res<'w, TonemappingLuts>,
    fallback: Res<'w, FallbackImage>,
}

#[derive(SystemParam)]
struct Binder<'w> {
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    cache: Res<'w, PipelineCache>,
    uniforms: Res<'w, ViewUniforms>,
}

fn bind(
    sheet: Res<Sheet>,
    composite: Res<Composite>,
    Binder { device, queue, cache, uniforms }: Binder,
    luts: Luts,
    mut bindings: ResMut<ViewBindings>,
    views: Query<(Entity, &ExtractedView, Option<&Tonemapping>), With<ExtractedCamera>>,
) {
    bindings.0.retain(|&view, binding| {
        binding.group = None;
        views.contains(view)
    });
    let (Some(texture), Some(uniforms)) = (sheet.view(), uniforms.uniforms.binding()) else { return };
    for (entity, view, tonemapping) in &views {
        let Some(shot) = sheet.shot(view.retained_view_entity.main_entity.id()) else { continue };
        let offset = shot.corner.as_vec2() - glam::UVec2::new(view.viewport.x, view.viewport.y).as_vec2();
        let binding = bindings.0.entry(entity).or_default();
        binding.placement.set(Vec4::new(offset.x, offset.y, (shot.depth + DEPTH_BIAS).min(1.0), 0.0));
        binding.placement.write_buffer(&device, &queue);
        let tonemapping = tonemapping.unwrap_or(&Tonemapping::None);
        let (lut, lut_sampler) = get_lut_bindings(&luts.images, &luts.luts, tonemapping, &luts.fallback);
        let entries = BindGroupEntries::sequential((uniforms.clone(), lut, lut_sampler, texture, &binding.placement));
        binding.group =
            Some(device.create_bind_group("throng", &cache.get_bind_group_layout(&composite.layout), &entries));
    }
}

struct DrawSheet;

impl Draw<Transparent2d> for DrawSheet {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &Transparent2d,
    ) -> Result<(), DrawError> {
        let pipeline = world.resource::<PipelineCache>().get_render_pipeline(item.pipeline);
        let group = world.resource::<ViewBindings>().0.get(&view).and_then(|binding| binding.group.as_ref());
        if let (Some(pipeline), Some(group), Some(uniform)) = (pipeline, group, world.get::<ViewUniformOffset>(view)) {
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(0, group, &[uniform.offset]);
            pass.draw(0..3, 0..1);
        }
        Ok(())
    }
}
