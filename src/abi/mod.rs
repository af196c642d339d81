//! Every struct and constant that a shader sees. `tools/shaders` writes `shaders/common/abi.glsl` from this module.

pub mod args;
pub mod constants;
pub mod expand;
pub mod expand_args;
pub mod layer_args;
pub mod layers;
pub mod light_args;
pub mod lights;
pub mod meshes;
pub mod motion;
pub mod pass;
pub mod reflect;
pub mod shadows;
pub mod skeletons;
pub mod streams;
pub mod structs;
pub mod sun;

use bytemuck::{Pod, Zeroable};
use reflect::Glsl;
use std::marker::PhantomData;

pub use args::*;
pub use constants::*;
pub use expand::*;
pub use expand_args::*;
pub use layer_args::*;
pub use layers::*;
pub use light_args::*;
pub use lights::*;
pub use meshes::*;
pub use motion::*;
pub use pass::*;
pub use shadows::*;
pub use skeletons::*;
pub use streams::*;
pub use structs::*;
pub use sun::*;

/// All shared structs, each after those that it refers to.
#[allow(dead_code, reason = "for the shader compiler and the layout test")]
pub fn layouts() -> impl Iterator<Item = reflect::Layout> {
    let records = [
        structs::layouts(),
        motion::layouts(),
        layers::layouts(),
        lights::layouts(),
        meshes::layouts(),
        expand::layouts(),
        skeletons::layouts(),
        streams::layouts(),
        sun::layouts(),
        pass::layouts(),
        shadows::layouts(),
    ];
    records
        .into_iter()
        .chain([args::layouts(), layer_args::layouts(), expand_args::layouts(), light_args::layouts()])
        .flatten()
}

/// The name and GLSL value of every shared constant.
#[allow(dead_code, reason = "for the shader compiler")]
pub fn defines() -> impl Iterator<Item = (String, String)> {
    constants::defines()
        .into_iter()
        .chain(expand::defines())
        .chain(lights::defines())
        .chain(shadows::defines())
        .chain(skeletons::defines())
        .chain(sun::defines())
        .map(|(name, value)| (name.into(), value))
        .chain(streams::defines())
}

/// `bits` if `set`, and otherwise none.
#[inline]
pub const fn when(set: bool, bits: u32) -> u32 {
    if set { bits } else { 0 }
}

macro_rules! pointer {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        pub struct $name<T>(u64, PhantomData<T>);

        impl<T> From<u64> for $name<T> {
            fn from(address: u64) -> Self {
                Self(address, PhantomData)
            }
        }

        impl<T: Glsl> Glsl for $name<T> {
            fn glsl() -> String {
                format!("{}_{}", stringify!($name), T::glsl())
            }
        }
    };
}

pointer! {
    /// The device address of an array that a shader reads. GLSL indexes it as `pointer.at[i]`.
    Ref
}
pointer! {
    /// The device address of an array that a shader may write.
    Mut
}

#[cfg(test)]
mod tests {
    /// The bits are declared in several files, each beside its feature.
    #[test]
    fn no_two_state_bits_or_features_are_the_same() {
        for prefix in ["STATE_", "FEATURE_"] {
            let mut taken = 0;
            // These are second names, on purpose.
            let is_second = |name: &str| ["STATE_ON_FIGURE", "STATE_PASSES_LIGHT", "FEATURE_SUN"].contains(&name);
            for (name, value) in super::defines().filter(|(name, _)| name.starts_with(prefix) && !is_second(name)) {
                let bits: u32 = value.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
                assert_eq!(taken & bits, 0, "{name} is taken");
                taken |= bits;
            }
        }
    }
}
