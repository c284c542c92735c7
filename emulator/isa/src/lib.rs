//! Z80 instruction decoder with Amstrad CPC timings and register effects.
//!
//! One table of the instruction set serves three users: the emulator takes its time from it, the
//! assembler encodes by it and checks contracts with it, and the debugger prints from it.
//!
//! ```
//! use cpc464_isa::{Instruction, Regs};
//! use cpc464_spec::Addr;
//!
//! let add = Instruction::decode(Addr(0x4000), [0xDD, 0x86, 0xFE, 0x00]);
//! assert_eq!(add.to_string(), "add a,(ix-2)");
//! assert_eq!((add.opcode().size(), add.opcode().timing().us), (3, 5));
//! assert_eq!(add.form().effects().reads, Regs::A | Regs::IX);
//! ```

mod effects;
mod form;
mod instruction;
mod opcode;
mod regs;
mod table;
mod timing;

pub use effects::{Effects, Flow};
pub use form::{Condition, Form, Mnemonic, Operand, Reg8, Reg16};
pub use instruction::Instruction;
pub use opcode::{Opcode, Prefix};
pub use regs::Regs;
pub use timing::Timing;
