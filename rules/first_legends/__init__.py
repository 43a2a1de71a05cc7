"""First Legends (Premières Légendes, 1986): simultaneous bases, and damage from the margin of a d20."""
