//! Describes the shared structs and constants, so that `tools/shaders` can write their GLSL and a test can check
//! their offsets.
#![allow(dead_code, reason = "the library itself uses only the macros")]

/// A type that has a GLSL twin with the same std430 layout.
pub trait Glsl {
    /// The twin's name.
    fn glsl() -> String;
}

macro_rules! twins {
    ($($rust:ty => $glsl:literal),*) => {
        $(impl Glsl for $rust {
            fn glsl() -> String {
                $glsl.into()
            }
        })*
    };
}
twins!(u32 => "uint", f32 => "float", [u32; 2] => "uvec2", [u32; 4] => "uvec4", [f32; 2] => "vec2", [f32; 4] => "vec4");

/// One field of a shared struct.
pub struct Field {
    pub name: &'static str,
    pub glsl: String,
    pub offset: usize,
}

/// A shared struct as Rust lays it out.
pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub fields: Vec<Field>,
}

/// Defines structs that shaders see too, and `layouts`, which describes them.
macro_rules! shared_structs {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$meta])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }

            impl super::reflect::Glsl for $name {
                fn glsl() -> String {
                    stringify!($name).into()
                }
            }
        )*

        /// The structs of this module, each after those that it refers to.
        #[allow(dead_code, reason = "for the shader compiler and the layout test")]
        pub fn layouts() -> Vec<super::reflect::Layout> {
            vec![$(super::reflect::Layout {
                name: stringify!($name),
                size: size_of::<$name>(),
                fields: vec![$(super::reflect::Field {
                    name: stringify!($field),
                    glsl: <$type as super::reflect::Glsl>::glsl(),
                    offset: std::mem::offset_of!($name, $field),
                },)*],
            },)*]
        }
    };
}
pub(super) use shared_structs;

/// Defines constants that shaders see too, and `defines`, which lists them as GLSL literals.
macro_rules! shared_constants {
    ($($(#[$meta:meta])* const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$meta])* pub const $name: $type = $value;)*

        /// Each constant's name and GLSL value.
        #[allow(dead_code, reason = "for the shader compiler")]
        pub fn defines() -> Vec<(&'static str, String)> {
            vec![$((stringify!($name), format!("{}({:?})", <$type as super::reflect::Glsl>::glsl(), $name)),)*]
        }
    };
}
pub(super) use shared_constants;
