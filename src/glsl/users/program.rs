//! A compiled shader with users' code in it: which parts are theirs, and what its ids stand for.

use super::names::PREFIX;
use rspirv::binary::Assemble;
use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};
use std::collections::{HashMap, HashSet};

/// Variables of up to this many bytes may be kept in registers. Larger ones take memory for each thread.
pub const SMALL_VARIABLE_BYTES: u64 = 256;

/// SPIR-V as glslang writes it without optimising: nothing is inlined, and every function and global has its name.
pub struct Program {
    pub module: Module,
    /// The types, constants and global variables.
    globals: HashMap<Word, Instruction>,
    type_of_value: HashMap<Word, Word>,
    bytes_of_type: HashMap<Word, u64>,
    /// The functions and global variables that users declared.
    users_ids: HashSet<Word>,
    /// The types and constants that were added, by their opcode, type and operands.
    added: HashMap<Instruction, Word>,
    next_id: Word,
}

/// The id that is an instruction's operand at `index`.
pub fn operand_id(instruction: &Instruction, index: usize) -> Option<Word> {
    instruction.operands.get(index)?.id_ref_any()
}

/// All instructions of a function's blocks, in order.
pub fn body(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.blocks.iter().flat_map(|block| &block.instructions)
}

/// The function that an instruction calls, if it is a call.
pub fn callee(instruction: &Instruction) -> Option<Word> {
    operand_id(instruction, 0).filter(|_| instruction.class.opcode == Op::FunctionCall)
}

pub fn store(pointer: Word, value: Word) -> Instruction {
    Instruction::new(Op::Store, None, None, vec![Operand::IdRef(pointer), Operand::IdRef(value)])
}

impl Program {
    /// An error is its cause.
    pub fn parse(spirv: &[u8]) -> Result<Self, String> {
        let module = rspirv::dr::load_bytes(spirv).map_err(|error| format!("its SPIR-V is unreadable: {error}"))?;
        let is_users =
            |name: &&Instruction| matches!(&name.operands[1], Operand::LiteralString(text) if text.starts_with(PREFIX));
        let mut program = Self {
            globals: module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it.clone()))).collect(),
            type_of_value: module.all_inst_iter().filter_map(|it| it.result_id.zip(it.result_type)).collect(),
            bytes_of_type: HashMap::new(),
            users_ids: module.debug_names.iter().filter(is_users).filter_map(|name| operand_id(name, 0)).collect(),
            added: HashMap::new(),
            next_id: module.header.as_ref().map_or(1, |header| header.bound),
            module,
        };
        // A type is declared after its parts, so theirs are known.
        for declaration in &program.module.types_global_values {
            let Some(id) = declaration.result_id else { continue };
            let bytes_of_part = |index| program.part_type(id, index).map_or(0, |part| program.bytes_of(part));
            let bytes = match declaration.class.opcode {
                Op::TypeStruct => {
                    (0..declaration.operands.len() as u32).map(bytes_of_part).fold(0, u64::saturating_add)
                }
                _ => program.length_of(id).map_or(4, |length| bytes_of_part(0).saturating_mul(length.into())),
            };
            program.bytes_of_type.insert(id, bytes);
        }
        Ok(program)
    }

    pub fn assemble(mut self) -> Vec<u8> {
        if let Some(header) = &mut self.module.header {
            header.bound = self.next_id;
        }
        bytemuck::cast_slice(&self.module.assemble()).to_vec()
    }

    /// Whether a user declared this function or global variable.
    pub fn is_users(&self, id: Option<Word>) -> bool {
        id.is_some_and(|id| self.users_ids.contains(&id))
    }

    pub fn is_main(&self, function: &Function) -> bool {
        self.module.entry_points.iter().any(|entry| operand_id(entry, 1) == function.def_id())
    }

    pub fn type_of(&self, value: Word) -> Option<Word> {
        self.type_of_value.get(&value).copied()
    }

    fn declared_as(&self, id: Word, opcode: Op) -> Option<&Instruction> {
        self.globals.get(&id).filter(|declaration| declaration.class.opcode == opcode)
    }

    /// The bits of a scalar constant.
    pub fn constant(&self, value: Word) -> Option<u32> {
        match self.declared_as(value, Op::Constant)?.operands[0] {
            Operand::LiteralBit32(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn is_signed(&self, integer_type: Word) -> bool {
        self.declared_as(integer_type, Op::TypeInt).is_some_and(|it| it.operands[1] == Operand::LiteralBit32(1))
    }

    /// The type that a variable, or any other pointer, points to.
    pub fn pointee_type(&self, pointer: Word) -> Option<Word> {
        operand_id(self.declared_as(self.type_of(pointer)?, Op::TypePointer)?, 1)
    }

    /// The number of elements in an array, vector or matrix type.
    pub fn length_of(&self, composite_type: Word) -> Option<u32> {
        let declaration = self.globals.get(&composite_type)?;
        match (declaration.class.opcode, declaration.operands.get(1)?) {
            (Op::TypeArray, &Operand::IdRef(length)) => self.constant(length),
            (Op::TypeVector | Op::TypeMatrix, &Operand::LiteralBit32(length)) => Some(length),
            _ => None,
        }
    }

    /// The type of a struct's field at `index`, or of any element of another composite.
    pub fn part_type(&self, composite_type: Word, index: u32) -> Option<Word> {
        let declaration = self.globals.get(&composite_type)?;
        operand_id(declaration, if declaration.class.opcode == Op::TypeStruct { index as usize } else { 0 })
    }

    fn bytes_of(&self, type_id: Word) -> u64 {
        self.bytes_of_type.get(&type_id).copied().unwrap_or(0)
    }

    /// The size of the variable that an instruction declares, if it declares one.
    pub fn variable_bytes(&self, instruction: &Instruction) -> Option<u64> {
        let variable = instruction.result_id.filter(|_| instruction.class.opcode == Op::Variable)?;
        Some(self.bytes_of(self.pointee_type(variable)?))
    }

    /// A new instruction with a result, for the caller to place. Returns the result's id.
    pub fn emit(&mut self, code: &mut Vec<Instruction>, opcode: Op, result_type: Word, operands: Vec<Operand>) -> Word {
        let id = self.new_id();
        code.push(Instruction::new(opcode, Some(result_type), Some(id), operands));
        id
    }

    fn new_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }

    /// The id of a type, constant or global variable, which is declared unless its like already is.
    pub fn declare(&mut self, opcode: Op, result_type: Option<Word>, operands: Vec<Operand>) -> Word {
        let wanted = Instruction::new(opcode, result_type, None, operands);
        if let Some(&id) = self.added.get(&wanted) {
            return id;
        }
        // Scalar types are the only declarations that SPIR-V forbids to repeat.
        let is_scalar_type = matches!(opcode, Op::TypeBool | Op::TypeInt);
        let existing =
            self.module.types_global_values.iter().find(|it| is_scalar_type && it.is_type_identical(&wanted));
        let id = existing.and_then(|it| it.result_id).unwrap_or_else(|| {
            let id = self.new_id();
            self.module.types_global_values.push(Instruction { result_id: Some(id), ..wanted.clone() });
            id
        });
        self.added.insert(wanted, id);
        id
    }

    pub fn integer(&mut self, integer_type: Word, value: u32) -> Word {
        self.declare(Op::Constant, Some(integer_type), vec![Operand::LiteralBit32(value)])
    }

    pub fn zero(&mut self, type_id: Word) -> Word {
        self.declare(Op::ConstantNull, Some(type_id), Vec::new())
    }

    /// Returns from a function of this result type: with zero, if it has a result.
    pub fn return_zero(&mut self, result_type: Word) -> Instruction {
        if self.declared_as(result_type, Op::TypeVoid).is_some() {
            return Instruction::new(Op::Return, None, None, Vec::new());
        }
        Instruction::new(Op::ReturnValue, None, None, vec![Operand::IdRef(self.zero(result_type))])
    }

    /// Lets `edit` change each function, while it adds to the rest of the program.
    pub fn edit_functions(&mut self, mut edit: impl FnMut(&mut Self, &mut Function)) {
        let mut functions = std::mem::take(&mut self.module.functions);
        functions.iter_mut().for_each(|function| edit(self, function));
        self.module.functions = functions;
    }
}
