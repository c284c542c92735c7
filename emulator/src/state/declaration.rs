//! Holds the machine's types to the format that `format.txt` declares.

use cpc464_media::tape::Block;
use cpc464_spec::Mode;
use serde_reflection::{
    ContainerFormat, Format, Named, Registry, Tracer, TracerConfig, VariantFormat,
};

use crate::disc::{Goal, Motor, Operation, Phase, Scan};
use crate::z80::Ending;
use crate::{Cpc, CrtcKind, Monitor};

/// Every type in a state, as serde reads it. The tracer must be given each enum by itself.
fn stored_types() -> Registry {
    let mut tracer = Tracer::new(TracerConfig::default());
    macro_rules! trace {
        ($($stored:ty),*) => { $(tracer.trace_simple_type::<$stored>().unwrap();)* };
    }
    trace!(Block, CrtcKind, Ending, Goal, Mode, Monitor, Motor, Scan, Operation, Phase, Cpc);
    tracer.registry().unwrap()
}

/// Writes types as `format.txt` does. Rust's names for them are not stored, so they are left out.
struct Declaration {
    types: Registry,
    text: String,
    depth: usize,
}

impl Declaration {
    fn value(&mut self, format: &Format) {
        match format {
            Format::TypeName(name) => match self.types[name].clone() {
                ContainerFormat::NewTypeStruct(inner) => self.value(&inner),
                ContainerFormat::Struct(fields) => self.fields(&fields),
                ContainerFormat::Enum(variants) => {
                    self.text += " one of";
                    variants.values().for_each(|variant| self.variant(variant));
                }
                other => panic!("no state has yet held {other:?}"),
            },
            Format::Option(inner) => self.wrapped("optional", inner),
            Format::Seq(inner) => self.wrapped("list of", inner),
            Format::TupleArray { content, size } => self.wrapped(&format!("{size} of"), content),
            Format::Tuple(items) => items.iter().for_each(|item| self.value(item)),
            plain => self.text += &format!(" {plain:?}").to_lowercase(),
        }
    }

    fn wrapped(&mut self, wrapper: &str, inner: &Format) {
        self.text += &format!(" {wrapper}");
        self.value(inner);
    }

    fn fields(&mut self, fields: &[Named<Format>]) {
        for field in fields {
            self.line(&format!("{}:", field.name), |this| this.value(&field.value));
        }
    }

    fn variant(&mut self, variant: &Named<VariantFormat>) {
        self.line(&variant.name, |this| match &variant.value {
            VariantFormat::Unit => {}
            VariantFormat::NewType(inner) => this.value(inner),
            VariantFormat::Struct(fields) => this.fields(fields),
            other => panic!("no state has yet held {other:?}"),
        });
    }

    fn line(&mut self, name: &str, rest: impl FnOnce(&mut Self)) {
        self.text += &format!("\n{}{name}", "  ".repeat(self.depth));
        self.depth += 1;
        rest(self);
        self.depth -= 1;
    }
}

#[test]
fn a_state_holds_exactly_what_is_declared() {
    let mut actual = Declaration { types: stored_types(), text: String::new(), depth: 0 };
    actual.value(&Format::TypeName("Cpc".into()));
    let mut actual = actual.text.trim_start().lines();
    for (number, line) in (1..).zip(include_str!("format.txt").lines()) {
        let declared = line.split('#').next().unwrap().trim_end();
        if !declared.is_empty() {
            assert_eq!(
                actual.next(),
                Some(declared),
                "format.txt, line {number}: see state/mod.rs"
            );
        }
    }
    assert_eq!(actual.next(), None, "format.txt does not declare this");
}
