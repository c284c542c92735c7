//! Reading what the firmware prints. Amstrad's ROMs are in English in every country, and the free
//! ones use their words.

/// The longest line that is kept. No message is longer.
const LONGEST: usize = 60;
const PROMPT: &str = "Ready";
const SYNTAX: &str = "Syntax error in ";
const TAPE_REQUEST: &str = "Press PLAY then any key:";
const DISC_QUESTION: &str = "Retry, Ignore or Cancel?";

#[rustfmt::skip]
const BASIC_ERRORS: [&str; 33] = [
    "Unexpected NEXT", "Syntax error", "Unexpected RETURN", "DATA exhausted", "Improper argument",
    "Overflow", "Memory full", "Line does not exist", "Subscript out of range",
    "Array already dimensioned", "Division by zero", "Invalid direct command", "Type mismatch",
    "String space full", "String too long", "String expression too complex", "Cannot CONTinue",
    "Unknown user function", "RESUME missing", "Unexpected RESUME", "Direct command found",
    "Operand missing", "Line too long", "EOF met", "File type error", "NEXT missing",
    "File already open", "Unknown command", "WEND missing", "Unexpected WEND", "File not open",
    "Broken", "Unknown error",
];
/// How the disc ROM's messages end, after a file's name or a drive's.
#[rustfmt::skip]
const DISC_ERRORS: [&str; 11] = [
    " not found", " already exists", " is read only", ": disc missing", ": disc is write protected",
    ": read fail", ": write fail", ": disc full", ": directory full", "Bad command",
    "Failed to load boot sector",
];

/// What the last characters have shown.
#[derive(Debug, PartialEq, Eq)]
pub enum Message {
    Prompt,
    TapeRequest,
    /// The firmware has stopped at this error, and waits for a command or an answer.
    Error(String),
    /// It has stopped at this one if nothing more is printed: BASIC then offers the line for editing.
    Syntax(String),
}

/// The last lines that were printed.
#[derive(Clone, Default)]
pub struct Messages {
    /// The oldest first, and the last not yet ended.
    lines: [String; 3],
}

impl Messages {
    pub fn print(&mut self, character: u8) -> Option<Message> {
        let [.., line] = &mut self.lines;
        match character {
            b'\r' | b'\n' if !line.trim().is_empty() => {
                let message = match line.trim() {
                    PROMPT => Some(self.error().map_or(Message::Prompt, Message::Error)),
                    line => line.starts_with(SYNTAX).then(|| Message::Syntax(line.into())),
                };
                self.lines.rotate_left(1);
                self.lines[2].clear();
                message
            }
            b' '..=b'~' if line.len() < LONGEST => {
                line.push(character.into());
                match (character, line.trim()) {
                    (b'?', DISC_QUESTION) => Some(Message::Error(tidy(&self.lines[1]))),
                    (b':', TAPE_REQUEST) => Some(Message::TapeRequest),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The error in the two lines before the prompt. After one of the disc ROM's, BASIC may add the
    /// line that it broke in.
    fn error(&self) -> Option<String> {
        let [earlier, last] = [0, 1].map(|index| tidy(&self.lines[index]));
        let is_disc_error = |line: &str| DISC_ERRORS.iter().any(|end| line.ends_with(end));
        let message = last.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
        let message = message.strip_suffix(" in").unwrap_or(message);
        if matches!(message, "Break" | "Broken" | "Stopped") && is_disc_error(&earlier) {
            return Some(format!("{earlier}; {last}"));
        }
        (is_disc_error(&last) || BASIC_ERRORS.contains(&message)).then_some(last)
    }
}

/// `line` with one space for each gap, and none in a file's padded name.
fn tidy(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").replace(" .", ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Message> {
        let mut messages = Messages::default();
        text.replace('\n', "\r\n").bytes().filter_map(|byte| messages.print(byte)).last()
    }

    #[test]
    fn only_an_error_just_before_the_prompt_or_a_question_is_one() {
        for (text, error) in [
            ("Syntax error in 10\nReady\n", "Syntax error in 10"),
            ("\nGAME    .BIN not found\nReady\n", "GAME.BIN not found"),
            ("X       .    not found\n\nBroken in 20\nReady\n", "X. not found; Broken in 20"),
            ("Drive A: read fail\n\nRetry, Ignore or Cancel? ", "Drive A: read fail"),
        ] {
            assert_eq!(read(text), Some(Message::Error(error.into())));
        }
        for text in ["Written in 1985\nReady\n", "Break in 10\nReady\n", "Overflow\n 1\nReady\n"] {
            assert_eq!(read(text), Some(Message::Prompt));
        }
        assert_eq!(read("Get Ready\nSyntax error\n"), None);
    }
}
