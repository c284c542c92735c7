//! The builder: declarations and labels. Instructions, structure and data have their own modules.

use std::panic::Location;
use std::rc::Rc;

use cpc464_isa::{Form, Mnemonic, Operand, Regs};
use cpc464_spec::{Addr, Micros};

use super::body::{Body, Instruction, Lead, Node, Op, Site};
use super::contract::Interface;
use super::expr::{Label, Value};
use super::operand::Argument;
use super::region::Region;
use super::setting::Settings;

/// Records one routine or table. A function that takes `&mut Asm` is linked as an item when it is
/// used as a value, as in `a.call(f)`, and is expanded in place when Rust calls it, as in `f(a)`.
pub struct Asm {
    pub(crate) body: Body,
    /// The body's index in the link.
    pub(crate) id: usize,
    pub(crate) mistakes: Vec<(Site, String)>,
    pub(crate) prefers_jp: bool,
    pub(crate) settings: Rc<Settings>,
}

/// # The contract
impl Asm {
    /// Declares what callers must set.
    pub fn takes(&mut self, registers: impl Into<Regs>) -> &mut Self {
        self.body.contract.takes |= registers.into();
        self
    }

    /// Declares what every return sets.
    pub fn returns(&mut self, registers: impl Into<Regs>) -> &mut Self {
        self.body.contract.returns |= registers.into();
        self
    }

    /// Declares results that only some returns set, usually as a flag tells.
    pub fn may_return(&mut self, registers: impl Into<Regs>) -> &mut Self {
        self.body.contract.may_return |= registers.into();
        self
    }

    /// Declares what is changed and of no use afterwards. Flags need no mention.
    pub fn clobbers(&mut self, registers: impl Into<Regs>) -> &mut Self {
        self.body.contract.clobbers |= registers.into();
        self
    }

    /// Declares flags that are preserved. An interrupt handler `keeps(F)`.
    pub fn keeps(&mut self, flags: impl Into<Regs>) -> &mut Self {
        self.body.contract.keeps |= flags.into();
        self
    }

    /// Declares that control never comes back. Such a routine may change any register, pop its
    /// return address, and start a new stack with `ld sp`.
    pub fn never_returns(&mut self) -> &mut Self {
        self.body.contract.never_returns = true;
        self
    }

    /// Adopts the contract of `interface`, and counts among what an indirect call may reach.
    pub fn implements(&mut self, interface: impl Into<Interface>) -> &mut Self {
        let interface = interface.into();
        self.body.contract = interface.contract;
        self.body.implements.push(interface);
        self
    }

    /// Allows `exx` and `ex af,af'`. Like memory, the shadow registers may always be read and
    /// changed; the contract covers the set that is in use on entry and on return.
    pub fn uses_shadows(&mut self) -> &mut Self {
        self.body.uses_shadows = true;
        self
    }

    /// Declares that data follows each call. The routine may take its return address from the
    /// stack, and must put back the address after the data.
    pub fn takes_inline_data(&mut self) -> &mut Self {
        self.body.takes_inline_data = true;
        self
    }

    /// Takes the contract on trust, for code that plays tricks with the stack or jumps where the
    /// build cannot follow. Its callers are still checked against it.
    pub fn unchecked(&mut self, reason: &'static str) -> &mut Self {
        self.body.unchecked = Some(reason);
        self
    }

    /// Fails the build if the routine, with its callees and its `ret`, can take longer than this.
    #[track_caller]
    pub fn budget_us(&mut self, microseconds: u64) -> &mut Self {
        self.body.time_budget = Some((Micros(microseconds), Location::caller()));
        self
    }

    /// Fails the build if the routine, with its callees, can use more stack than this.
    #[track_caller]
    pub fn budget_stack(&mut self, bytes: u16) -> &mut Self {
        self.body.stack_budget = Some((bytes, Location::caller()));
        self
    }

    /// Allows these to be read from here on, where their values do not matter: a register that is
    /// about to be filled bit by bit, or a carry that is rotated in and masked off.
    #[track_caller]
    pub fn assume_set(&mut self, registers: impl Into<Regs>) {
        self.push_op(Op::Assume(registers.into()));
    }
}

/// # Placing
impl Asm {
    /// Puts this item in `region`, not in [`Region::CODE`].
    pub fn region(&mut self, region: Region) -> &mut Self {
        self.body.placement.region = region;
        self
    }

    /// Fixes this item's address.
    pub fn at(&mut self, address: impl Into<Addr>) -> &mut Self {
        self.body.placement.at = Some(address.into());
        self
    }

    /// Makes this item's address a multiple of `bytes`.
    pub fn aligned(&mut self, bytes: u16) -> &mut Self {
        self.body.placement.alignment = bytes;
        self
    }

    /// Keeps this item within one 256-byte page, so that `inc l` steps through it.
    pub fn same_page(&mut self) -> &mut Self {
        self.body.placement.same_page = true;
        self
    }

    /// Makes this item a variable of so many bytes, for one whose size is known only while the
    /// program is built. It must hold nothing else.
    #[track_caller]
    pub fn reserve(&mut self, bytes: u16) -> &mut Self {
        self.body.site.get_or_insert(Location::caller());
        self.body.reserved = Some(bytes);
        self.region(Region::RAM)
    }

    /// Links `item` whenever this is linked, though nothing here holds its address.
    #[track_caller]
    pub fn needs(&mut self, item: impl Value) {
        self.push_op(Op::Needs(item.expr()));
    }

    /// Fails the build with this message and the caller's `file:line`.
    #[track_caller]
    pub fn fail(&mut self, message: impl ToString) {
        self.mistakes.push((Location::caller(), message.to_string()));
    }
}

/// # Labels
impl Asm {
    /// A label to [`place`](Self::place) later. Its symbol is `routine.name`.
    pub fn label(&mut self, name: &str) -> Label {
        self.new_label(Some(name.into()))
    }

    /// Puts `label` at the next instruction.
    #[track_caller]
    pub fn place(&mut self, label: Label) {
        if label.owner == self.id {
            self.push_op(Op::Label(label.index));
        } else {
            self.fail("this label belongs to another routine");
        }
    }

    /// A label at the next instruction.
    #[track_caller]
    pub fn here(&mut self, name: &str) -> Label {
        let label = self.label(name);
        self.place(label);
        label
    }

    pub(crate) fn new_label(&mut self, name: Option<String>) -> Label {
        self.body.labels.push(name);
        Label { owner: self.id, index: self.body.labels.len() - 1 }
    }
}

impl Asm {
    pub(crate) fn new(id: usize, path: String, settings: Rc<Settings>) -> Self {
        Self { body: Body::new(path), id, mistakes: Vec::new(), prefers_jp: false, settings }
    }

    #[track_caller]
    pub(crate) fn push_op(&mut self, op: Op) {
        let site = Location::caller();
        self.body.site.get_or_insert(site);
        self.body.nodes.push(Node { op, site });
    }

    #[track_caller]
    pub(crate) fn emit(&mut self, mnemonic: Mnemonic, arguments: Vec<Argument>) {
        self.emit_leading(mnemonic, arguments, Lead::Plain);
    }

    #[track_caller]
    pub(crate) fn emit_leading(
        &mut self,
        mnemonic: Mnemonic,
        arguments: Vec<Argument>,
        lead: Lead,
    ) {
        let takes_word = matches!(mnemonic, Mnemonic::Jp | Mnemonic::Call)
            || arguments.iter().any(|argument| matches!(argument.operand, Operand::Reg16(_)));
        let narrow = |argument: &Argument| match (mnemonic, argument.operand) {
            (Mnemonic::Jr | Mnemonic::Djnz, Operand::Word) => Operand::Relative,
            (Mnemonic::In | Mnemonic::Out, Operand::AtWord) => Operand::PortByte,
            (_, Operand::Word) if !takes_word => Operand::Byte,
            (_, operand) => operand,
        };
        let form = Form::new(mnemonic, &arguments.iter().map(narrow).collect::<Vec<_>>());
        let values = arguments.into_iter().filter_map(|argument| argument.value).collect();
        match Instruction::new(form, values) {
            Some(instruction) => self.push_op(Op::Instruction(Instruction { lead, ..instruction })),
            None => self.fail(format!("the Z80 has no `{form}`")),
        }
    }
}
