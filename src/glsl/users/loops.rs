//! Ends users' loops. Each time that throng calls their code it gets a budget of turns, which all its loops share.

use super::program::{Program, body, callee, operand_id, store};
use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{LoopControl, Op, StorageClass, Word};
use std::collections::{HashMap, HashSet};

/// An innermost `for` loop that counts to a constant in this many turns or fewer is left as it is, so that drivers
/// unroll it as they would have.
const FREE_TURNS: i64 = 64;

/// Makes each loop in users' code end once their loops together have taken `turns` turns in one call from throng.
pub fn bound_all(program: &mut Program, turns: u32) {
    let looping = functions_that_loop(program);
    let mut budget = None;
    program.edit_functions(|program, function| {
        if !program.is_users(function.def_id()) {
            return;
        }
        let headers = (0..function.blocks.len()).filter(|&at| loop_merge(&function.blocks[at]).is_some());
        let unbounded = Vec::from_iter(headers.filter(|&at| !is_free(program, function, at, &looping)));
        for header in unbounded {
            budget.get_or_insert_with(|| Budget::declare(program)).charge(program, &mut function.blocks[header]);
        }
        // What follows an endless loop was marked as unreachable, and is now reached.
        let Some(result_type) = function.def.as_ref().and_then(|def| def.result_type) else { return };
        for last in function.blocks.iter_mut().filter_map(|block| block.instructions.last_mut()) {
            if last.class.opcode == Op::Unreachable {
                *last = program.return_zero(result_type);
            }
        }
    });
    let Some(budget) = budget else { return };
    program.edit_functions(|program, function| {
        if !program.is_users(function.def_id()) {
            function.blocks.iter_mut().for_each(|block| budget.refill_before_calls(program, block, turns));
        }
    });
}

/// The variable that holds how many turns are left.
struct Budget {
    variable: Word,
    int_type: Word,
    bool_type: Word,
}

impl Budget {
    fn declare(program: &mut Program) -> Self {
        let int_type = program.declare(Op::TypeInt, None, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(1)]);
        let private = Operand::StorageClass(StorageClass::Private);
        let pointer_type = program.declare(Op::TypePointer, None, vec![private.clone(), Operand::IdRef(int_type)]);
        let variable = program.declare(Op::Variable, Some(pointer_type), vec![private]);
        for entry in &mut program.module.entry_points {
            entry.operands.push(Operand::IdRef(variable));
        }
        Self { variable, int_type, bool_type: program.declare(Op::TypeBool, None, Vec::new()) }
    }

    fn refill_before_calls(&self, program: &mut Program, block: &mut Block, turns: u32) {
        for instruction in std::mem::take(&mut block.instructions) {
            if program.is_users(callee(&instruction)) {
                block.instructions.push(store(self.variable, program.integer(self.int_type, turns)));
            }
            block.instructions.push(instruction);
        }
    }

    /// Makes a loop's header take one turn from the budget, and leave the loop if there was none. The budget can fall
    /// below zero, but only by the number of loops in the code, so it never wraps around.
    fn charge(&self, program: &mut Program, header: &mut Block) {
        // glslang ends every header with the loop's declaration and a plain branch.
        let code = &mut header.instructions;
        let ending = code.split_off(code.len() - 2);
        let (mut declaration, into_loop) = (ending[0].clone(), ending[1].operands[0].clone());

        let [zero, one] = [0, 1].map(|value| Operand::IdRef(program.integer(self.int_type, value)));
        let left = Operand::IdRef(program.emit(code, Op::Load, self.int_type, vec![Operand::IdRef(self.variable)]));
        let fewer = program.emit(code, Op::ISub, self.int_type, vec![left.clone(), one]);
        code.push(store(self.variable, fewer));
        let goes_on = Operand::IdRef(program.emit(code, Op::SGreaterThan, self.bool_type, vec![left, zero]));

        // Attributes such as `[[unroll]]` and `[[dependency_infinite]]` no longer describe the loop.
        declaration.operands.truncate(2);
        declaration.operands.push(Operand::LoopControl(LoopControl::NONE));
        let out_of_loop = declaration.operands[0].clone();
        code.push(declaration);
        code.push(Instruction::new(Op::BranchConditional, None, None, vec![goes_on, into_loop, out_of_loop]));
    }
}

/// The declaration of the loop that a block is the header of. Its operands are the blocks that follow and repeat it.
fn loop_merge(block: &Block) -> Option<&Instruction> {
    block.instructions.iter().rev().nth(1).filter(|it| it.class.opcode == Op::LoopMerge)
}

/// Users' functions that have a loop, or call one of theirs that has.
fn functions_that_loop(program: &Program) -> HashSet<Word> {
    let mut callers = HashMap::<Word, Vec<Word>>::new();
    let mut found = Vec::new();
    for function in program.module.functions.iter().filter(|function| program.is_users(function.def_id())) {
        body(function)
            .filter_map(callee)
            .for_each(|callee| callers.entry(callee).or_default().extend(function.def_id()));
        found.extend(function.def_id().filter(|_| function.blocks.iter().any(|block| loop_merge(block).is_some())));
    }
    let mut looping = HashSet::new();
    while let Some(function) = found.pop() {
        looping.insert(function);
        found.extend(callers.remove(&function).unwrap_or_default());
    }
    looping
}

/// Whether the loop whose header is the block at `header` is short, and holds no other.
fn is_free(program: &Program, function: &Function, header: usize, looping: &HashSet<Word>) -> bool {
    let after_loop = loop_merge(&function.blocks[header]).and_then(|merge| operand_id(merge, 0));
    let mut inside = function.blocks[header + 1..].iter().take_while(|block| block.label_id() != after_loop);
    let loops = |block: &Block| {
        loop_merge(block).is_some() || block.instructions.iter().filter_map(callee).any(|it| looping.contains(&it))
    };
    !inside.any(loops) && counted_turns(program, function, header).is_some_and(|turns| turns <= FREE_TURNS)
}

/// The last instructions of a block, if they have these opcodes.
fn ending<const N: usize>(block: &Block, opcodes: [Op; N]) -> Option<&[Instruction; N]> {
    block.instructions.last_chunk().filter(|last| last.each_ref().map(|it| it.class.opcode) == opcodes)
}

/// The most turns of a loop that is written `for (int i = A; i < B; i += C)` or with `<=`, where A, B and C are small
/// constants and nothing else can change `i`.
fn counted_turns(program: &Program, function: &Function, header: usize) -> Option<i64> {
    let small_constant = |instruction: &Instruction| {
        let value = program.constant(operand_id(instruction, 1)?)?;
        i16::try_from(value as i32).ok().map(i64::from)
    };
    let block_named = |label: Option<Word>| function.blocks[header..].iter().find(|block| block.label_id() == label);

    let [start, enter] = ending(&function.blocks[header - 1], [Op::Store, Op::Branch])?;
    let [merge, to_test] = ending(&function.blocks[header], [Op::LoopMerge, Op::Branch])?;
    let [tested, comparison, branch] = &block_named(operand_id(to_test, 0))?.instructions[..] else { return None };
    let [stepped, sum, step, repeat] =
        ending(block_named(operand_id(merge, 1))?, [Op::Load, Op::IAdd, Op::Store, Op::Branch])?;

    let counter = operand_id(start, 0);
    let is_local = body(function).any(|it| it.class.opcode == Op::Variable && it.result_id == counter);
    let may_write =
        |it: &&Instruction| it.class.opcode != Op::Load && it.operands.iter().any(|id| id.id_ref_any() == counter);
    let counts = is_local
        && body(function).filter(may_write).count() == 2
        && [enter, repeat].iter().all(|it| operand_id(it, 0) == function.blocks[header].label_id())
        && [tested, stepped, step].iter().all(|it| operand_id(it, 0) == counter)
        && operand_id(sum, 0) == stepped.result_id
        && operand_id(step, 1) == sum.result_id;
    let leaves_at_end = operand_id(comparison, 0) == tested.result_id
        && branch.class.opcode == Op::BranchConditional
        && operand_id(branch, 0) == comparison.result_id
        && operand_id(branch, 2) == operand_id(merge, 0);

    let (first, end, stride) = (small_constant(start)?, small_constant(comparison)?, small_constant(sum)?);
    let last = match comparison.class.opcode {
        Op::SLessThan => end - 1,
        Op::SLessThanEqual => end,
        Op::ULessThan if end >= 0 => end - 1,
        Op::ULessThanEqual if end >= 0 => end,
        _ => return None,
    };
    (counts && leaves_at_end && stride > 0).then(|| (last - first) / stride + 1)
}
