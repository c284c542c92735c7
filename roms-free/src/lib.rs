//! A free firmware and disc ROM for the Amstrad CPC 464.
