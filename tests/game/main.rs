//! Antidote in play: rules, enemies and budgets.
