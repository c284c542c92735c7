//! GIF's LZW compression, of pixels that come as runs.
//!
//! Most of a frame is long runs of transparency. A general encoder looks up every pixel of them,
//! which takes many times as long as emulating the frame; this one finds a run's code in one step.

/// So many pixels of one palette index.
#[derive(Clone, Copy)]
pub struct Run {
    pub index: u8,
    pub length: usize,
}

type Code = u16;

/// Codes have at most 12 bits.
const CODES: usize = 1 << 12;
/// Code 0 is a single pixel, so it never stands for a longer string.
const UNKNOWN: Code = 0;

/// The image data for `runs` of indices below `colours`: the bits in an index, and then the codes.
pub fn encode(runs: &[Run], colours: usize) -> Vec<u8> {
    let mut encoder = Encoder::new(colours);
    let mut string = None;
    for &Run { index, mut length } in runs {
        let index = usize::from(index);
        while length > 0 {
            if let Some(known) = &mut string {
                length -= encoder.lengthen(known, index, length);
                if length == 0 {
                    break;
                }
                encoder.write(*known);
                encoder.learn(*known, index);
            }
            let repeats = &encoder.repeats[index];
            let taken = length.min(repeats.len());
            (string, length) = (Some(repeats[taken - 1]), length - taken);
        }
    }
    encoder.finish(string)
}

struct Encoder {
    colours: usize,
    /// The code that empties the dictionary. Those below it are single pixels, and the next ends
    /// the data.
    clear: Code,
    /// For each code and index, the code of that string with that pixel added.
    longer: Vec<Code>,
    /// For each index, the codes for one, two, three and more pixels of it.
    repeats: Vec<Vec<Code>>,
    next_code: usize,
    code_bits: u32,
    bytes: Vec<u8>,
    /// The bits that do not yet fill a byte, and how many there are.
    spare: u32,
    spare_bits: u32,
}

impl Encoder {
    fn new(colours: usize) -> Self {
        let index_bits = colours.next_power_of_two().ilog2().max(2);
        let mut encoder = Self {
            colours,
            clear: 1 << index_bits,
            longer: Vec::new(),
            repeats: (0..colours as Code).map(|single| vec![single]).collect(),
            next_code: 0,
            code_bits: index_bits + 1,
            bytes: vec![index_bits as u8],
            spare: 0,
            spare_bits: 0,
        };
        encoder.start_afresh();
        encoder
    }

    fn start_afresh(&mut self) {
        self.write(self.clear);
        self.next_code = usize::from(self.clear) + 2;
        self.code_bits = self.clear.ilog2() + 1;
        self.longer.clear();
        self.longer.resize(CODES * self.colours, UNKNOWN);
        self.repeats.iter_mut().for_each(|repeats| repeats.truncate(1));
    }

    /// Adds up to `most` pixels of `index` to `string` while the result is known. Returns how many.
    fn lengthen(&self, string: &mut Code, index: usize, most: usize) -> usize {
        for added in 0..most {
            match self.longer[usize::from(*string) * self.colours + index] {
                UNKNOWN => return added,
                longer => *string = longer,
            }
        }
        most
    }

    /// Gives the next code to `string` with a pixel of `index` added.
    fn learn(&mut self, string: Code, index: usize) {
        if self.next_code == CODES {
            return self.start_afresh();
        }
        let code = self.next_code as Code;
        self.next_code += 1;
        self.longer[usize::from(string) * self.colours + index] = code;
        if self.repeats[index].last() == Some(&string) {
            self.repeats[index].push(code);
        }
    }

    fn write(&mut self, code: Code) {
        self.spare |= u32::from(code) << self.spare_bits;
        self.spare_bits += self.code_bits;
        while self.spare_bits >= 8 {
            self.bytes.push(self.spare as u8);
            (self.spare, self.spare_bits) = (self.spare >> 8, self.spare_bits - 8);
        }
        if self.next_code == 1 << self.code_bits && self.next_code < CODES {
            self.code_bits += 1;
        }
    }

    fn finish(mut self, last: Option<Code>) -> Vec<u8> {
        last.into_iter().chain([self.clear + 1]).for_each(|code| self.write(code));
        if self.spare_bits > 0 {
            self.bytes.push(self.spare as u8);
        }
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_any_length_and_number_decode_to_their_pixels() {
        let mut seed = 464_u32;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) as usize % limit
        };
        let sizes = (1..80).map(|count| (count, 3)).chain([(300, 2000), (20_000, 1), (9000, 9)]);
        for (count, longest) in sizes {
            for colours in [2, 4, 5, 28] {
                let run = |_| Run { index: below(colours) as u8, length: 1 + below(longest) };
                let runs: Vec<_> = (0..count).map(run).collect();
                let pixels: Vec<_> = runs.iter().flat_map(|it| vec![it.index; it.length]).collect();
                let data = encode(&runs, colours);
                let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, data[0]);
                assert!(decoder.decode(&data[1..]).unwrap() == pixels, "{count} runs");
            }
        }
    }
}
