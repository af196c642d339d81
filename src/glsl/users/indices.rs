//! Keeps users' code inside its own variables, by clamping each index into an array, vector or matrix.

use super::program::{Program, SMALL_VARIABLE_BYTES, body, operand_id, store};
use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

/// Clamps the indices in users' code, and starts their small variables at zero. throng's own code stays as it is.
pub fn clamp_all(program: &mut Program) {
    program.edit_functions(|program, function| {
        let mut left = users_instructions(program, function);
        for block in &mut function.blocks {
            let mut code = Vec::with_capacity(block.instructions.len());
            for mut instruction in std::mem::take(&mut block.instructions) {
                if left > 0 {
                    left -= 1;
                    clamp_indices(program, &mut code, &mut instruction);
                }
                code.push(instruction);
            }
            block.instructions = code;
        }
        if program.is_users(function.def_id()) {
            function.blocks.iter_mut().flat_map(|block| &mut block.instructions).for_each(|it| define(program, it));
        } else if program.is_main(function) {
            zero_globals(program, function);
        }
    });
}

/// How many of a function's first instructions are users'. `main` starts by giving their globals their values.
fn users_instructions(program: &Program, function: &Function) -> usize {
    if program.is_users(function.def_id()) {
        return usize::MAX;
    }
    let sets_users_global = |it: &Instruction| it.class.opcode == Op::Store && program.is_users(operand_id(it, 0));
    let stores = body(function).enumerate().filter(|(_, it)| program.is_main(function) && sets_users_global(it));
    stores.last().map_or(0, |(position, _)| position + 1)
}

/// Changes the indices of an instruction, if it has any. What computes the new ones is added to `code`.
fn clamp_indices(program: &mut Program, code: &mut Vec<Instruction>, instruction: &mut Instruction) -> Option<()> {
    let id_at = |index| operand_id(instruction, index);
    let (mut indexed_type, first_index) = match instruction.class.opcode {
        Op::AccessChain | Op::InBoundsAccessChain => (program.pointee_type(id_at(0)?)?, 1),
        Op::VectorExtractDynamic | Op::CompositeExtract => (program.type_of(id_at(0)?)?, 1),
        Op::VectorInsertDynamic | Op::CompositeInsert => (instruction.result_type?, 2),
        _ => return None,
    };
    for index in &mut instruction.operands[first_index..] {
        // Even a constant may be out of range: glslang checks `a[7]`, but not `a[i = 7]`.
        let known = match *index {
            Operand::LiteralBit32(literal) => Some(literal),
            _ => program.constant(index.id_ref_any()?),
        };
        let exceeded = program.length_of(indexed_type).filter(|&length| known.is_none_or(|known| known >= length));
        if let Some(length) = exceeded {
            *index = match *index {
                Operand::LiteralBit32(literal) => {
                    Operand::LiteralBit32(if literal as i32 > 0 { length - 1 } else { 0 })
                }
                _ => Operand::IdRef(clamped(program, code, index.id_ref_any()?, length - 1)?),
            };
        }
        indexed_type = program.part_type(indexed_type, known.unwrap_or(0))?;
    }
    Some(())
}

/// Adds to `code` what brings `index` between 0 and `last`, and returns the result's id.
fn clamped(program: &mut Program, code: &mut Vec<Instruction>, index: Word, last: u32) -> Option<Word> {
    let index_type = program.type_of(index)?;
    // glslang always imports GLSL's own functions, and imports them first.
    let glsl_functions = program.module.ext_inst_imports.first()?.result_id?;
    let clamp = if program.is_signed(index_type) { GlslStd450Op::SClamp } else { GlslStd450Op::UClamp };
    let mut operands = vec![Operand::IdRef(glsl_functions), Operand::LiteralExtInstInteger(clamp as u32)];
    operands.extend([index, program.integer(index_type, 0), program.integer(index_type, last)].map(Operand::IdRef));
    Some(program.emit(code, Op::ExtInst, index_type, operands))
}

/// The zero that a variable starts at, if it is small enough for a driver's compiler to see that it has no value. That
/// compiler may give such a value anew to each use: one to a bounds check, and another to the access behind it.
fn first_value(program: &mut Program, variable: &Instruction) -> Option<Word> {
    program.variable_bytes(variable).filter(|&bytes| bytes <= SMALL_VARIABLE_BYTES && variable.operands.len() == 1)?;
    Some(program.zero(program.pointee_type(variable.result_id?)?))
}

/// Makes zero of a local variable without a value, and of the result of a function that ends without `return`.
fn define(program: &mut Program, instruction: &mut Instruction) {
    if let Some(zero) = first_value(program, instruction) {
        instruction.operands.push(Operand::IdRef(zero));
    } else if let (Op::Undef, Some(result_type)) = (instruction.class.opcode, instruction.result_type) {
        let zero = vec![Operand::IdRef(program.zero(result_type))];
        *instruction = Instruction::new(Op::CopyObject, Some(result_type), instruction.result_id, zero);
    }
}

/// Sets users' globals to zero at the start of `main`, before they get any value of their own.
fn zero_globals(program: &mut Program, main: &mut Function) {
    let globals = program.module.types_global_values.iter().filter(|it| program.is_users(it.result_id));
    let globals = Vec::from_iter(globals.cloned());
    let stores = globals.iter().filter_map(|global| Some(store(global.result_id?, first_value(program, global)?)));
    let code = &mut main.blocks[0].instructions;
    let after_locals = code.iter().take_while(|it| it.class.opcode == Op::Variable).count();
    code.splice(after_locals..after_locals, stores);
}
