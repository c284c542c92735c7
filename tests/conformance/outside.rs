//! Finding the shared data, and running MAME and the other outside programs.
