//! Checks the compiled shaders against what the host assumes of them.

use crate::abi;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Capability, Decoration, Op};
use std::collections::{HashMap, HashSet};

const STEP: [crate::gpu::Spirv<'static>; 1] = [super::kernels::spirv!("steps/step.comp")];

fn modules() -> Vec<Module> {
    let shaders = super::kernels::Kernel::ALL
        .iter()
        .map(|kernel| kernel.shader())
        .chain(super::programs::SHADERS.values())
        .chain(STEP);
    shaders.map(|shader| rspirv::dr::load_bytes(shader.bytes).unwrap()).collect()
}

/// The operand that follows `prefix` in the first instruction that starts with it.
fn find<'a>(instructions: &'a [Instruction], prefix: &[Operand]) -> Option<&'a Operand> {
    instructions.iter().find_map(|instruction| instruction.operands.strip_prefix(prefix)?.first())
}

#[test]
fn every_shared_struct_has_the_same_offsets_and_stride_in_spirv() {
    let mut checked = HashSet::new();
    for (module, layout) in modules().iter().flat_map(|module| abi::layouts().map(move |layout| (module, layout))) {
        let named = module.debug_names.iter().filter(|name| name.operands[1] == Operand::from(layout.name));
        for id in named.map(|name| &name.operands[0]) {
            for (index, field) in (0..).zip(&layout.fields) {
                let member = [id.clone(), Operand::LiteralBit32(index), Operand::Decoration(Decoration::Offset)];
                // The copy of a struct that functions use has no offsets.
                let Some(offset) = find(&module.annotations, &member) else { break };
                assert_eq!(*offset, Operand::LiteralBit32(field.offset as u32), "{}.{}", layout.name, field.name);
                checked.insert(layout.name);
            }
            let is_array =
                |array: &&Instruction| array.class.opcode == Op::TypeRuntimeArray && array.operands[0] == *id;
            for array in module.types_global_values.iter().filter(is_array) {
                let stride = [Operand::IdRef(array.result_id.unwrap()), Operand::Decoration(Decoration::ArrayStride)];
                assert_eq!(
                    find(&module.annotations, &stride),
                    Some(&Operand::LiteralBit32(layout.size as u32)),
                    "{}",
                    layout.name
                );
            }
        }
    }
    assert_eq!(checked, abi::layouts().map(|layout| layout.name).collect());
    assert_eq!(size_of::<abi::DrawCommand>(), size_of::<ash::vk::DrawIndexedIndirectCommand>());
}

#[test]
fn the_bindless_sample_is_marked_non_uniform_on_its_final_operand() {
    let module = rspirv::dr::load_bytes(super::programs::SHADERS.fragment.bytes).unwrap();
    let is_marked = |sample: &Instruction| {
        let mark = [sample.operands[0].clone(), Operand::Decoration(Decoration::NonUniform)];
        module.annotations.iter().any(|annotation| annotation.operands == mark)
    };
    let samples = module.all_inst_iter().filter(|instruction| instruction.class.opcode == Op::ImageSampleExplicitLod);
    // The second is for scenes with a single texture, the third for split ones, and the last for a pass's one sun mask.
    assert_eq!(samples.map(is_marked).collect::<Vec<_>>(), [true, false, true, false]);
    let declared = Operand::Capability(Capability::SampledImageArrayNonUniformIndexing);
    assert!(module.capabilities.iter().any(|capability| capability.operands[0] == declared));
}

#[test]
fn only_lavapipes_own_shader_needs_subgroup_operations_and_none_a_wide_type() {
    use Capability::*;
    let allowed = [Shader, PhysicalStorageBufferAddresses, ShaderNonUniform, SampledImageArrayNonUniformIndexing];
    let beyond = |module: &Module| {
        let declared = module.capabilities.iter().map(|capability| capability.operands[0].unwrap_capability());
        Vec::from_iter(declared.filter(|capability| !allowed.contains(capability)))
    };
    let shuffled = beyond(&rspirv::dr::load_bytes(super::programs::SHADERS.shuffled_composite.bytes).unwrap());
    assert_eq!(shuffled, [GroupNonUniform, GroupNonUniformVote, GroupNonUniformShuffle]);
    assert_eq!(Vec::from_iter(modules().iter().flat_map(beyond)), shuffled);
}

#[test]
fn no_address_is_loaded_from_memory_on_its_own() {
    for module in modules() {
        let pointers = module.types_global_values.iter().filter(|kind| kind.class.opcode == Op::TypePointer);
        let pointers: HashSet<_> = pointers.map(|pointer| pointer.result_id).collect();
        // Only loads through an address have an alignment operand. `pass.glsl` says what is wrong with it.
        let aligned = module.all_inst_iter().filter(|load| load.class.opcode == Op::Load && load.operands.len() > 1);
        assert_eq!(aligned.filter(|load| pointers.contains(&load.result_type)).count(), 0);
    }
}

/// The name of the function around each atomic operation whose pointer leads into a vector.
fn atomics_inside_vectors(module: &Module) -> Vec<String> {
    let definitions: HashMap<_, _> = module.all_inst_iter().filter_map(|it| Some((it.result_id?, it))).collect();
    let defined = |operand: &Operand| definitions[&operand.unwrap_id_ref()];
    let enters_vector = |chain: &Instruction| {
        let base_type = definitions[&defined(&chain.operands[0]).result_type.unwrap()];
        let mut indexed = defined(&base_type.operands[1]);
        // The last index picks the scalar, so the others lead to what holds it.
        for index in &chain.operands[1..chain.operands.len() - 1] {
            let is_struct = indexed.class.opcode == Op::TypeStruct;
            let part = if is_struct { defined(index).operands[0].unwrap_literal_bit32() as usize } else { 0 };
            indexed = defined(&indexed.operands[part]);
        }
        indexed.class.opcode == Op::TypeVector
    };
    let mut found = Vec::new();
    for function in &module.functions {
        let name = find(&module.debug_names, &[Operand::IdRef(function.def_id().unwrap())]).unwrap();
        let atomics = function.all_inst_iter().filter(|it| it.class.opname.starts_with("Atomic"));
        let pointers = atomics.map(|atomic| defined(&atomic.operands[0]));
        let inside = pointers.filter(|pointer| pointer.class.opcode == Op::AccessChain && enters_vector(pointer));
        found.extend(inside.map(|_| name.unwrap_literal_string().to_owned()));
    }
    found
}

/// Metal refuses such an atomic, and SPIRV-Cross cannot mend one that is reached through a device address.
#[test]
fn no_shader_has_an_atomic_inside_a_vector() {
    // Every shader that was compiled is read from the folder, so that none can be missing from a list.
    let files = walkdir::WalkDir::new("shaders/spirv").into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "spv"));
    let mut shaders = Vec::from_iter(files.map(|path| (path.display().to_string(), std::fs::read(path).unwrap())));
    assert!(shaders.len() >= modules().len());

    let material = crate::Shader::new("material", "vec4 material(Fragment f) { return image(f.uv); }").unwrap();
    for shader in super::programs::SHADERS.values() {
        let linked = crate::glsl::link_materials(shader.name, std::slice::from_ref(&material)).unwrap();
        shaders.push((format!("{} with a material", shader.name), linked));
    }
    let step = crate::StepShader::new("step", "void update(inout Agent a) { add_to_sum(agent_index(), 1); }").unwrap();
    shaders.push(("step.comp with a step".into(), step.link().unwrap()));

    let mut found = Vec::new();
    for (name, spirv) in shaders {
        let functions = atomics_inside_vectors(&rspirv::dr::load_bytes(spirv).unwrap());
        found.extend(functions.into_iter().map(|function| format!("{name}: {function}")));
    }
    assert!(found.is_empty(), "{found:#?}");
}
