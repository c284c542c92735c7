//! The whole machine as bytes, for files that must still open in later releases.
//!
//! After the signature and the version comes zlib-compressed MessagePack with named fields. So a
//! field added with `#[serde(default)]` needs no new version; any other change needs one, and a
//! conversion from each older one.

use cpc464_spec::Micros;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::Cpc;

const SIGNATURE: &[u8] = b"cpc464 state\n";
const VERSION: u8 = 1;
/// The most that a state may expand to: more than two discs and the longest tape need.
const MOST_BYTES: usize = 256 << 20;
/// A century, which leaves arithmetic on times far from overflowing.
const LATEST: Micros = Micros::seconds(100 * 366 * 24 * 3600);

/// Why bytes are not a state that can be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    /// They are something else.
    #[error("this is not a saved state of cpc464")]
    NotAState,
    /// A later release wrote them.
    #[error("this state has format {0}, from a later cpc464; this one reads up to {VERSION}")]
    TooNew(u8),
    /// They are cut short or altered.
    #[error("this saved state is damaged")]
    Damaged,
}

impl Cpc {
    /// Everything about the machine, with its ROMs, discs and tape.
    pub fn save_state(&self) -> Vec<u8> {
        let fields = rmp_serde::to_vec_named(self).expect("a machine is plain data");
        [SIGNATURE, &[VERSION], &compress_to_vec_zlib(&fields, 3)].concat()
    }

    /// The machine that [`Cpc::save_state`] saved, in this release or an earlier one.
    pub fn from_state(bytes: &[u8]) -> Result<Self, StateError> {
        let packed = match bytes.strip_prefix(SIGNATURE).ok_or(StateError::NotAState)? {
            [VERSION, packed @ ..] => packed,
            [version, ..] if *version > VERSION => return Err(StateError::TooNew(*version)),
            _ => return Err(StateError::Damaged),
        };
        let fields = decompress_to_vec_zlib_with_limit(packed, MOST_BYTES);
        let cpc = fields.ok().and_then(|fields| rmp_serde::from_slice::<Self>(&fields).ok());
        let mut cpc = cpc.filter(Self::is_possible).ok_or(StateError::Damaged)?;
        cpc.board.psg.drop_impossible_sound(cpc.board.now);
        cpc.board.memory.page(cpc.paging());
        Ok(cpc)
    }

    /// The checksum catches accidents. This catches fields edited to what running relies on their
    /// never being.
    fn is_possible(&self) -> bool {
        let board = &self.board;
        board.now < LATEST && board.memory.is_possible() && board.video.is_possible(board.now)
    }
}
