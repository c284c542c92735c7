//! The free firmware and disc ROM.
