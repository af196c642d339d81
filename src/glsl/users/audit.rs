//! Refuses compiled code that cannot be made safe. `names` refuses most of it earlier, by its text and with its line;
//! these checks hold however the text was spelled.

use super::program::{Program, SMALL_VARIABLE_BYTES, body, callee};
use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Capability, Op, StorageClass, Word};
use std::collections::HashMap;

/// The most bytes in users' large variables. lavapipe keeps them on a thread's stack, once for each lane.
const MOST_BYTES: u64 = 128 << 10;
/// The most instructions in one user's file. Calls multiply, so a few lines can make more than any driver can compile.
const MOST_INSTRUCTIONS: u64 = 250_000;

/// Checks one user's file, in a shader whose only other functions are `main` and stubs. An error says what the file
/// "cannot" do.
pub fn check_alone(program: &Program) -> Result<(), String> {
    let module = &program.module;
    let is_plain = |capability: &Instruction| capability.operands[0] == Operand::Capability(Capability::Shader);
    if !module.capabilities.iter().all(is_plain) {
        return Err("use `double`, or anything else that a device may lack".into());
    }
    let is_own = |variable: &Instruction| {
        variable.operands[0] == Operand::StorageClass(StorageClass::Private) && program.is_users(variable.result_id)
    };
    let mut variables = module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable);
    let is_known = |it: &Function| program.is_users(it.def_id()) || program.is_main(it) || is_stub(it);
    if !variables.all(is_own) || !module.functions.iter().all(is_known) {
        return Err("declare anything but plain functions, structs, constants and variables".into());
    }
    if inlined_size(program).instructions > MOST_INSTRUCTIONS {
        return Err(format!(
            "have over {MOST_INSTRUCTIONS} instructions, counting a function once for each place that calls it"
        ));
    }
    check_memory(program)
}

/// Checks the memory of all users' code in a shader together. An error says what it "cannot" do.
pub fn check_memory(program: &Program) -> Result<(), String> {
    let bytes = inlined_size(program).bytes;
    if bytes > MOST_BYTES {
        let rule = "counting a function's once for each place that calls it";
        return Err(format!("have {bytes} bytes of arrays, {rule}: the limit is {MOST_BYTES}"));
    }
    Ok(())
}

fn is_stub(function: &Function) -> bool {
    body(function).all(|it| matches!(it.class.opcode, Op::Variable | Op::Load | Op::Return | Op::ReturnValue))
}

#[derive(Clone, Copy, Default)]
struct Size {
    instructions: u64,
    /// In variables that are too large for registers.
    bytes: u64,
}

impl Size {
    fn of(program: &Program, instruction: &Instruction) -> Self {
        let bytes = program.variable_bytes(instruction).filter(|&bytes| bytes > SMALL_VARIABLE_BYTES);
        Self { instructions: 1, bytes: bytes.unwrap_or(0) }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            instructions: self.instructions.saturating_add(other.instructions),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}

/// The size of users' code once a driver has put a copy of each function in the place of each call. It includes `main`,
/// which holds the temporaries of their globals' values.
fn inlined_size(program: &Program) -> Size {
    let functions = &program.module.functions;
    let users: HashMap<Word, &Function> = functions
        .iter()
        .filter_map(|it| Some((it.def_id()?, it)))
        .filter(|&(id, _)| program.is_users(Some(id)))
        .collect();

    // GLSL has no recursion, but a chain of calls can be longer than this thread's stack, so the stack is explicit.
    let mut sizes = HashMap::<Word, Size>::new();
    let mut pending = Vec::from_iter(users.keys().copied());
    while let Some(&id) = pending.last() {
        let depth = pending.len();
        if !sizes.contains_key(&id) {
            let callees = body(users[&id]).filter_map(callee);
            pending.extend(callees.filter(|callee| users.contains_key(callee) && !sizes.contains_key(callee)));
            if pending.len() > depth {
                continue;
            }
            let with_callee = |it| Size::of(program, it).plus(size_of_callee(&sizes, it));
            sizes.insert(id, body(users[&id]).map(with_callee).fold(Size::default(), Size::plus));
        }
        pending.pop();
    }

    let throngs = functions.iter().filter(|function| !program.is_users(function.def_id()));
    let calls = throngs.flat_map(body).map(|it| size_of_callee(&sizes, it));
    let globals = program.module.types_global_values.iter().filter(|it| program.is_users(it.result_id));
    let main = functions.iter().filter(|function| program.is_main(function)).flat_map(body);
    calls.chain(globals.chain(main).map(|it| Size::of(program, it))).fold(Size::default(), Size::plus)
}

/// Zero, unless the instruction calls one of the functions in `sizes`.
fn size_of_callee(sizes: &HashMap<Word, Size>, instruction: &Instruction) -> Size {
    callee(instruction).and_then(|callee| sizes.get(&callee).copied()).unwrap_or_default()
}
