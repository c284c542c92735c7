//! The memory map.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Program;

impl Program {
    /// Each region with its items in order of address, then the bytes that each module takes.
    pub fn map(&self) -> String {
        let mut text = String::new();
        let mut modules = BTreeMap::<_, usize>::new();
        for used in self.regions().iter().filter(|used| used.size > 0) {
            let last = used.start + (used.size - 1) as u16;
            _ = write!(
                text,
                "region {}: {}-{last}, {} bytes free",
                used.region, used.start, used.free
            );
            text.extend(used.stored.map(|(store, at)| format!(", stored at {at} in {store}")));
            text.push('\n');
            for item in self.symbols().filter(|one| one.region == used.region && one.is_item()) {
                _ = writeln!(text, "  {}  {:<32} {}", item.address, item.name, item.costs());
                let path = item.path.split('<').next().unwrap_or_default();
                let module = path.rsplit_once("::").map_or("(generated)", |(module, _)| module);
                *modules.entry(module).or_default() += usize::from(item.size);
            }
            text.push('\n');
        }
        text += "bytes by module, variables included\n";
        for (module, size) in modules {
            _ = writeln!(text, "{size:>7}  {module}");
        }
        text
    }
}
