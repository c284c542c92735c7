//! Describing memory to the linker.

use std::ops::{Range, RangeInclusive};

use cpc464_spec::Addr;

use crate::dsl::item::{Item, Routine};
use crate::dsl::region::Region;
use crate::dsl::setting::{Setting, Settings};

/// Addresses, wide enough to hold the end of memory.
pub(crate) type Span = Range<u32>;

/// What every way of loading a file leaves alone, from the usual address for machine code.
const DEFAULT_CODE: RangeInclusive<u16> = 0x4000..=0xA67B;

/// Says where regions lie, and links programs into them.
///
/// Regions are filled in the order of their declaration, each from its lowest address. Regions
/// whose spans overlap share the room. Undeclared, [`Region::CODE`] is &4000-&A67B and
/// [`Region::RAM`] comes after it, unless it is a [`bank`](Self::bank).
///
/// ```
/// # use cpc464_asm::prelude::*;
/// const HANDLERS: Region = Region::new("handlers");
///
/// fn interrupt(a: &mut Asm) {
///     a.region(HANDLERS).keeps(F);
///     a.ei();
///     a.ret();
/// }
///
/// fn start(a: &mut Asm) {
///     a.never_returns().needs(interrupt);
///     a.copy_bytes(HANDLERS.start(), HANDLERS.stored_at(), HANDLERS.size());
///     a.forever(|a| a.halt());
/// }
///
/// let program = Linker::new()
///     .region(Region::CODE, 0x8000..=0x9FFF)
///     .region(HANDLERS, 0x0038..=0x003F)
///     .stored(HANDLERS, Region::CODE)
///     .link(start)?;
/// assert_eq!(program.address("interrupt"), Some(Addr(0x0038)));
/// assert!(program.image().bytes.ends_with(&[0xFB, 0xC9]));
/// # Ok::<(), BuildError>(())
/// ```
#[derive(Clone, Default)]
pub struct Linker {
    areas: Vec<Area>,
    pub(super) holes: Vec<Span>,
    /// Regions whose bytes are kept in another, and that other.
    pub(super) stores: Vec<(Region, Region)>,
    pub(super) roots: Vec<Item>,
    pub(super) pins: Vec<Pin>,
    pub(super) settings: Settings,
}

/// Where an item must lie, and how long it must be.
#[derive(Clone)]
pub(super) struct Pin {
    pub name: String,
    pub address: Addr,
    pub size: u16,
}

/// Room, and the region that fills it; or several regions that each may fill all of it.
#[derive(Clone)]
pub(super) struct Area {
    pub regions: Vec<Region>,
    pub room: Room,
}

#[derive(Clone)]
pub(super) enum Room {
    Shared(Vec<Span>),
    Bank(Vec<Span>),
    After(Region),
}

impl Linker {
    /// A linker with the default regions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `region` these addresses. Call it again to add more.
    pub fn region(self, region: Region, addresses: RangeInclusive<u16>) -> Self {
        self.add_span(region, span(addresses), Room::Shared)
    }

    /// Gives `region` addresses in a space of its own, which may coincide with any other's: a
    /// ROM, or scratch space laid over memory that has another use at other times. Its bytes are
    /// in [`Program::bank`](crate::Program::bank), not in the image.
    ///
    /// One that lies within &4000-&7FFF is a bank of a 128K machine, which a
    /// [`Release`](crate::Release) loads and [`Region::paging`] selects. It is bank 4, 5, 6 or 7 if
    /// its name ends in that digit, and otherwise the first of those that is left.
    pub fn bank(self, region: Region, addresses: RangeInclusive<u16>) -> Self {
        self.add_span(region, span(addresses), Room::Bank)
    }

    /// Gives `region` the room that `previous` leaves above its last item.
    pub fn after(self, region: Region, previous: Region) -> Self {
        self.overlays(&[region], previous)
    }

    /// Lays `regions` over one another after `previous`: scratch RAM for jobs that never run at
    /// the same time.
    pub fn overlays(mut self, regions: &[Region], previous: Region) -> Self {
        self.areas.push(Area { regions: regions.to_vec(), room: Room::After(previous) });
        self
    }

    /// Keeps everything out of these addresses, banks aside.
    pub fn hole(mut self, addresses: RangeInclusive<u16>) -> Self {
        self.holes.push(span(addresses));
        self
    }

    /// Keeps the bytes of `region` within `store`: code that runs at another address than it
    /// loads. The program copies [`Region::size`] bytes from [`Region::stored_at`] to
    /// [`Region::start`].
    pub fn stored(mut self, region: Region, store: Region) -> Self {
        self.stores.push((region, store));
        self
    }

    /// Gives every routine this [`Setting`], in place of any other of its type.
    pub fn with(mut self, setting: impl Setting) -> Self {
        self.settings.insert(setting);
        self
    }

    /// Links `item` even if nothing refers to it.
    pub fn also(mut self, item: impl Routine) -> Self {
        self.roots.push(item.item());
        self
    }

    /// Keeps the item whose symbol is `name` where an earlier build had it, for the sake of what
    /// still points there, such as a snapshot. The build fails unless it is `size` bytes long.
    pub fn pin(mut self, name: &str, address: Addr, size: u16) -> Self {
        self.pins.push(Pin { name: name.into(), address, size });
        self
    }

    fn add_span(mut self, region: Region, span: Span, room: fn(Vec<Span>) -> Room) -> Self {
        match self.areas.iter_mut().find(|area| area.regions == [region]) {
            Some(Area { room: Room::Shared(spans) | Room::Bank(spans), .. }) => {
                spans.push(span);
                spans.sort_by_key(|span| span.start);
                spans.dedup_by(|later, earlier| {
                    let overlaps = later.start < earlier.end;
                    if overlaps {
                        earlier.end = earlier.end.max(later.end);
                    }
                    overlaps
                });
            }
            _ => self.areas.push(Area { regions: vec![region], room: room(vec![span]) }),
        }
        self
    }

    /// The declared areas and the default ones, in the order in which they are filled.
    pub(super) fn areas(&self) -> Vec<Area> {
        let mut areas = self.areas.clone();
        let position = |areas: &[Area], region| {
            areas.iter().position(|area: &Area| area.regions.contains(&region))
        };
        let code = position(&areas, Region::CODE).unwrap_or_else(|| {
            let room = Room::Shared(vec![span(DEFAULT_CODE)]);
            areas.insert(0, Area { regions: vec![Region::CODE], room });
            0
        });
        // A bank may be a ROM, which cannot hold variables.
        if position(&areas, Region::RAM).is_none() && !matches!(areas[code].room, Room::Bank(_)) {
            let ram = Area { regions: vec![Region::RAM], room: Room::After(Region::CODE) };
            areas.insert(code + 1, ram);
        }
        // A stored region's size must be known before its store is filled.
        areas.sort_by_key(|area| !self.stores.iter().any(|(one, _)| area.regions.contains(one)));
        areas
    }
}

fn span(addresses: RangeInclusive<u16>) -> Span {
    u32::from(*addresses.start())..u32::from(*addresses.end()) + 1
}
