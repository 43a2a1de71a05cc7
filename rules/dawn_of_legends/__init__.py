"""Dawn of Legends: turns by initiative, AV + 3d6 against DV, and damage by location."""
