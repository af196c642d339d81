// Lays a camera's part of throng's sheet over what Bevy has drawn. Bevy compiles this, with its own imports.
#import bevy_render::view::View
#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, srgb_to_linear}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

// Bindings 1 and 2 are the tonemapping's lookup table.
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(3) var sheet: texture_2d<f32>;
// xy: from a pixel of the target to its texel of the sheet. z: the depth.
@group(0) @binding(4) var<uniform> placement: vec4<f32>;

// One triangle covers the viewport.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, placement.z, 1.0);
}

// From a straight colour of the sheet to the values that the camera blends.
fn converted(sheet_color: vec3<f32>) -> vec3<f32> {
    var color = sheet_color;
#ifdef TONEMAP_IN_SHADER
#ifdef SRGB_SHEET
    color = linear_to_srgb(tone_mapping(vec4(srgb_to_linear(color), 1.0), view.color_grading).rgb);
#else
    color = tone_mapping(vec4(color, 1.0), view.color_grading).rgb;
#endif
#endif
#ifdef SRGB_OUTPUT
    color = linear_to_srgb(color);
#endif
#ifdef OKLAB_OUTPUT
    color = linear_rgb_to_oklab(color);
#endif
    return color;
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let color = textureLoad(sheet, vec2<i32>(pixel.xy + placement.xy), 0);
    if all(color == vec4(0.0)) {
        discard;
    }
    // Added light is brighter than its alpha, and counts as that opaque.
    let weight = max(max(color.a, 1e-6), min(max(max(color.r, color.g), color.b), 1.0));
    return vec4(converted(color.rgb / weight) * weight, color.a);
}
