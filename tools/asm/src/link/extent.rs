//! Refusing an address that is a constant distance from a variable or a table, and outside it.

use cpc464_isa::{Mnemonic, Operand};

use super::gather::Items;
use super::names::last_part;
use crate::dsl::body::Instruction;
use crate::dsl::expr::{Expr, Operator, Term};

/// A pair may be read from the last byte, since the other half may go unused. A pointer may lie
/// just past the end, or anywhere before the start, to be indexed from there.
pub(super) fn check(instruction: &Instruction, items: &Items) -> Result<(), String> {
    let Some((base, offset)) = instruction.values.first().and_then(split) else { return Ok(()) };
    let (path, size) = match base {
        // An operand's neighbours are the rest of its instruction, which a program may well change.
        Term::Patch(patch) if offset == 0 => (patch.path, patch.size.into()),
        Term::Item(item) => match &items.bodies[items.index_of(item)] {
            body if body.is_routine() || body.size() == 0 => return Ok(()),
            body => (&*item.0.path, i64::from(body.size())),
        },
        _ => return Ok(()),
    };
    let name = last_part(path);
    let bytes = if size == 1 { "one byte".into() } else { format!("{size} bytes") };
    let is_outside = match instruction.form.operands() {
        [Operand::AtWord, Operand::Reg16(pair)] if offset == size - 1 => {
            let place = if offset == 0 { "there".into() } else { format!("at {name}{offset:+}") };
            return Err(format!(
                "`{name}` is {bytes}, so storing {pair} {place} overwrites the next"
            ));
        }
        [Operand::AtWord, _] | [_, Operand::AtWord] => !(0..size).contains(&offset),
        [Operand::Reg16(_), Operand::Word] => {
            instruction.form.mnemonic == Mnemonic::Ld && offset > size
        }
        _ => false,
    };
    if is_outside {
        Err(format!("`{name}` is {bytes}, so {name}{offset:+} is outside it"))
    } else {
        Ok(())
    }
}

/// `address` as a term and a constant that is added to it.
fn split(address: &Expr) -> Option<(&Term, i64)> {
    let constant = |value: &Expr| value.evaluate(&|_| Err(String::new())).ok();
    let Term::Binary(operator, sides) = &address.0 else { return Some((&address.0, 0)) };
    let (base, distance) = match (operator, sides.each_ref().map(constant)) {
        (Operator::Add, [_, Some(distance)]) => (&sides[0], distance),
        (Operator::Add, [Some(distance), _]) => (&sides[1], distance),
        (Operator::Sub, [_, Some(distance)]) => (&sides[0], distance.checked_neg()?),
        _ => return None,
    };
    let (term, offset) = split(base)?;
    Some((term, offset.checked_add(distance)?))
}
